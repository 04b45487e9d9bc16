// NumPy's own files: .npy, version 1.0, and .npz, which is that in a zip archive.
#include "maps/formats.h"

#include <string.h>
#include <zip.h>

enum { HEADER_BYTES = 128, MAGIC_BYTES = 10, CHUNK_BYTES = 1 << 24 };

static size_t size_of(const dp_maps *maps, dp_map map) {
    return (size_t)maps->width * (size_t)maps->height * (map == DP_MAP_NORMAL ? 12 : map == DP_MAP_MASK ? 1 : 4);
}

static void make_header(const dp_maps *maps, dp_map map, char header[HEADER_BYTES]) {
    static const char *const types[] = {"f4", "f4", "u4", "u1"};
    static const char magic[MAGIC_BYTES] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - MAGIC_BYTES, 0};
    memset(header, ' ', HEADER_BYTES);
    memcpy(header, magic, MAGIC_BYTES);
    int length = sprintf(header + MAGIC_BYTES, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%d, %d%s), }",
                         __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<', types[map], maps->height, maps->width,
                         map == DP_MAP_NORMAL ? ", 3" : "");
    header[MAGIC_BYTES + length] = ' ', header[HEADER_BYTES - 1] = '\n';
}

bool dp_write_map_npy(const dp_maps *maps, dp_map map, FILE *file) {
    char header[HEADER_BYTES];
    make_header(maps, map, header);
    fwrite(header, 1, HEADER_BYTES, file);
    fwrite(dp_map_pixels(maps, map), 1, size_of(maps, map), file);
    return true;
}

// minizip writes to the caller's file, and leaves it open.
static void *lend_file(void *file, const void *name, int mode) {
    (void)name, (void)mode;
    return file;
}

static int keep_open(void *user, void *file) {
    (void)user, (void)file;
    return 0;
}

bool dp_write_map_npz(const dp_maps *maps, dp_map map, FILE *file) {
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = lend_file, functions.zclose_file = keep_open, functions.opaque = file;
    zipFile archive = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &functions);
    char name[32], header[HEADER_BYTES];
    snprintf(name, sizeof name, "%s.npy", dp_map_name(map));
    make_header(maps, map, header);
    zip_fileinfo undated = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    bool ok = archive &&
              !zipOpenNewFileInZip(archive, name, &undated, NULL, 0, NULL, 0, NULL, Z_DEFLATED, Z_BEST_SPEED) &&
              !zipWriteInFileInZip(archive, header, HEADER_BYTES);
    const char *bytes = dp_map_pixels(maps, map);
    for (size_t at = 0, size = size_of(maps, map); ok && at < size; at += CHUNK_BYTES)
        ok = !zipWriteInFileInZip(archive, bytes + at, size - at < CHUNK_BYTES ? (unsigned)(size - at) : CHUNK_BYTES);
    return archive && !zipClose(archive, NULL) && ok;
}
