// Where a glTF file's bytes are: in its binary chunk, in data URIs, in files beside it, or packed by meshoptimizer.
#include "import/gltf.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <meshoptimizer.h>
#include <resolv.h>
#include <stdio.h>

// meshoptimizer spends at least two bits on 16 bytes.
enum { BEST_COMPRESSION = 64 };

// Decodes groups of four digits, up to any other character, and gives their number. b64_pton is ten times slower.
static size_t decode_groups(dp_span text, unsigned char *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t values[256];
    memset(values, 0xff, sizeof values);
    for (uint32_t i = 0; i < 64; i++) values[(unsigned char)digits[i]] = i;
    size_t count = 0;
    for (const unsigned char *in = (const unsigned char *)text.start; count < text.length / 4; count++, in += 4) {
        uint32_t bits = values[in[0]] << 18 | values[in[1]] << 12 | values[in[2]] << 6 | values[in[3]];
        if (bits >> 24) break;
        *out++ = (unsigned char)(bits >> 16), *out++ = (unsigned char)(bits >> 8), *out++ = (unsigned char)bits;
    }
    return count;
}

static dp_span base64_in(const dp_gltf *gltf, const char *uri) {
    const char *data = strstr(uri, DP_GLTF_BASE64);
    if (!data) return dp_span_of("?");
    data += strlen(DP_GLTF_BASE64);
    size_t index = *data == DP_GLTF_LIFTED ? strtoul(data + 1, NULL, 10) : SIZE_MAX;
    return index < gltf->lifted.count ? gltf->lifted.items[index] : dp_span_of(data);
}

static bool decode_data_uri(dp_gltf *gltf, dp_gltf_item buffer, const char *uri, dp_file *file) {
    dp_span text = base64_in(gltf, uri);
    size_t room = text.length / 4 * 3 + 3;
    unsigned char *bytes = dp_pool_new(&gltf->pool, unsigned char, room);
    size_t groups = bytes ? decode_groups(text, bytes) : 0;
    char *tail = bytes ? strndup(text.start + 4 * groups, text.length - 4 * groups) : NULL;
    if (!tail) return dp_fail_memory(gltf->import->error);
    int size = b64_pton(tail, bytes + 3 * groups, room - 3 * groups);
    free(tail);
    if (size < 0) return dp_gltf_fail(gltf, buffer, "%s", "its data URI is not valid base64");
    *file = (dp_file){(const char *)bytes, 3 * groups + (size_t)size, false};
    return true;
}

// Undoes percent escapes, and takes the backslashes that Windows programs write for slashes.
static void unescape(char *uri) {
    char *out = uri;
    for (const char *in = uri; *in; in++) {
        if (*in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *out++ = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16);
            in += 2;
        } else {
            *out++ = *in == '\\' ? '/' : *in;
        }
    }
    *out = 0;
}

static bool open_companion(dp_gltf *gltf, dp_gltf_item buffer, const char *uri, dp_file *file) {
    if (*uri == '/' || uri[strcspn(uri, ":/")] == ':')
        return dp_gltf_fail(gltf, buffer, "\"%.200s\" is not read: only files in the model's folder are", uri);
    const char *model = gltf->import->path;
    int folder_length = (int)(basename(model) - model);
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%.*s%s", folder_length, model, uri) >= (int)sizeof path)
        return dp_gltf_fail(gltf, buffer, "the path \"%.40s...\" is too long", uri);
    unescape(path + folder_length);
    const char *cause = dp_file_open_within(file, path, model);
    if (cause && errno == ENOMEM) return dp_fail_memory(gltf->import->error);
    return !cause || dp_gltf_fail(gltf, buffer, "cannot read \"%.200s\": %s", uri, cause);
}

static bool open_buffer(dp_gltf *gltf, dp_gltf_item buffer, dp_file *file) {
    const char *uri = json_string_value(dp_gltf_get(buffer, "uri"));
    if (uri) return (strncmp(uri, "data:", 5) ? open_companion : decode_data_uri)(gltf, buffer, uri, file);
    *file = (dp_file){gltf->binary_chunk.start, gltf->binary_chunk.length, false};
    return (buffer.index == 0 && file->bytes) || dp_gltf_fail(gltf, buffer, "%s", "it has no uri and no binary chunk");
}

void dp_visit_gltf_buffers(dp_import *import, dp_source_visitor *visit, void *context) {
    dp_gltf gltf;
    size_t count = dp_gltf_open(&gltf, import) ? dp_gltf_count(&gltf, "buffers") : 0;
    for (size_t i = 0; i < count; i++) {
        dp_gltf_item buffer = dp_gltf_at(&gltf, "buffers", i);
        const char *uri = json_string_value(dp_gltf_get(buffer, "uri"));
        if (uri && strncmp(uri, "data:", 5) != 0 && open_companion(&gltf, buffer, uri, &gltf.buffers[i]))
            visit(context, &gltf.buffers[i]);
    }
    dp_gltf_close(&gltf);
}

