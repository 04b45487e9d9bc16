// Reading and writing numbers the same way whatever the user's locale.
#pragma once

#include <locale.h>

// Puts this thread alone in the "C" locale, and returns what dp_leave_c_locale restores. The C library keeps that
// locale as a constant, so nothing is allocated.
static inline locale_t dp_enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void dp_leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}
