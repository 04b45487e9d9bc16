#include "export/scale_bar.h"

#include "export/paint.h"
#include "scene/framing.h"
#include "scene/scale.h"

#include <stdio.h>
#include <string.h>

static const double LONGEST = 0.3; // of the page's shorter side
enum { MAX_BLOCKS = 5, MAX_MARKS = 2 * MAX_BLOCKS, CAPTIONS = 2 };

typedef struct bar {
    float xy[MAX_MARKS][10];
    char text[80];
} bar;

int dp_label_size_for(int width, int height) {
    return 1 + (width < height ? width : height) / 66;
}

// 1, 2 or 5 times a power of ten.
static double round_length(double longest, int *blocks) {
    double decade = pow(10, floor(log10(longest))), digit = longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1;
    *blocks = digit == 2 ? 4 : 5;
    return digit * decade;
}

static void name_length(char *text, size_t size, double mm, double ratio) {
    static const struct {
        const char *name;
        double mm;
    } units[] = {{"km", 1e6}, {"m", 1e3}, {"mm", 1}, {"\u00b5m", 1e-3}};
    size_t i = 0;
    while (i + 1 < DP_COUNT_OF(units) && mm < 0.999 * units[i].mm) i++;
    snprintf(text, size, "%g %s (%s)", mm / units[i].mm, units[i].name, dp_name_scale(ratio).text);
}

static dp_mark line_of(float *xy, float width, size_t count, const v2 *points) {
    memcpy(xy, points, count * sizeof *points);
    return (dp_mark){DP_MARK_SCALE_BAR, width, count, xy};
}

// A black block is one wide line. A pen draws just its middle, which makes the hollow bar of maps.
static size_t draw_blocks(dp_mark *marks, bar *room, v2 corner, v2 size, int blocks) {
    float left = corner.x, right = left + size.x, top = corner.y, bottom = top + size.y, thin = size.y / 10;
    v2 frame[] = {{left, top}, {right, top}, {right, bottom}, {left, bottom}, {left, top}};
    marks[0] = line_of(room->xy[0], thin, DP_COUNT_OF(frame), frame);
    size_t count = 1;
    for (int i = 0; i < blocks; i++) {
        float from = left + size.x * (float)i / (float)blocks, to = from + size.x / (float)blocks;
        float middle = top + size.y / 2;
        if (i > 0) marks[count] = line_of(room->xy[count], thin, 2, (v2[]){{from, top}, {from, bottom}}), count++;
        if (i % 2 == 0)
            marks[count] = line_of(room->xy[count], size.y, 2, (v2[]){{from, middle}, {to, middle}}), count++;
    }
    return count;
}

bool dp_add_scale_bar(dp_sheet *sheet, dp_pool *pool) {
    if (!sheet->scale.bar || sheet->scale.ratio == 0) return true;
    bar *room = dp_pool_new(pool, bar, 1);
    dp_mark *marks = dp_pool_new(pool, dp_mark, sheet->mark_count + MAX_MARKS);
    dp_caption *captions = dp_pool_new(pool, dp_caption, sheet->caption_count + CAPTIONS);
    if (pool->failed) return false;
    for (size_t i = 0; i < sheet->mark_count; i++) marks[i] = sheet->marks[i];
    for (size_t i = 0; i < sheet->caption_count; i++) captions[i] = sheet->captions[i];
    sheet->marks = marks, sheet->captions = captions;
    if (sheet->label_size == 0) sheet->label_size = dp_label_size_for(sheet->width, sheet->height);

    int blocks;
    double mm_per_pixel = sheet->mm_per_pixel / sheet->scale.ratio; // in reality
    double mm = round_length(LONGEST * fmin(sheet->width, sheet->height) * mm_per_pixel, &blocks);
    name_length(room->text, sizeof room->text, mm, sheet->scale.ratio);

    float em = (float)sheet->label_size, left = (float)(DP_MARGIN * sheet->width);
    float baseline = dp_footer_baseline(sheet);
    v2 size = {(float)(mm / mm_per_pixel), 0.5f * em};
    v2 corner = {left + em, baseline - (DP_CAP_HEIGHT * em + size.y) / 2};
    sheet->mark_count += draw_blocks(marks + sheet->mark_count, room, corner, size, blocks);
    captions[sheet->caption_count++] = (dp_caption){DP_MARK_SCALE_BAR, "0", left, baseline, DP_ALIGN_LEFT};
    captions[sheet->caption_count++] =
        (dp_caption){DP_MARK_SCALE_BAR, room->text, corner.x + size.x + 0.4f * em, baseline, DP_ALIGN_LEFT};
    return true;
}
