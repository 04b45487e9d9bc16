// Maps as PNG. The mask and the objects' numbers are exact; depths and normals are rounded to 16 bits.
#include "maps/formats.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

// The least power of ten in which the greatest depth fits, so that metres mostly give millimetres or a tenth of them.
static int depth_exponent(const dp_maps *maps) {
    float deepest = 0;
    for (size_t i = 0; i < (size_t)maps->width * maps->height; i++)
        deepest = maps->depth[i] > deepest ? maps->depth[i] : deepest;
    return deepest > 0 && isfinite(deepest) ? (int)ceil(log10(deepest / 65535.0)) : 0;
}

static void pack_row(const dp_maps *maps, dp_map map, size_t first, double steps_per_unit, uint16_t *row) {
    size_t width = (size_t)maps->width;
    for (size_t x = 0; map == DP_MAP_OBJECT && x < width; x++) row[x] = (uint16_t)maps->object[first + x];
    for (size_t x = 0; map == DP_MAP_DEPTH && x < width; x++) {
        double steps = maps->depth[first + x] * steps_per_unit;
        row[x] = steps == 0 ? 0 : steps < 1 ? 1 : steps < 65535 ? (uint16_t)lrint(steps) : 65535;
    }
    for (size_t x = 0; map == DP_MAP_NORMAL && x < width; x++) {
        const float *normal = maps->normal + 3 * (first + x);
        bool empty = normal[0] == 0 && normal[1] == 0 && normal[2] == 0;
        for (int k = 0; k < 3; k++) row[3 * x + k] = empty ? 0 : (uint16_t)(normal[k] * 32767.5f + 32768);
    }
}

static void write_rows(png_structp png, png_infop info, const dp_maps *maps, dp_map map, uint16_t *row) {
    png_set_IHDR(png, info, maps->width, maps->height, map == DP_MAP_MASK ? 8 : 16,
                 map == DP_MAP_NORMAL ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    int exponent = map == DP_MAP_DEPTH ? depth_exponent(maps) : 0;
    char unit[16];
    snprintf(unit, sizeof unit, "1e%d", exponent);
    if (map == DP_MAP_DEPTH)
        png_set_text(png, info, &(png_text){PNG_TEXT_COMPRESSION_NONE, "depth-unit", .text = unit}, 1);
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png);
    for (size_t y = 0, first = 0; y < (size_t)maps->height; y++, first += maps->width) {
        pack_row(maps, map, first, pow(10, -exponent), row);
        png_write_row(png, map == DP_MAP_MASK ? maps->mask + first : (png_const_bytep)row);
    }
    png_write_end(png, info);
}

// libpng would otherwise print. It has no cause to warn of what is written here.
static void stop(png_structp png, __attribute__((unused)) png_const_charp message) {
    png_longjmp(png, 1);
}

static bool try_rows(png_structp png, png_infop info, const dp_maps *maps, dp_map map, uint16_t *row) {
    if (setjmp(png_jmpbuf(png))) return false;
    write_rows(png, info, maps, map, row);
    return true;
}

bool dp_write_map_png(const dp_maps *maps, dp_map map, FILE *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, stop, NULL);
    png_infop info = png_create_info_struct(png);
    uint16_t *row = calloc(3 * (size_t)maps->width, sizeof *row);
    png_init_io(png, file);
    bool written = info && row && try_rows(png, info, maps, map, row);
    png_destroy_write_struct(&png, &info);
    free(row);
    return written;
}
