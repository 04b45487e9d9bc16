// Our PNG against areas known from geometry, and against what rsvg-convert makes of our SVG.
#include "export/pages.h"

#include <png.h>
#include <spawn.h>
#include <sys/wait.h>

typedef struct picture {
    size_t width, height;
    uint8_t *rgb;
} picture;

static picture read_png(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    require(png_image_begin_read_from_file(&image, path), "%s", image.message);
    image.format = PNG_FORMAT_RGB;
    picture read = {image.width, image.height, calloc((size_t)image.width * image.height, 3)};
    require(read.rgb && png_image_finish_read(&image, NULL, read.rgb, 0, NULL), "%s", image.message);
    return read;
}

static const uint8_t *pixel(const picture *image, size_t x, size_t y) {
    return &image->rgb[3 * (y * image->width + x)];
}

// In square pixels of black, over the columns from `left` up to `right`.
static double ink(const picture *image, size_t left, size_t right) {
    double sum = 0;
    for (size_t y = 0; y < image->height; y++)
        for (size_t x = left; x < right; x++) sum += 1 - pixel(image, x, y)[1] / 255.0;
    return sum;
}

static picture render(const dp_drawing *drawing) {
    save(drawing, "ours.png");
    return read_png("ours.png");
}

static picture render_svg(char *path) {
    char *arguments[] = {"rsvg-convert", path, "-o", "theirs.png", NULL};
    pid_t child;
    int status = -1;
    require(posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) == 0, "rsvg-convert is not installed");
    assert_true(waitpid(child, &status, 0) == child && status == 0);
    return read_png("theirs.png");
}

// Rows from `rows` on may hold text, which each program sets in its own way.
static void assert_alike(picture ours, picture theirs, size_t rows) {
    assert_true(ours.width == theirs.width && ours.height == theirs.height);
    for (size_t i = 0; i < 3 * ours.width * rows; i++)
        require(abs(ours.rgb[i] - theirs.rgb[i]) <= 40, "pixel %zu, %zu is %d, not %d", i / 3 % ours.width,
                i / 3 / ours.width, ours.rgb[i], theirs.rgb[i]);
    assert_near(ink(&ours, 0, ours.width) / ink(&theirs, 0, theirs.width), 1, 0.01);
    free(ours.rgb);
    free(theirs.rgb);
}

// A thin line looks like rope if the ink changes from one column to the next. Cairo samples 15 rows in a pixel.
TEST(thin_lines_have_even_ink) {
    static const double widths[] = {0.3, 0.6, 1, 3.5}, slopes[] = {0.03, 0.2, 0.9};
    for (size_t i = 0; i < 12; i++) {
        double width = widths[i % 4], slope = slopes[i / 4], expected = width * hypot(1, slope);
        line points = {0};
        add_point(&points, 0, 5, width);
        add_point(&points, 100, 5 + 100 * slope, width);
        dp_stroke stroke = stroke_of(&points);
        dp_drawing drawing = drawing_of(&stroke, 1, 100, 100);
        picture image = render(&drawing);
        for (size_t x = 5; x < 95; x++) assert_near(ink(&image, x, x + 1), expected, 1.0 / 15 + 1.0 / 255);
        assert_near(ink(&image, 5, 95) / 90, expected, 0.5 / 15);
        free(image.rgb);
    }
}

TEST(a_fading_stroke_has_no_seams) {
    line points = {0};
    add_point(&points, 0, 10, 4);
    add_point(&points, 317, 10, 4);
    points.opacity[1] = 0;
    dp_stroke stroke = stroke_of(&points);
    dp_drawing drawing = drawing_of(&stroke, 1, 317, 20);
    picture image = render(&drawing);
    for (size_t x = 0; x < 317; x++) assert_near(ink(&image, x, x + 1) / 4, 1 - ((double)x + 0.5) / 317, 0.1);
    free(image.rgb);
}

TEST(a_translucent_stroke_is_no_darker_where_it_crosses_itself) {
    line points = {0};
    static const int corners[][2] = {{0, 20}, {30, 20}, {20, 5}, {20, 40}};
    for (int i = 0; i < 4; i++) add_point(&points, corners[i][0], corners[i][1], 4), points.opacity[i] = 0.5f;
    dp_stroke stroke = stroke_of(&points);
    dp_drawing drawing = drawing_of(&stroke, 1, 40, 40);
    picture image = render(&drawing);
    assert_near(pixel(&image, 20, 20)[0], 127.5, 1);
    free(image.rgb);
}

TEST(a_tall_page_has_no_gap_between_bands) {
    line points = {0};
    add_point(&points, 500, -10, 2);
    add_point(&points, 500, 6000, 2);
    dp_stroke stroke = stroke_of(&points);
    dp_drawing drawing = drawing_of(&stroke, 1, 1000, 5000);
    picture image = render(&drawing);
    assert_near(ink(&image, 499, 501), 10000, 1e-6);
    free(image.rgb);
}

