// Scanning words and numbers, fast and the same in every locale. Lines end in LF, CRLF or CR.
#pragma once

#include "scene/build.h"

#include <endian.h>

typedef struct dp_text {
    const char *at, *end;
} dp_text;

// Starts after a byte-order mark.
dp_text dp_text_of(const char *bytes, size_t size);

static inline bool dp_is_line_end(char c) {
    return c == '\n' || c == '\r';
}
static inline bool dp_is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}
// Control characters count, such as the zeros and the Ctrl-Z that old programs pad files with.
static inline bool dp_is_space(char c) {
    return (unsigned char)c <= ' ';
}

// Skips spaces within the line.
static inline void dp_text_skip_blanks(dp_text *text) {
    while (text->at < text->end && dp_is_space(*text->at) && !dp_is_line_end(*text->at)) text->at++;
}
// Skips spaces and line ends. False at the end of the text.
static inline bool dp_text_skip_space(dp_text *text) {
    while (text->at < text->end && dp_is_space(*text->at)) text->at++;
    return text->at < text->end;
}
// Stops at the line's end.
static inline void dp_text_skip_line(dp_text *text) {
    const char *at = text->at;
    for (uint64_t word; text->end - at >= 8; at += 8) { // while no byte is CR or below it
        memcpy(&word, at, sizeof word);
        if ((word - 0x0e0e0e0e0e0e0e0eu) & ~word & 0x8080808080808080u) break;
    }
    while (at < text->end && !dp_is_line_end(*at)) at++;
    text->at = at;
}
// Whether only blanks are left on the line, which it skips.
static inline bool dp_text_line_is_over(dp_text *text) {
    dp_text_skip_blanks(text);
    return text->at == text->end || dp_is_line_end(*text->at);
}

// The next word on the line; empty if there is none.
static inline dp_span dp_text_word(dp_text *text) {
    dp_text_skip_blanks(text);
    const char *start = text->at;
    while (text->at < text->end && !dp_is_space(*text->at)) text->at++;
    return (dp_span){start, (size_t)(text->at - start)};
}

// What is left of the line, without the blanks around it.
dp_span dp_text_rest(dp_text *text);

// Whether the span is this lower-case word, in any case.
static inline bool dp_span_is(dp_span span, const char *word) {
    if (span.length != strlen(word)) return false;
    for (size_t i = 0; i < span.length; i++) {
        char c = span.start[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i]) return false;
    }
    return true;
}

// Appends the run of digits at `at` to `value`, which wraps after 19 of them, and returns where the run ends. Eight
// characters are taken at once, since a loop over single digits would mispredict its end in most numbers.
static inline const char *dp_read_digits(const char *at, const char *end, uint64_t *value) {
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    while (end - at >= 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = le64toh(word) ^ 0x3030303030303030u;
        uint64_t others = ((word + 0x7676767676767676u) | word) & 0x8080808080808080u;
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffu;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffu;
        *value = *value * powers[count] + (uint32_t)(word * 10000 + (word >> 32));
        at += count;
        if (others) return at;
    }
    for (; at < end && dp_is_digit(*at); at++) *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

// Reads a sign and digits, up to any other character. False, and the text unmoved, if there are none or over 18.
static inline bool dp_text_integer(dp_text *text, int64_t *value) {
    const char *first = text->at;
    bool negative = first < text->end && *first == '-';
    if (negative || (first < text->end && *first == '+')) first++;
    uint64_t magnitude = 0;
    const char *after = dp_read_digits(first, text->end, &magnitude);
    if (after == first || after - first > 18) return false;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    text->at = after;
    return true;
}

// Reads a whole word as a number, correct to an ulp or two. A decimal comma, as exporters write under some locales,
// is a point, and the spellings of NaN and infinity give NaN. False, and the text unmoved, for anything else.
bool dp_text_number(dp_text *text, double *value);

// For messages: the word at the text's start in quotes, or what stands in its place.
typedef struct dp_quotation {
    char text[48];
} dp_quotation;
dp_quotation dp_text_quote(dp_text text);
