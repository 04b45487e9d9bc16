// A coarse depth buffer that tells, without a ray, where a line is buried. In an assembly most of every line is.
#pragma once

#include "base/lanes4.h"
#include "lines/view.h"

// Zero it to start.
typedef struct dp_cover {
    DP_ARRAY(float) levels; // row after row; then the same for each further thread
    int width, height;      // cells; 0 if there is no cover
    _Atomic bool complete;  // it shows every thin thing that may hide a line
    // From the world to x w, y w, level w and w. Cells lie at whole x and y; the level grows with depth, and is linear
    // on the page.
    dp_map4 lens;
    float margin; // the change of level over the least depth that buries a line, times w
} dp_cover;

// Leaves no cover if lines must be `exact`, or where rays alone are quicker. False when memory runs out.
bool dp_cover_draw(dp_cover *cover, const dp_world *world, const dp_view *view, bool exact, int threads);

// Even steps on the page are uneven in space: the inverse of depth is what varies linearly. This gives a share of a
// line in space from one on the page, and the depths of its ends.
static inline float dp_share_in_space(float share, float before, float after) {
    return share * before / dp_lerp(after, before, share);
}

// Whether nothing lies before a point, or before the free side of an edge there.
bool dp_cover_clears(const dp_cover *cover, const dp_view *view, v3 point, v3 side);

// Narrows `range`, which holds shares of the line from `start` to `end`, to the first stretch that is not buried. Where
// an end moves, it is itself buried. False if all of it is.
bool dp_cover_trim(const dp_cover *cover, v3 start, v3 end, float *range);
