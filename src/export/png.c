// The page as 8-bit pixels: grey if nothing on it has a colour, which leaves a third as much to compress.
#include "base/pool.h"
#include "export/formats.h"
#include "export/raster.h"

#include <math.h>
#include <png.h>
#include <zlib.h>

enum { BAND_PIXELS = 1 << 19 };

static bool is_gray(const uint8_t *color) {
    return color[0] == color[1] && color[1] == color[2];
}

static bool is_gray_drawing(const dp_drawing *drawing) {
    bool gray = is_gray(drawing->ground);
    for (size_t i = 0; i < drawing->stroke_count; i++) gray &= is_gray(drawing->strokes[i].color);
    for (size_t i = 0; gray && drawing->underlay && i < (size_t)drawing->width * drawing->height; i++)
        gray = (uint16_t)drawing->underlay[i] == (uint16_t)(drawing->underlay[i] >> 8);
    return gray;
}

static bool is_gray_sheet(const dp_sheet *sheet) {
    bool gray = is_gray(sheet->ground);
    for (size_t i = 0; i < sheet->panel_count; i++) gray &= is_gray_drawing(sheet->panels[i].drawing);
    return gray;
}

static void pack_row(uint8_t *restrict row, const uint32_t *restrict pixels, size_t width, bool gray) {
    if (gray) {
        for (size_t x = 0; x < width; x++) row[x] = (uint8_t)pixels[x];
        return;
    }
    for (size_t x = 0; x < width; x++)
        for (int channel = 0; channel < 3; channel++) row[3 * x + channel] = (uint8_t)(pixels[x] >> (16 - 8 * channel));
}

// Cairo's colours are multiplied by their alpha, and PNG's are not.
static void pack_row_with_alpha(uint8_t *restrict row, const uint32_t *restrict pixels, size_t width, bool gray) {
    for (size_t x = 0; x < width; x++) {
        uint32_t alpha = pixels[x] >> 24;
        for (int shift = gray ? 0 : 16; shift >= 0; shift -= 8)
            *row++ = alpha ? (uint8_t)(((pixels[x] >> shift & 255) * 255 + alpha / 2) / alpha) : 0;
        *row++ = (uint8_t)alpha;
    }
}

static bool write_image(png_structp png, png_infop info, const dp_sheet *sheet, dp_pool *pool) {
    int band_rows = BAND_PIXELS / sheet->width < sheet->height ? BAND_PIXELS / sheet->width : sheet->height;
    size_t width = (size_t)sheet->width;
    uint32_t *band = dp_pool_new(pool, uint32_t, width * band_rows);
    uint8_t *row = dp_pool_new(pool, uint8_t, 4 * width);
    if (pool->failed) return false;

    bool gray = is_gray_sheet(sheet);
    int type = (gray ? 0 : PNG_COLOR_MASK_COLOR) | (sheet->output.transparent ? PNG_COLOR_MASK_ALPHA : 0);
    png_set_IHDR(png, info, sheet->width, sheet->height, 8, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_uint_32 pixels_per_metre = (png_uint_32)lround(1000 / sheet->mm_per_pixel);
    png_set_pHYs(png, info, pixels_per_metre, pixels_per_metre, PNG_RESOLUTION_METER);
    // A drawing is mostly bare ground, which this filter turns into runs of zeros. Searching for longer matches
    // takes several times as long and saves little.
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);

    for (int top = 0; top < sheet->height; top += band_rows) {
        int rows = sheet->height - top < band_rows ? sheet->height - top : band_rows;
        if (!dp_raster_band(sheet, top, rows, band)) return false;
        for (int y = 0; y < rows; y++) {
            (sheet->output.transparent ? pack_row_with_alpha : pack_row)(row, band + y * width, width, gray);
            png_write_row(png, row);
        }
    }
    png_write_end(png, info);
    return true;
}

// In place of libpng's own handlers, which print.
static void on_error(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

static bool try_write_image(png_structp png, png_infop info, const dp_sheet *sheet, dp_pool *pool) {
    if (setjmp(png_jmpbuf(png))) return false;
    return write_image(png, info, sheet, pool);
}

bool dp_write_png(const dp_sheet *sheet, FILE *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    dp_pool pool = {0};
    png_init_io(png, file);
    bool written = info && try_write_image(png, info, sheet, &pool);
    png_destroy_write_struct(&png, &info);
    dp_pool_free(&pool);
    return written;
}
