// What reaches the disk, and what does not.
#include "export/pages.h"

#include <glob.h>
#include <jansson.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static const char *const names[] = {"out.svg", "out.png", "out.json", "out.pdf", "out.dxf", "out.hpgl", "out.gcode"};

typedef struct page {
    line points;
    dp_stroke stroke;
    dp_drawing drawing;
} page;

static void make_zigzag(page *made) {
    made->points = (line){0};
    for (int i = 0; i < MAX_POINTS; i++) add_point(&made->points, 3.7 * i, i * i % 311, 1.5);
    made->stroke = stroke_of(&made->points);
    made->drawing = drawing_of(&made->stroke, 1, 1000, 400);
}

static void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    require(file, "cannot create %s", path);
    fputs(text, file);
    fclose(file);
}

static void assert_no_temporary(void) {
    glob_t found;
    assert_int_equal(glob(".drypoint*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void assert_refused(const dp_drawing *drawing, const char *path, dp_status status, const char *cause) {
    dp_error error;
    assert_false(dp_drawing_save(drawing, path, &error));
    assert_int_equal(error.status, status);
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
    assert_no_temporary();
}

TEST(json_holds_the_drawing) {
    line points = {.xyz = {4321987.123456789, 0.1, -1e-9 / 3}, .u = {-0.5f, 12.25f}};
    add_point(&points, -0.25, 1000.0625, 0.3);
    add_point(&points, 7, 8, 2);
    dp_stroke strokes[2] = {stroke_of(&points), stroke_of(&points)};
    strokes[0].id = 4000000000u, strokes[0].type = DP_LINE_APPARENT_RIDGE, strokes[0].bend = DP_BEND_VALLEY;
    strokes[0].object = "a \"b\" \\ \n é", strokes[0].visible = false;
    dp_drawing drawing = drawing_of(strokes, 2, 640, 480);
    drawing.camera.ortho_height = 1.0 / 3;
    save(&drawing, "out.JSON");

    json_t *saved = json_load_file("out.JSON", JSON_DECODE_INT_AS_REAL, NULL);
#define ARRAYS                                                                                                         \
    "\"color\": \"#000000\","                                                                                          \
    "\"xy\": [[-0.25, 1000.0625], [7, 8]], \"xyz\": [[4321987.123456789, 0.1, -3.3333333333333337e-10], [0, 0, 0]],"   \
    "\"width\": [0.3, 2], \"opacity\": [1, 1], \"u\": [-0.5, 12.25]"
    json_t *expected = json_loads(
        "{\"format\": \"drypoint-drawing\", \"version\": 1, \"width\": 640, \"height\": 480, \"camera\":"
        "{\"eye\": [0, 0, 4.5], \"target\": [0, 0, 0], \"up\": [0, 1, 0], \"ortho_height\": 0.3333333333333333},"
        "\"pinhole\": {\"convention\": \"opencv\", \"width\": 640, \"height\": 480, \"parallel\": true,"
        "\"intrinsics\": [[1440, 0, 319.5], [0, 1440, 239.5], [0, 0, 1]],"
        "\"pose\": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 4.5], [0, 0, 0, 1]],"
        "\"extrinsics\": [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 4.5], [0, 0, 0, 1]]},"
        "\"ground\": \"#ffffff\","
        "\"strokes\": [{\"id\": 4000000000, \"type\": \"apparent-ridge\", \"bend\": \"valley\", \"visible\": false,"
        "\"object\": \"a \\\"b\\\" \\\\ \\n é\"," ARRAYS "},"
        "{\"id\": 0, \"type\": \"contour\", \"object\": \"part\", \"visible\": true," ARRAYS "}]}",
        JSON_DECODE_INT_AS_REAL, NULL);
    require(json_equal(saved, expected), "%s", text_of("out.JSON"));
    json_decref(saved);
    json_decref(expected);
}

TEST(numbers_that_are_not_finite_reach_no_file) {
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_text(names[i], "old");
        for (int field = 0; field < 6; field++) {
            page bad;
            make_zigzag(&bad);
            float *floats[] = {bad.points.xy, bad.points.width, bad.points.opacity, bad.points.u};
            if (field < 4) floats[field][9] = field % 2 ? NAN : INFINITY;
            if (field == 4) bad.points.xyz[9] = NAN;
            if (field == 5) bad.drawing.camera.eye[0] = NAN;
            assert_refused(&bad.drawing, names[i], DP_ERROR_INPUT, field < 5 ? "stroke 0" : "camera");
        }
        assert_string_equal(text_of(names[i]), "old");
    }
}

TEST(a_full_disk_leaves_the_old_file) {
    page zigzag;
    make_zigzag(&zigzag);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_text(names[i], "old");
        dp_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
        bool saved = dp_drawing_save(&zigzag.drawing, names[i], &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_true(!saved && error.status == DP_ERROR_OUTPUT);
        assert_contains(error.message, "too large");
        assert_string_equal(text_of(names[i]), "old");
        assert_no_temporary();
    }
}

TEST(places_that_cannot_be_written_are_named) {
    dp_drawing empty = drawing_of(NULL, 0, 10, 10);
    assert_true(mkdir("folder.svg", 0777) == 0 && symlink("loop.svg", "loop.svg") == 0);
    assert_refused(&empty, "missing/out.svg", DP_ERROR_OUTPUT, "No such file");
    assert_refused(&empty, "folder.svg", DP_ERROR_OUTPUT, "directory");
    assert_refused(&empty, "loop.svg", DP_ERROR_OUTPUT, "symbolic links");
    assert_refused(&empty, "out.jpg", DP_ERROR_OPTION, ".svg, .png, .json");
    assert_false(dp_output_check("missing/out.svg", NULL) || dp_output_check("out", NULL));
    assert_true(dp_output_check("out.svg", NULL));
    assert_int_not_equal(access("out.svg", F_OK), 0);
    assert_no_temporary();
}

TEST(links_and_modes_survive) {
    dp_drawing empty = drawing_of(NULL, 0, 10, 10);
    assert_true(mkdir("a", 0777) == 0 && symlink("real", "a/link.svg") == 0);
    mode_t usual = umask(027);
    save(&empty, "a/link.svg");
    umask(usual);
    struct stat status;
    assert_true(stat("a/real", &status) == 0 && (status.st_mode & 0777) == 0640);

    assert_int_equal(chmod("a/real", 0604), 0);
    save(&empty, "a/link.svg");
    assert_true(stat("a/real", &status) == 0 && (status.st_mode & 0777) == 0604);
    assert_true(lstat("a/link.svg", &status) == 0 && S_ISLNK(status.st_mode));
    assert_contains(text_of("a/real"), "</svg>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(json_holds_the_drawing),          scratch_test(numbers_that_are_not_finite_reach_no_file),
        scratch_test(a_full_disk_leaves_the_old_file), scratch_test(places_that_cannot_be_written_are_named),
        scratch_test(links_and_modes_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
