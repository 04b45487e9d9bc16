#include "import/text.h"

#include <stdio.h>

dp_text dp_text_of(const char *bytes, size_t size) {
    bool marked = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3);
    return (dp_text){bytes + (marked ? 3 : 0), bytes + size};
}

dp_span dp_text_rest(dp_text *text) {
    dp_text_skip_blanks(text);
    const char *start = text->at;
    dp_text_skip_line(text);
    const char *end = text->at;
    while (end > start && dp_is_space(end[-1])) end--;
    return (dp_span){start, (size_t)(end - start)};
}

dp_quotation dp_text_quote(dp_text text) {
    dp_span word = dp_text_word(&text);
    dp_quotation quotation;
    if (!word.length) {
        snprintf(quotation.text, sizeof quotation.text, "the end of the %s", text.at == text.end ? "file" : "line");
        return quotation;
    }
    snprintf(quotation.text, sizeof quotation.text, "\"%.*s\"", word.length < 40 ? (int)word.length : 40, word.start);
    for (char *c = quotation.text; *c; c++)
        if ((unsigned char)*c > '~') *c = '?';
    return quotation;
}

// As C libraries print them: nan, -nan(ind), inf, Infinity, 1.#QNAN, -1.#IND00.
static bool read_non_finite(dp_text *text, double *value) {
    dp_text rest = *text;
    dp_span word = dp_text_word(&rest);
    if (word.length && (*word.start == '-' || *word.start == '+')) word.start++, word.length--;
    dp_span head = {word.start, word.length < 3 ? word.length : 3};
    if (!dp_span_is(head, "nan") && !dp_span_is(head, "inf") && !dp_span_is(head, "1.#")) return false;
    *text = rest;
    *value = NAN;
    return true;
}

static double scale_by_ten(double digits, int64_t exponent) {
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t size = exponent < 0 ? -exponent : exponent;
    double power = size < (int64_t)DP_COUNT_OF(exact) ? exact[size] : pow(10, (double)size);
    return exponent < 0 ? digits / power : digits > 0 ? digits * power : 0;
}

// For more digits than 64 bits hold: keeps the leading ones, and returns how many it dropped.
static int64_t read_leading_digits(const char *at, const char *end, uint64_t *digits) {
    int64_t dropped = 0;
    for (*digits = 0; at < end; at++) {
        if (!dp_is_digit(*at)) continue;
        if (*digits < 100000000000000000u)
            *digits = *digits * 10 + (uint64_t)(*at - '0');
        else
            dropped++;
    }
    return dropped;
}

bool dp_text_number(dp_text *text, double *value) {
    const char *end = text->end;
    if (text->at == end) return false;
    bool negative = *text->at == '-';
    const char *first = text->at + (negative | (*text->at == '+')), *c = first;
    uint64_t digits = 0;
    for (; c < end && dp_is_digit(*c); c++) digits = digits * 10 + (uint64_t)(*c - '0');
    int64_t count = c - first, exponent = 0;
    if (c < end && (*c == '.' || (*c == ',' && c + 1 < end && dp_is_digit(c[1])))) {
        const char *fraction = c + 1;
        c = dp_read_digits(fraction, end, &digits);
        exponent = fraction - c;
        count -= exponent;
    }
    if (count > 18) exponent += read_leading_digits(first, c, &digits);
    if (c < end && (*c | 0x20) == 'e') {
        dp_text rest = {c + 1, end};
        int64_t stated;
        if (!dp_text_integer(&rest, &stated)) return false;
        exponent += stated;
        c = rest.at;
    }
    if (!count || (c < end && !dp_is_space(*c) && (*c != '#' || c[-1] == '.'))) return read_non_finite(text, value);
    *value = scale_by_ten((double)(int64_t)digits, exponent) * (1 - 2 * negative);
    text->at = c;
    return true;
}
