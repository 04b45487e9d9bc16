// The ink of a stroke's textures, from 0 to 1.
#pragma once

#include "base/vector.h"
#include "drypoint/drawing.h"

static inline size_t dp_strand_count(const dp_stroke *stroke) {
    size_t rows = 1;
    for (size_t i = 0; i < stroke->texture_count; i++)
        if (stroke->textures[i].rows > rows) rows = stroke->textures[i].rows;
    return rows;
}

// `across` runs from 0 on the left to 1 on the right. An image is read at `u`. Dashes jump, and are read at `near`,
// which lies to the side of `u` that is meant.
static inline float dp_texture_ink(const dp_texture *texture, float across, double u, double near) {
    if (!texture->rows) {
        size_t passed = 0;
        while (passed < texture->dash_count && near - floor(near) >= texture->dash_ends[passed]) passed++;
        return passed % 2 == 0;
    }
    const uint8_t *row = texture->ink + (size_t)(across * (float)texture->rows) * texture->columns;
    double x = (u - floor(u)) * (double)texture->columns;
    size_t column = (size_t)x;
    return dp_lerp(row[column % texture->columns], row[(column + 1) % texture->columns], (float)(x - floor(x))) / 255;
}

static inline float dp_blended_ink(const dp_stroke *stroke, float blend, float across, double u, double near) {
    float place = dp_clamp(blend, 0, 1) * (float)(stroke->texture_count - 1), share = place - floorf(place);
    const dp_texture *texture = stroke->textures + (size_t)place;
    float ink = dp_texture_ink(texture, across, u, near);
    return share > 0 ? dp_lerp(ink, dp_texture_ink(texture + 1, across, u, near), share) : ink;
}
