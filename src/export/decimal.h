// Numbers with few decimals. A page holds so many that printf would take longer than drawing it.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Writes scaled / 10^decimals without trailing zeros. JSON needs the zero in "0.5"; SVG does not.
void dp_put_decimal(FILE *file, long long scaled, int decimals, bool leading_zero);
