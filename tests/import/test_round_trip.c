// Random meshes are written in every format and style, read, and compared.
#include "import/fixtures.h"
#include "import/import.h"

#include <locale.h>
#include <omp.h>

static void assert_same(const dp_scene *scene, const sample_mesh *sample) {
    assert_int_equal(scene->instances.count, 1);
    assert_int_equal(scene->meshes.items[0].vertex_count, sample->positions.count);
    assert_int_equal(3 * scene->meshes.items[0].triangle_count, sample->corners.count);
    double size = d3_length(d3_sub(sample->positions.items[sample->positions.count - 1], sample->positions.items[0]));
    for (size_t i = 0; i < sample->corners.count; i++) {
        d3 expected = sample->positions.items[sample->corners.items[i]];
        assert_near(d3_length(d3_sub(world_corner(scene, 0, i), expected)), 0, 1e-7 * size);
    }
}

static void round_trip(const sample_format *format, const sample_mesh *sample, uint64_t style, bool with_cuts) {
    sample_bytes file = sample_write(format->write, sample, style);
    dp_error error;
    dp_scene *scene = with_cuts ? accept_bytes(format->path, file.bytes, file.size)
                                : load_under_contract(format->path, file.bytes, file.size, &error);
    if (scene)
        assert_same(scene, sample);
    else
        fail_msg("%s, style %lu: %s", format->name, (unsigned long)style, with_cuts ? "" : error.message);
    dp_scene_destroy(scene);
    free(file.bytes);
}

TEST(every_style_gives_the_same_mesh) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        sample_mesh sample = sample_sheet(seed + 1, 1 + seed % 19, 1 + seed % 23);
        for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) round_trip(&sample_formats[i], &sample, seed, false);
        sample_free(&sample);
    }
}

TEST(files_survive_being_cut_at_every_byte) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        sample_mesh sample = sample_sheet(seed + 1, 2, 1 + seed % 2);
        for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) round_trip(&sample_formats[i], &sample, seed, true);
        sample_free(&sample);
    }
}

// OBJ is left out: it states no length. A cut within the last number of a text cannot be told from a whole file.
TEST(a_cut_file_is_refused) {
    sample_mesh sample = sample_sheet(5, 2, 2);
    for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) {
        const sample_format *format = &sample_formats[i];
        sample_bytes file = sample_write(format->write, &sample, 0);
        dp_error error;
        for (size_t cut = 0; strcmp(format->name, "OBJ") != 0 && cut + 12 < file.size; cut++)
            if (load_under_contract(format->path, file.bytes, cut, &error))
                fail_msg("%s cut at %zu", format->name, cut);
        free(file.bytes);
    }
    sample_free(&sample);
}

TEST(large_files_do_not_depend_on_threads) {
    sample_mesh sample = sample_sheet(7, 260, 200);
    for (int threads = 1; threads <= 3; threads += 2) {
        omp_set_num_threads(threads);
        for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) round_trip(&sample_formats[i], &sample, 40 + threads, false);
    }
    sample_free(&sample);
}

static bool stop_halfway(void *user, const char *stage, double fraction) {
    (void)stage;
    *(bool *)user |= omp_get_thread_num() != 0 || !(fraction >= 0 && fraction <= 1);
    return fraction < 0.5;
}

TEST(reading_can_be_cancelled) {
    sample_mesh sample = sample_sheet(7, 150, 100);
    for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) {
        sample_bytes file = sample_write(sample_formats[i].write, &sample, 0);
        dp_error error;
        dp_scene *scene = dp_scene_create(&error);
        bool wrong_call = false;
        assert_false(dp_scene_load_bytes(scene, sample_formats[i].path, (dp_file){file.bytes, file.size, false},
                                         &(dp_progress){stop_halfway, &wrong_call}, &error));
        assert_int_equal(error.status, DP_ERROR_CANCELLED);
        assert_false(wrong_call);
        assert_int_equal(scene->meshes.count, 0);
        dp_scene_destroy(scene);
        free(file.bytes);
    }
    sample_free(&sample);
}

// CMake provides the locale.
TEST(a_locale_with_decimal_commas_changes_nothing) {
    sample_mesh sample = sample_sheet(9, 3, 3);
    for (size_t i = 0; i < SAMPLE_FORMAT_COUNT; i++) {
        sample_bytes file = sample_write(sample_formats[i].write, &sample, 0);
        assert_non_null(setlocale(LC_ALL, "de_DE"));
        dp_scene *scene = accept_bytes(sample_formats[i].path, file.bytes, file.size);
        setlocale(LC_ALL, "C");
        assert_same(scene, &sample);
        dp_scene_destroy(scene);
        free(file.bytes);
    }
    sample_free(&sample);
}

TEST(numbers_agree_with_the_c_library) {
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        static const char *const formats[] = {"%.*f", "%.*e", "%+.*G"};
        char word[200];
        double number = (sample_random(&seed, 1 << 30) - 5e8) / 7 * pow(10, sample_random(&seed, 60) - 40.0), value;
        int digits = (int)sample_random(&seed, 30);
        int length = snprintf(word, sizeof word, formats[sample_random(&seed, 3)], digits, number);
        assert_true(dp_text_number(&(dp_text){word, word + length}, &value));
        double expected = strtod(word, NULL);
        assert_near(value, expected, 5e-16 * fabs(expected));
    }
    static const char *const wrong[] = {"", "-", ".", "e5", "1e", "1.2.3", "1,2,3", "1,", "0x10", "1-2", "--1", "1f"};
    for (size_t i = 0; i < DP_COUNT_OF(wrong); i++)
        assert_false(dp_text_number(&(dp_text){wrong[i], wrong[i] + strlen(wrong[i])}, &(double){0}));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_style_gives_the_same_mesh),
                                       cmocka_unit_test(files_survive_being_cut_at_every_byte),
                                       cmocka_unit_test(a_cut_file_is_refused),
                                       cmocka_unit_test(large_files_do_not_depend_on_threads),
                                       cmocka_unit_test(reading_can_be_cancelled),
                                       cmocka_unit_test(a_locale_with_decimal_commas_changes_nothing),
                                       cmocka_unit_test(numbers_agree_with_the_c_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
