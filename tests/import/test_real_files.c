// Files as real exporters write them, against counts and bounds from other readers.
#include "import/fixtures.h"

#include <limits.h>
#include <unistd.h>

static void need_shared_folder(void) {
    if (access(SHARED_FOLDER "/formats/expected.tsv", R_OK) == 0) return;
    print_message("skipped: the folder %s is absent\n", SHARED_FOLDER);
    skip();
}

static bool describe(const char *folder, const char *name, dp_scene_info *info, dp_error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", SHARED_FOLDER, folder, name);
    dp_scene *scene = dp_scene_create(error);
    *info = (dp_scene_info){0};
    bool ok = dp_scene_load(scene, path, NULL, error) && dp_scene_describe(scene, info, error);
    dp_scene_info counts = *info;
    dp_scene_info_free(&counts); // only the numbers are wanted
    dp_scene_destroy(scene);
    return ok;
}

static bool same_bounds(const dp_scene_info *info, d3 low, d3 high) {
    double tolerance = 1e-3 * d3_length(d3_sub(high, low));
    return d3_length(d3_sub(d3_load(info->bounds[0]), low)) <= tolerance &&
           d3_length(d3_sub(d3_load(info->bounds[1]), high)) <= tolerance;
}

TEST(formats_match_the_table) {
    need_shared_folder();
    FILE *table = fopen(SHARED_FOLDER "/formats/expected.tsv", "r");
    char row[400];
    int count = 0;
    for (assert_non_null(fgets(row, sizeof row, table)); fgets(row, sizeof row, table); count++) {
        char *rest = row, *name = strsep(&rest, "\t");
        double expected[7];
        for (int k = 0; k < 7; k++) expected[k] = strtod(rest, &rest);
        dp_scene_info info;
        dp_error error;
        if (!describe("formats", name, &info, &error)) {
            if (!strstr(name, "6100") || !strstr(error.message, "convert")) fail_msg("%s", error.message);
        } else if ((double)info.triangles != expected[0] ||
                   !same_bounds(&info, d3_load(expected + 1), d3_load(expected + 4))) {
            fail_msg("%s has other triangles or bounds", name);
        }
    }
    fclose(table);
    assert_true(count >= 57);
}

// This file stores the last frame of its take, which its reference shows.
TEST(a_skinned_fbx_stands_in_its_stored_pose) {
    need_shared_folder();
    dp_scene_info posed, reference;
    assert_true(describe("animated", "sausage.fbx", &posed, NULL));
    assert_true(describe("animated", "reference/sausage_wiggle_20.obj", &reference, NULL));
    assert_true(same_bounds(&posed, d3_load(reference.bounds[0]), d3_load(reference.bounds[1])));
    assert_int_equal(posed.clip_count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(formats_match_the_table),
                                       cmocka_unit_test(a_skinned_fbx_stands_in_its_stored_pose)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
