// The channels of glTF animations, with KHR_animation_pointer for nodes and for a camera's zoom.
#include "import/gltf.h"

#include <float.h>

typedef struct keyer {
    dp_gltf *gltf;
    struct copy {
        size_t start; // in the rig's numbers
        bool made, rising;
    } * copies; // for each accessor: channels often share one
} keyer;

// Finds what a channel moves; its width stays 0 if that is nothing which is drawn.
static void aim_at_node(const dp_gltf *gltf, size_t node, const char *path, dp_channel *channel) {
    static const struct {
        const char *path;
        dp_keyed property;
        uint32_t width;
    } known[] = {{"translation", DP_TRANSLATION, 3}, {"rotation", DP_ROTATION, 4}, {"scale", DP_SCALING, 3}};
    dp_gltf_handles handles = gltf->handles[node];
    if (!strcmp(path, "weights"))
        channel->property = DP_DIALS, channel->target = handles.first_dial, channel->width = handles.dial_count;
    for (size_t i = 0; handles.joint != DP_NO_JOINT && i < DP_COUNT_OF(known); i++)
        if (!strcmp(path, known[i].path))
            channel->property = known[i].property, channel->target = handles.joint, channel->width = known[i].width;
}

// The rest of a pointer such as /nodes/3/scale, if it leads into the list; or NULL.
static const char *follow_pointer(const dp_gltf *gltf, const char *pointer, const char *list, size_t *index) {
    size_t length = strlen(list);
    if (*pointer != '/' || strncmp(pointer + 1, list, length) != 0 || pointer[1 + length] != '/') return NULL;
    char *end;
    *index = strtoul(pointer + length + 2, &end, 10);
    return *end == '/' && *index < dp_gltf_count(gltf, list) ? end + 1 : NULL;
}

static bool aim(const dp_gltf *gltf, dp_gltf_item target, dp_channel *channel) {
    dp_gltf_item node;
    if (!dp_gltf_follow(gltf, target, dp_gltf_get(target, "node"), "nodes", &node)) return false;
    const char *path = json_string_value(dp_gltf_get(target, "path"));
    if (node.json && path) aim_at_node(gltf, node.index, path, channel);
    const char *pointer = json_string_value(dp_gltf_get(dp_gltf_extension(target, "KHR_animation_pointer"), "pointer"));
    size_t index;
    if (pointer && (path = follow_pointer(gltf, pointer, "nodes", &index))) aim_at_node(gltf, index, path, channel);
    if (pointer && (path = follow_pointer(gltf, pointer, "cameras", &index)) && gltf->lens_dials[index] &&
        (!strcmp(path, "perspective/yfov") || !strcmp(path, "orthographic/ymag")))
        channel->property = DP_DIALS, channel->target = gltf->lens_dials[index] - 1, channel->width = 1;
    return true;
}

// Copies the accessor that a sampler names to the rig's numbers, once. Its elements must have just `width` numbers.
static const struct copy *copy_numbers(const keyer *k, dp_gltf_item sampler, const char *key, size_t width,
                                       size_t *count) {
    dp_gltf_accessor accessor;
    if (!dp_gltf_accessor_of(k->gltf, sampler, key, width, *count, &accessor)) return NULL;
    if (!accessor.count || accessor.width != width)
        return (void)dp_gltf_fail(k->gltf, sampler, "a sampler needs an %s with %zu numbers in an element", key, width),
               NULL;
    *count = accessor.count;
    dp_rig *rig = &k->gltf->import->scene->rig;
    struct copy *copy = &k->copies[(size_t)json_number_value(dp_gltf_get(sampler, key))];
    if (copy->made) return copy;
    *copy = (struct copy){rig->numbers.count, true, true};
    if (!dp_array_resize(&rig->numbers, copy->start + accessor.count * width))
        return (void)dp_fail_memory(k->gltf->import->error), NULL;
    float *numbers = rig->numbers.items + copy->start;
    for (size_t i = 0; i < accessor.count * width; i++) {
        double number = dp_gltf_value(&accessor, i / width, i % width);
        if (!(fabs(number) <= FLT_MAX))
            return (void)dp_gltf_fail(k->gltf, sampler, "%s %zu of a sampler is not finite", key, i / width), NULL;
        numbers[i] = (float)number;
        copy->rising &= !i || numbers[i] >= numbers[i - 1];
    }
    return copy;
}

static bool read_keys(const keyer *k, dp_gltf_item sampler, dp_channel *channel) {
    dp_span kind = dp_span_of(json_string_value(dp_gltf_get(sampler, "interpolation")));
    channel->interpolation = dp_span_is(kind, "step")          ? DP_STEP
                             : dp_span_is(kind, "cubicspline") ? DP_CUBIC
                                                               : DP_LINEAR;
    if (kind.length && channel->interpolation == DP_LINEAR && !dp_span_is(kind, "linear"))
        return dp_gltf_fail(k->gltf, sampler, "interpolation \"%.40s\" is not STEP, LINEAR or CUBICSPLINE", kind.start);
    size_t keys = 0;
    const struct copy *times = copy_numbers(k, sampler, "input", 1, &keys);
    if (!times) return false;
    if (!times->rising) return dp_gltf_fail(k->gltf, sampler, "%s", "the times of a sampler run backwards");
    bool dials = channel->property == DP_DIALS; // whose values are listed one number at a time
    size_t count = keys * dp_values_a_key(channel) * (dials ? channel->width : 1);
    const struct copy *values = copy_numbers(k, sampler, "output", dials ? 1 : channel->width, &count);
    if (!values) return false;
    channel->key_count = (uint32_t)keys, channel->times = times->start, channel->values = values->start;
    return true;
}

static bool read_channel(const keyer *k, dp_gltf_item clip, const json_t *source) {
    dp_import *import = k->gltf->import;
    dp_channel channel = {.clip = (uint32_t)clip.index};
    if (!aim(k->gltf, dp_gltf_inner(clip, json_object_get(source, "target")), &channel)) return false;
    if (!channel.width) return true;
    size_t index = SIZE_MAX;
    if (!dp_gltf_size(k->gltf, dp_gltf_inner(clip, source), "sampler", &index)) return false;
    dp_gltf_item sampler = dp_gltf_inner(clip, json_array_get(dp_gltf_get(clip, "samplers"), index));
    if (!sampler.json) return dp_gltf_fail(k->gltf, clip, "%s", "a channel names no sampler that the clip has");
    return read_keys(k, sampler, &channel) && dp_scene_push_channel(import->scene, &channel, import->error);
}

bool dp_gltf_read_channels(dp_gltf *gltf) {
    keyer k = {gltf, dp_pool_new(&gltf->pool, struct copy, dp_gltf_count(gltf, "accessors"))};
    if (!k.copies) return dp_fail_memory(gltf->import->error);
    for (size_t i = 0; i < dp_gltf_count(gltf, "animations"); i++) {
        dp_gltf_item clip = dp_gltf_at(gltf, "animations", i);
        const json_t *channels = dp_gltf_get(clip, "channels");
        for (size_t c = 0; c < json_array_size(channels); c++)
            if (!read_channel(&k, clip, json_array_get(channels, c))) return false;
    }
    return true;
}
