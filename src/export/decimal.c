#include "export/decimal.h"

#include <stdlib.h>

void dp_put_decimal(FILE *file, long long scaled, int decimals, bool leading_zero) {
    char text[32], *end = text + sizeof text, *start = end;
    long long rest = llabs(scaled);
    for (int place = 0; place < decimals; place++, rest /= 10)
        if (start < end || rest % 10 != 0) *--start = (char)('0' + rest % 10);
    if (start < end) *--start = '.';
    if (rest == 0 && (leading_zero || start == end)) *--start = '0';
    for (; rest > 0; rest /= 10) *--start = (char)('0' + rest % 10);
    if (scaled < 0) *--start = '-';
    while (start < end) putc_unlocked(*start++, file);
}
