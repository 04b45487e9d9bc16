// Smoothing a row of values: finds the x that minimises  sum weight (x - value)^2 + stiffness sum (second
// difference)^2. With D the second difference, the system  weight + stiffness D^T D  is pentadiagonal and positive
// definite.
#pragma once

#include <stddef.h>

// Two separate problems are solved side by side.
typedef double d2 __attribute__((vector_size(16)));

typedef struct dp_banded_row {
    d2 weight;            // positive
    d2 value;             // becomes the solution
    d2 below[2], inverse; // the factors L D L^T
} dp_banded_row;

void dp_solve_banded(dp_banded_row *rows, size_t count, double stiffness);

// A loop of `count` values is solved with `lead` of them repeated at each end. This is the one that a row holds.
static inline size_t dp_value_in_row(size_t row, size_t count, size_t lead) {
    return row - lead < count ? row - lead : (row + count - lead % count) % count;
}
