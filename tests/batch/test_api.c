// A batch through the calls that another scheduler would make. This program is its own worker.
#include "drypoint/drypoint.h"
#include "unit.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SELF "/proc/self/exe"

static dp_error error;

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    require(file, "cannot write %s", path);
    fputs(text, file), fclose(file);
}

static dp_batch *planned_batch(void) {
    write_file("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_file("bad.obj", "v 0 0 0\nf 1 2 3\n");
    dp_batch *batch = dp_batch_create("out", &error);
    require(batch && dp_batch_add(batch, "good.obj", &error) && dp_batch_add(batch, "bad.obj", &error) &&
                dp_batch_set(batch, "views", "3", &error) && dp_batch_set(batch, "size", "32x32", &error) &&
                dp_batch_set(batch, "threads", "1", &error) && dp_batch_plan(batch, &error),
            "%s", error.message);
    return batch;
}

TEST(a_task_may_be_done_twice_but_counts_once) {
    dp_batch *batch = planned_batch();
    dp_batch_worker *worker = dp_batch_worker_create(SELF, &error);
    char *task = dp_batch_task(batch, 0, &error), *first = dp_batch_worker_do(worker, task, 1, NULL, &error),
         *second = dp_batch_worker_do(worker, task, 1, NULL, &error);
    require(first && second && dp_batch_record(batch, 0, second, &error), "%s", error.message);
    assert_false(dp_batch_record(batch, 0, first, &error));
    assert_true(dp_batch_record_failure(batch, 1, "lost at sea", &error) && dp_batch_finish(batch, &error));
    dp_batch_counts counts = dp_batch_count(batch);
    assert_true(counts.items == 6 && counts.kept == 3 && counts.drawn == 0 && counts.failed == 3);
    assert_string_equal(dp_batch_failure(batch, 0), "bad.obj: lost at sea");
    assert_null(dp_batch_failure(batch, 1));
    free(task), free(first), free(second);
    dp_batch_worker_destroy(worker), dp_batch_destroy(batch);
}

TEST(calls_out_of_turn_are_refused) {
    dp_batch *batch = dp_batch_create("out", &error);
    assert_false(dp_batch_run(batch, SELF, NULL, &error) || dp_batch_finish(batch, &error) ||
                 dp_batch_task(batch, 0, &error));
    assert_contains(error.message, "not planned");
    dp_batch_destroy(batch);
    batch = planned_batch();
    assert_false(dp_batch_add(batch, "more.obj", &error) || dp_batch_set(batch, "views", "2", &error) ||
                 dp_batch_plan(batch, &error) || dp_batch_task(batch, 2, &error) ||
                 dp_batch_record(batch, 0, "1 2", &error));
    dp_batch_worker *worker = dp_batch_worker_create(SELF, &error);
    assert_null(dp_batch_worker_do(worker, "no task", 1, NULL, &error));
    dp_batch_worker_destroy(worker), dp_batch_destroy(batch);
}

TEST(a_program_that_is_no_worker_fails_the_batch_and_no_model) {
    dp_batch *batch = planned_batch();
    const char *programs[] = {"./missing", "false"};
    for (int i = 0; i < 2; i++) {
        assert_false(dp_batch_run(batch, programs[i], NULL, &error));
        assert_contains(error.message, "cannot start a worker");
        assert_int_equal(dp_batch_count(batch).failed, 0);
    }
    assert_true(dp_batch_run(batch, SELF, NULL, &error));
    assert_contains(dp_batch_failure(batch, 0), "bad.obj: line 2");
    dp_batch_destroy(batch);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], DP_BATCH_WORKER_ARGUMENT)) return !dp_batch_serve(NULL);
    char folder[] = "/tmp/drypoint-batch-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder)) return 1;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_task_may_be_done_twice_but_counts_once),
                                       cmocka_unit_test(calls_out_of_turn_are_refused),
                                       cmocka_unit_test(a_program_that_is_no_worker_fails_the_batch_and_no_model)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return failures;
}
