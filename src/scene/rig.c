// Interpolation follows glTF 2.0, appendix C.
#include "scene/rig.h"

void dp_deformer_free(dp_deformer *deformer) {
    free(deformer->rest);
    free(deformer->shifts);
    free(deformer->bones);
    free(deformer->pulls);
    free(deformer->pull_starts);
}

void dp_rig_free(dp_rig *rig) {
    for (size_t i = 0; i < rig->deformers.count; i++) dp_deformer_free(&rig->deformers.items[i]);
    dp_array_free(&rig->deformers);
    dp_array_free(&rig->joints);
    dp_array_free(&rig->dials);
    dp_array_free(&rig->channels);
    dp_array_free(&rig->numbers);
    dp_array_free(&rig->riders);
}

// The last key that is not later, or else the first. Times are compared as the file rounded them, so that the frame
// which falls on a step takes it.
static size_t key_before(const float *times, size_t count, float time) {
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

// The weights of two quaternions that turn from one to the other at an even pace, the short way round.
static void slerp_weights(const float *from, const float *to, double t, double weights[2]) {
    double dot = 0, norms[2] = {0, 0};
    for (int i = 0; i < 4; i++)
        dot += (double)from[i] * to[i], norms[0] += (double)from[i] * from[i], norms[1] += (double)to[i] * to[i];
    if (norms[0] == 0 || norms[1] == 0) return;
    double angle = acos(fmin(fabs(dot) / sqrt(norms[0] * norms[1]), 1));
    if (angle > 1e-6) weights[0] = sin((1 - t) * angle), weights[1] = sin(t * angle);
    weights[0] /= sqrt(norms[0]), weights[1] /= copysign(sqrt(norms[1]), dot);
}

void dp_channel_sample(const dp_rig *rig, const dp_channel *channel, double time, double *value) {
    const float *times = rig->numbers.items + channel->times;
    size_t key = key_before(times, channel->key_count, (float)time), width = channel->width;
    size_t stride = width * dp_values_a_key(channel);
    const float *from = rig->numbers.items + channel->values + key * stride + (stride > width ? width : 0);
    if (key + 1 == channel->key_count || (float)time <= times[key] || channel->interpolation == DP_STEP) {
        for (size_t i = 0; i < width; i++) value[i] = from[i];
        return;
    }
    const float *to = from + stride;
    double span = (double)times[key + 1] - times[key], t = (time - times[key]) / span, weights[2] = {1 - t, t};
    if (channel->interpolation == DP_CUBIC) {
        const float *leaving = from + width, *arriving = to - width;
        for (size_t i = 0; i < width; i++)
            value[i] = dp_hermite(from[i], span * leaving[i], to[i], span * arriving[i], t);
        return;
    }
    if (channel->property == DP_ROTATION) slerp_weights(from, to, t, weights);
    for (size_t i = 0; i < width; i++) value[i] = weights[0] * from[i] + weights[1] * to[i];
}
