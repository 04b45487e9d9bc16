#include "base/banded.h"

void dp_solve_banded(dp_banded_row *rows, size_t count, double stiffness) {
    dp_banded_row older = {0}, old = {0};
    for (size_t i = 0; i < count; i++) {
        // The second differences centred on i - 1, i and i + 1, where they exist.
        double before = i >= 2 ? stiffness : 0, here = i >= 1 && i + 1 < count ? stiffness : 0,
               after = i + 2 < count ? stiffness : 0;
        d2 near = -2 * (before + here) - before * old.below[0];
        dp_banded_row r = {.weight = rows[i].weight, .below = {near * old.inverse, before * older.inverse}};
        r.inverse = 1 / (r.weight + before + 4 * here + after - near * r.below[0] - before * r.below[1]);
        r.value = r.weight * rows[i].value - r.below[0] * old.value - r.below[1] * older.value;
        older = old, old = rows[i] = r;
    }
    older = old = (dp_banded_row){0};
    for (size_t i = count; i-- > 0;) {
        rows[i].value = rows[i].value * rows[i].inverse - old.below[0] * old.value - older.below[1] * older.value;
        older = old, old = rows[i];
    }
}
