// Reading textures: dashes, images, and the two kinds of image that are generated.
#include "base/error.h"
#include "style/noise.h"
#include "style/rules.h"

#include <png.h>
#include <string.h>

enum { MOST_DASHES = 32, MOST_ROWS = 24, MOST_COLUMNS = 512, MOST_IMAGE_SIDE = 8192 };
// The period of an image, unless a rule gives one, keeps its proportions on a line this wide.
static const float USUAL_WIDTH = 8;

typedef enum kind { DASHES, IMAGE, ROWS, GRAIN, BRISTLES } kind;
static const char *const KINDS[] = {"dashes", "image", "rows", "grain", "bristles", NULL};

static bool read_dashes(const dp_json *at, dp_pool *pool, dp_texture *texture, float *period) {
    size_t count = json_array_size(at->value);
    if (count < 2 || count > MOST_DASHES || count % 2)
        return dp_json_refuse(at, "expected the lengths of 1 to %d dashes, each followed by a gap's", MOST_DASHES / 2);
    double lengths[MOST_DASHES], total = 0, sum = 0;
    if (!dp_json_numbers(at, count, 0.01, 1000, lengths)) return false;
    float *ends = dp_pool_new(pool, float, count);
    if (!ends) return dp_fail_memory(at->error);
    for (size_t i = 0; i < count; i++) total += lengths[i];
    for (size_t i = 0; i < count; i++) ends[i] = (float)((sum += lengths[i]) / total);
    *texture = (dp_texture){.dash_ends = ends, .dash_count = count}, *period = (float)total;
    return true;
}

static uint8_t *new_image(dp_pool *pool, size_t rows, size_t columns, dp_texture *texture) {
    uint8_t *ink = dp_pool_new(pool, uint8_t, rows * columns);
    *texture = (dp_texture){.ink = ink, .rows = rows, .columns = columns};
    return ink;
}

static bool read_rows(const dp_json *at, dp_pool *pool, dp_texture *texture) {
    size_t rows = json_array_size(at->value), digits = json_string_length(json_array_get(at->value, 0));
    if (rows < 1 || rows > MOST_ROWS || digits < 2 || digits / 2 > MOST_COLUMNS)
        return dp_json_refuse(at, "expected 1 to %d strings, each of 1 to %d pairs of hexadecimal digits", MOST_ROWS,
                              MOST_COLUMNS);
    uint8_t *ink = new_image(pool, rows, digits / 2, texture);
    if (!ink) return dp_fail_memory(at->error);
    for (size_t row = 0; row < rows; row++) {
        dp_json item = dp_json_item(at, row);
        const char *text = json_string_value(item.value);
        if (!text || digits % 2 || strspn(text, "0123456789abcdefABCDEF") != digits || text[digits])
            return dp_json_refuse(&item, "expected pairs of hexadecimal digits, as many in every row");
        for (size_t i = 0; i < digits; i += 2) *ink++ = (uint8_t)strtoul((char[]){text[i], text[i + 1], 0}, NULL, 16);
    }
    return true;
}

// The mean ink of the pixels that fall in one cell of a smaller image. Each pixel is a grey and an alpha.
static unsigned mean_ink(const png_image *image, const uint8_t *pixels, size_t row, size_t rows, size_t column,
                         size_t columns) {
    size_t sum = 0, count = 0;
    for (size_t y = row * image->height / rows; y < (row + 1) * image->height / rows; y++)
        for (size_t x = column * image->width / columns; x < (column + 1) * image->width / columns; x++, count++) {
            const uint8_t *pixel = pixels + 2 * (y * image->width + x);
            sum += (size_t)(255 - pixel[0]) * pixel[1];
        }
    return count ? (unsigned)(sum / (255 * count)) : 0;
}

static json_t *rows_of(const png_image *image, const uint8_t *pixels) {
    double shrink = fmin(1, (double)MOST_ROWS / image->height);
    size_t rows = (size_t)lround(image->height * shrink),
           columns = (size_t)fmin(fmax(round(image->width * shrink), 1), MOST_COLUMNS);
    json_t *list = json_array();
    for (size_t row = 0; row < rows; row++) {
        char text[2 * MOST_COLUMNS + 1];
        for (size_t column = 0; column < columns; column++)
            snprintf(text + 2 * column, 3, "%02x", mean_ink(image, pixels, row, rows, column, columns) & 255);
        if (json_array_append_new(list, json_string(text)) != 0) return json_decref(list), NULL;
    }
    return list;
}