// The stretch of a buffer that a view, or its compressed form, names.
static bool slice_buffer(dp_gltf *gltf, dp_gltf_item view, dp_span *bytes) {
    dp_gltf_item buffer;
    size_t offset = 0, length = 0;
    if (!dp_gltf_follow(gltf, view, dp_gltf_get(view, "buffer"), "buffers", &buffer) ||
        !dp_gltf_size(gltf, view, "byteOffset", &offset) || !dp_gltf_size(gltf, view, "byteLength", &length))
        return false;
    if (!buffer.json) return dp_gltf_fail(gltf, view, "%s", "it names no buffer");
    dp_file *file = &gltf->buffers[buffer.index];
    if (!file->bytes && !open_buffer(gltf, buffer, file)) return false;
    if (offset + length > file->size)
        return dp_gltf_fail(gltf, view, "it ends at byte %zu, but buffers[%zu] is cut short at %zu", offset + length,
                            buffer.index, file->size);
    *bytes = (dp_span){file->bytes + offset, length};
    return true;
}

static bool is(dp_gltf_item item, const char *key, const char *expected) {
    const char *value = json_string_value(dp_gltf_get(item, key));
    return value && !strcmp(value, expected);
}

typedef struct codec {
    int (*decode)(void *out, size_t count, size_t stride, const unsigned char *in, size_t size);
    void (*filter)(void *data, size_t count, size_t stride);
} codec;

// False for any combination that meshoptimizer would assert on.
static bool choose_codec(dp_gltf_item packed, size_t count, size_t stride, codec *chosen) {
    *chosen = (codec){0};
    bool index_stride = stride == 2 || stride == 4;
    if (is(packed, "mode", "TRIANGLES") && index_stride && count % 3 == 0) chosen->decode = meshopt_decodeIndexBuffer;
    if (is(packed, "mode", "INDICES") && index_stride) chosen->decode = meshopt_decodeIndexSequence;
    if (is(packed, "mode", "ATTRIBUTES") && stride && stride % 4 == 0 && stride <= 256) {
        chosen->decode = meshopt_decodeVertexBuffer;
        if (is(packed, "filter", "OCTAHEDRAL") && stride <= 8) chosen->filter = meshopt_decodeFilterOct;
        if (is(packed, "filter", "QUATERNION") && stride == 8) chosen->filter = meshopt_decodeFilterQuat;
        if (is(packed, "filter", "EXPONENTIAL")) chosen->filter = meshopt_decodeFilterExp;
    }
    return chosen->decode && (chosen->filter || !dp_gltf_get(packed, "filter") || is(packed, "filter", "NONE"));
}

static bool decompress(dp_gltf *gltf, dp_gltf_item packed, dp_span *bytes) {
    dp_span source;
    size_t count = 0, stride = 0;
    codec chosen;
    if (!slice_buffer(gltf, packed, &source) || !dp_gltf_size(gltf, packed, "count", &count) ||
        !dp_gltf_size(gltf, packed, "byteStride", &stride))
        return false;
    if (!choose_codec(packed, count, stride, &chosen))
        return dp_gltf_fail(gltf, packed, "%s", "its meshopt mode, filter, count and stride do not fit together");
    if (count * stride > BEST_COMPRESSION * source.length)
        return dp_gltf_fail(gltf, packed, "%zu bytes of meshopt data cannot hold %zu elements", source.length, count);
    char *out = dp_pool_new(&gltf->pool, char, count *stride);
    if (!out) return dp_fail_memory(gltf->import->error);
    if (chosen.decode(out, count, stride, (const unsigned char *)source.start, source.length))
        return dp_gltf_fail(gltf, packed, "%s", "its meshopt data is damaged");
    if (chosen.filter) chosen.filter(out, count, stride);
    *bytes = (dp_span){out, count * stride};
    return true;
}

bool dp_gltf_view(dp_gltf *gltf, dp_gltf_item item, dp_span *bytes, size_t *stride) {
    dp_gltf_item view;
    size_t offset = 0;
    if (!dp_gltf_follow(gltf, item, dp_gltf_get(item, "bufferView"), "bufferViews", &view) ||
        !dp_gltf_size(gltf, item, "byteOffset", &offset) || !dp_gltf_size(gltf, view, "byteStride", stride))
        return false;
    if (!view.json) return dp_gltf_fail(gltf, item, "%s", "it names no buffer view");
    dp_span *whole = &gltf->views[view.index];
    dp_gltf_item packed = dp_gltf_extension(view, "EXT_meshopt_compression");
    if (!whole->start && !(packed.json ? decompress(gltf, packed, whole) : slice_buffer(gltf, view, whole)))
        return false;
    if (offset > whole->length)
        return dp_gltf_fail(gltf, item, "it starts past the end of bufferViews[%zu]", view.index);
    *bytes = (dp_span){whole->start + offset, whole->length - offset};
    return true;
}