enum { SAMPLER_STROKES = 12, SAMPLER_WIDTH = 300, SAMPLER_HEIGHT = 200 };

// Crossing waves of every kind that a drawing can hold.
static dp_drawing make_sampler(void) {
    static line waves[SAMPLER_STROKES];
    static dp_stroke strokes[SAMPLER_STROKES];
    for (int k = 0; k < SAMPLER_STROKES; k++) {
        waves[k].count = 0;
        for (int i = 0; i <= 70; i++) {
            add_point(&waves[k], 10 + 4 * i, 30 + 12 * k + 20 * sin(i * 0.1 + k * k),
                      (0.4 + 0.3 * k) * sin(i * M_PI / 71));
            waves[k].u[i] = (float)i / 3;
            waves[k].opacity[i] = k % 4 == 1 ? 0.6f : k % 4 == 2 ? (float)i / 70 : 1;
        }
        strokes[k] = stroke_of(&waves[k]);
        strokes[k].type = (dp_line_type)(k % 3);
        strokes[k].object = k % 2 ? "<b>&\"it's\"\x01\xef\xbf\xbf é" : "plain";
        strokes[k].visible = k % 5 != 4;
        strokes[k].dash = strokes[k].visible ? 1 : 0.5f;
        strokes[k].color[k % 3] = (uint8_t)(20 * k);
    }
    return drawing_of(strokes, SAMPLER_STROKES, SAMPLER_WIDTH, SAMPLER_HEIGHT);
}

TEST(svg_and_png_agree) {
    dp_drawing drawing = make_sampler();
    save(&drawing, "a.svg");
    assert_alike(render(&drawing), render_svg("a.svg"), SAMPLER_HEIGHT);
    assert_contains(text_of("a.svg"), "inkscape:groupmode=\"layer\" inkscape:label=\"hidden-border\"");
    assert_contains(text_of("a.svg"), "inkscape:label=\"&#60;b&#62;&#38;&#34;it&#39;s&#34;   é\"");
}

TEST(the_underlay_and_the_ground_show) {
    static uint32_t underlay[SAMPLER_HEIGHT][SAMPLER_WIDTH];
    for (uint32_t y = 0; y < SAMPLER_HEIGHT; y++)
        for (uint32_t x = 0; x < SAMPLER_WIDTH; x++) underlay[y][x] = 0xff000000u | y << 16 | x / 2 << 8 | x * y % 251;
    dp_drawing drawing = make_sampler();
    memcpy(drawing.ground, (uint8_t[]){200, 190, 170}, 3);
    for (int beneath = 0; beneath < 2; beneath++) {
        drawing.underlay = beneath ? &underlay[0][0] : NULL;
        picture ours = render(&drawing);
        assert_memory_equal(pixel(&ours, 4, 3), (beneath ? (uint8_t[]){3, 2, 12} : drawing.ground), 3);
        save(&drawing, "a.svg");
        assert_alike(ours, render_svg("a.svg"), SAMPLER_HEIGHT);
    }
}

TEST(a_sheet_shows_its_panels_and_labels) {
    dp_drawing full = make_sampler(), empty = drawing_of(NULL, 0, SAMPLER_WIDTH, SAMPLER_HEIGHT);
    dp_panel panels[] = {{&empty, 0, 0, "a < b"}, {&full, 310, 0, NULL}};
    dp_sheet sheet = {610, 240, DP_SCREEN_MM_PER_PIXEL, {255, 255, 255}, 20, .panels = panels, .panel_count = 2};
    assert_true(dp_sheet_save(&sheet, "sheet.png", NULL) && dp_sheet_save(&sheet, "sheet.svg", NULL));
    picture ours = read_png("sheet.png"), alone = render(&full);
    assert_near(ink(&ours, 310, 610), ink(&alone, 0, SAMPLER_WIDTH), 0.5);
    assert_true(ink(&ours, 110, 190) > 50 && ink(&ours, 0, 110) == 0 && ink(&ours, 190, 310) == 0);
    assert_alike(ours, render_svg("sheet.svg"), SAMPLER_HEIGHT);
    free(alone.rgb);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(thin_lines_have_even_ink),
        scratch_test(a_fading_stroke_has_no_seams),
        scratch_test(a_translucent_stroke_is_no_darker_where_it_crosses_itself),
        scratch_test(a_tall_page_has_no_gap_between_bands),
        scratch_test(svg_and_png_agree),
        scratch_test(the_underlay_and_the_ground_show),
        scratch_test(a_sheet_shows_its_panels_and_labels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