static bool embed_png(const dp_json *at, const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path))
        return dp_json_refuse(at, "cannot read %s as a PNG image: %s", path, image.message);
    image.format = PNG_FORMAT_GA;
    bool fits = image.width <= MOST_IMAGE_SIDE && image.height <= MOST_IMAGE_SIDE;
    uint8_t *pixels = fits ? malloc(PNG_IMAGE_SIZE(image)) : NULL;
    bool read = false;
    if (!fits)
        dp_json_complain(at, "%s is too large: expected at most %d pixels a side", path, MOST_IMAGE_SIDE);
    else if (pixels && !png_image_finish_read(&image, NULL, pixels, 0, NULL))
        dp_json_complain(at, "cannot read %s as a PNG image: %s", path, image.message);
    else
        read = (pixels && json_object_set_new(at->parent->value, "rows", rows_of(&image, pixels)) == 0) ||
               dp_fail_memory(at->error);
    png_image_free(&image);
    free(pixels);
    return read;
}

// Replaces the file's name with its rows.
static bool embed_image(const dp_json *at) {
    const char *name;
    if (!dp_json_text(at, &name)) return false;
    char *path = dp_json_path(at, name);
    bool read = path ? embed_png(at, path) : dp_fail_memory(at->error);
    free(path);
    return read && json_object_del(at->parent->value, "image") == 0;
}

// How deep the paper's tooth lies, or how soon a bristle runs dry, from 0 to 1. All amounts of a kind share it, so that
// blending two of them is like pressing harder. `edge` runs from 0 along the middle to 1 at the sides.
static float resistance(kind which, uint32_t row, float edge, float along) {
    if (which == GRAIN)
        return 0.62f * dp_noise(row + 1, along * 160, 160) + 0.23f * dp_noise(0, along * 53, 53) + 0.24f * edge * edge;
    return 0.5f * dp_noise(row + 1, along * 7, 7) + 0.25f * dp_noise(row + 40, along * 24, 24) +
           0.14f * dp_noise(row + 80, along * 96, 96) + 0.14f * edge;
}

static bool generate(const dp_json *at, kind which, dp_pool *pool, dp_texture *texture, float *period) {
    double amount;
    if (!dp_json_number(at, 0, 1, &amount)) return false;
    uint32_t rows = which == GRAIN ? 4 : 7, columns = which == GRAIN ? 160 : 96;
    float contrast = which == GRAIN ? 3 : 8;
    uint8_t *ink = new_image(pool, rows, columns, texture);
    if (!ink) return dp_fail_memory(at->error);
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++) {
            float edge = fabsf(2 * (float)row / (float)(rows - 1) - 1);
            float excess = (float)amount - resistance(which, row, edge, (float)column / (float)columns);
            *ink++ = (uint8_t)lrintf(255 * dp_clamp(0.5f + contrast * excess, 0, 1));
        }
    *period = which == GRAIN ? 230 : 380;
    return true;
}

static bool read_texture(const dp_json *at, dp_pool *pool, dp_texture_set *set, float *period) {
    dp_texture *texture = set->items + set->count++;
    if (json_is_string(at->value) && strcmp(json_string_value(at->value), "solid") == 0) return true;
    if (json_object_size(at->value) != 1)
        return dp_json_refuse(at, "expected \"solid\", or an object with one of dashes, image, rows, grain, bristles");
    if (!dp_json_check_keys(at, KINDS)) return false;
    kind which = DASHES;
    while (!json_object_get(at->value, KINDS[which])) which++;
    dp_json value = dp_json_member(at, KINDS[which]);
    if (which == DASHES) return read_dashes(&value, pool, texture, period);
    if (which == GRAIN || which == BRISTLES)
        return set->generated = true, generate(&value, which, pool, texture, period);
    if (which == IMAGE && !embed_image(&value)) return false;
    value = dp_json_member(at, "rows");
    if (!read_rows(&value, pool, texture)) return false;
    *period = USUAL_WIDTH * (float)texture->columns / (float)texture->rows;
    return true;
}

bool dp_read_textures(const dp_json *at, dp_pool *pool, dp_texture_set *set, float *period) {
    size_t count = dp_json_count(at);
    if (count < 1 || count > DP_MOST_TEXTURES)
        return dp_json_refuse(at, "expected a texture, or a list of 1 to %d to blend", DP_MOST_TEXTURES);
    for (size_t i = 0; i < count; i++) {
        dp_json item = dp_json_each(at, i);
        if (!read_texture(&item, pool, set, period)) return false;
    }
    return true;
}
