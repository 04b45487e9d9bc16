// cmocka with the headers that it needs before it, and what most tests add to it.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// A failed check does not return, which cmocka does not tell the static analyser.
#define require(condition, ...)                                                                                        \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            print_error(__VA_ARGS__), print_error("\n");                                                               \
            fail();                                                                                                    \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define assert_near(value, expected, tolerance)                                                                        \
    require(fabs((double)(value) - (double)(expected)) <= (tolerance), "%s is %.17g, not %.17g", #value,               \
            (double)(value), (double)(expected))

#define assert_contains(text, part) require(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#define TEST(name) static void name(__attribute__((unused)) void **state)

// A seeded number from `low` up to `high`, the same on every machine.
static inline double random_between(uint64_t *seed, double low, double high) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (double)(*seed >> 11) / 0x1p53;
}
