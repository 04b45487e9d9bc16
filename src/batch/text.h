// Users' names as text: in messages between processes, in JSON and in URLs. Whatever allocates gives NULL or false if
// memory runs out.
#pragma once

#include "base/array.h"
#include "style/json.h"

#include <stdio.h>

// Strings from malloc. Zero it to start.
typedef DP_ARRAY(char *) dp_words;

bool dp_words_add(dp_words *words, const char *word);
void dp_words_free(dp_words *words);

// A line of ASCII, without its end, that holds any bytes: the words, percent-encoded, with a space between each two.
char *dp_words_join(const char *const *words, size_t count);
bool dp_words_split(dp_words *words, const char *line);

// Percent-encodes all but letters, digits, slashes and -._~
void dp_put_url(FILE *file, const char *text);

// Valid UTF-8 without control characters. Each other byte becomes U+FFFD and two hex digits, so no two texts merge.
char *dp_printable(const char *text);
json_t *dp_json_printable(const char *text);

__attribute__((format(printf, 1, 2))) char *dp_text_from(const char *format, ...);
