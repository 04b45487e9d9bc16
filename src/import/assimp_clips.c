// The keys of assimp's clips. It gives them all as linear, with times in ticks.
#include "import/assimp.h"

#include <float.h>

typedef struct keyer {
    dp_import *import;
    double ticks_per_second;
    dp_channel channel;
} keyer;

static bool begin_channel(keyer *k, dp_keyed property, uint32_t target, uint32_t width, uint32_t key_count) {
    dp_rig *rig = &k->import->scene->rig;
    size_t start = rig->numbers.count, size = (size_t)key_count * (width + 1);
    k->channel = (dp_channel){k->channel.clip, target, property, DP_LINEAR, width, key_count, start, start + key_count};
    if (!dp_array_resize(&rig->numbers, start + size)) return dp_fail_memory(k->import->error);
    if (size) memset(rig->numbers.items + start, 0, size * sizeof(float));
    return true;
}

static float narrowed(double number) {
    return fabs(number) <= FLT_MAX ? (float)number : NAN;
}

// Sets a key's time, and returns where its value goes.
static float *key_at(const keyer *k, size_t key, double ticks) {
    float *numbers = k->import->scene->rig.numbers.items;
    numbers[k->channel.times + key] = narrowed(ticks / k->ticks_per_second);
    return numbers + k->channel.values + key * k->channel.width;
}

static bool end_channel(const keyer *k) {
    dp_scene *scene = k->import->scene;
    const float *numbers = scene->rig.numbers.items;
    for (size_t i = k->channel.times; i < scene->rig.numbers.count; i++)
        if (!isfinite(numbers[i]) || (i > k->channel.times && i < k->channel.values && numbers[i] < numbers[i - 1]))
            return dp_import_fail(k->import, "clip \"%.100s\" has a key that is not finite or is out of order",
                                  scene->clips.items[k->channel.clip].name);
    return dp_scene_push_channel(scene, &k->channel, k->import->error);
}

static bool add_vectors(keyer *k, dp_keyed property, uint32_t joint, const struct aiVectorKey *keys, unsigned count) {
    if (!begin_channel(k, property, joint, 3, count)) return false;
    for (unsigned i = 0; i < count; i++)
        v3_store(key_at(k, i, keys[i].mTime), (v3){keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z});
    return end_channel(k);
}

static bool add_joint_keys(keyer *k, const struct aiNodeAnim *source, uint32_t joint) {
    if (!begin_channel(k, DP_ROTATION, joint, 4, source->mNumRotationKeys)) return false;
    for (unsigned i = 0; i < source->mNumRotationKeys; i++) {
        struct aiQuaternion q = source->mRotationKeys[i].mValue;
        memcpy(key_at(k, i, source->mRotationKeys[i].mTime), (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof(float));
    }
    return end_channel(k) && add_vectors(k, DP_TRANSLATION, joint, source->mPositionKeys, source->mNumPositionKeys) &&
           add_vectors(k, DP_SCALING, joint, source->mScalingKeys, source->mNumScalingKeys);
}

// A key lists only the targets that have one at its time, so each target gets a channel of its own.
static bool add_morph_keys(keyer *k, const struct aiMeshMorphAnim *source, uint32_t target, uint32_t dial) {
    for (int filling = 0, count = 0; filling < 2; filling++) {
        if (filling && !begin_channel(k, DP_DIALS, dial, 1, count)) return false;
        count = 0;
        for (const struct aiMeshMorphKey *key = source->mKeys; key < source->mKeys + source->mNumKeys; key++)
            for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
                if (key->mValues[i] != target) continue;
                if (filling) *key_at(k, count, key->mTime) = narrowed(key->mWeights[i]);
                count++;
            }
    }
    return end_channel(k);
}

// FBX's morph channels bear their node's name, a star and a number.
static const dp_assimp_node *find_morphed(const dp_assimp_nodes *nodes, struct aiString name) {
    const dp_assimp_node *node = dp_assimp_find(nodes, &name);
    char *star = strrchr(name.data, '*');
    if (node || !star) return node;
    *star = '\0';
    return dp_assimp_find(nodes, &name);
}

bool dp_assimp_add_keys(dp_import *import, const struct aiAnimation *source, uint32_t clip,
                        const dp_assimp_nodes *nodes) {
    keyer k = {import, dp_assimp_ticks_per_second(source), {.clip = clip}};
    for (unsigned i = 0; i < source->mNumChannels; i++) {
        const dp_assimp_node *node = dp_assimp_find(nodes, &source->mChannels[i]->mNodeName);
        if (node && !add_joint_keys(&k, source->mChannels[i], node->joint)) return false;
    }
    for (unsigned i = 0; i < source->mNumMorphMeshChannels; i++) {
        const dp_assimp_node *node = find_morphed(nodes, source->mMorphMeshChannels[i]->mName);
        for (uint32_t target = 0; node && target < node->dial_count; target++)
            if (!add_morph_keys(&k, source->mMorphMeshChannels[i], target, node->first_dial + target)) return false;
    }
    return true;
}
