#include "batch/text.h"

#include <stdarg.h>
#include <string.h>

#define REPLACEMENT "\xef\xbf\xbd"

bool dp_words_add(dp_words *words, const char *word) {
    if (!dp_array_reserve(words, words->count + 1) || !(words->items[words->count] = strdup(word))) return false;
    return ++words->count;
}

void dp_words_free(dp_words *words) {
    for (size_t i = 0; i < words->count; i++) free(words->items[i]);
    dp_array_free(words);
}

void dp_put_url(FILE *file, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if ((*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z') || (*c >= '0' && *c <= '9') || strchr("/-._~", *c))
            putc(*c, file);
        else
            fprintf(file, "%%%02X", *c);
}

// Ends a stream from open_memstream.
static char *text_of(FILE *file, char **text) {
    bool whole = !ferror(file);
    return fclose(file) == 0 && whole ? *text : (free(*text), NULL);
}

char *dp_words_join(const char *const *words, size_t count) {
    char *line = NULL;
    size_t size;
    FILE *file = open_memstream(&line, &size);
    if (!file) return NULL;
    for (size_t i = 0; i < count; i++) fputs(i ? " " : "", file), dp_put_url(file, words[i]);
    return text_of(file, &line);
}

static void decode(char *word) {
    for (const char *in = word; (*word = *in); word++, in++)
        if (*in == '%' && in[1] && in[2]) *word = (char)strtol((char[]){in[1], in[2], 0}, NULL, 16), in += 2;
}

bool dp_words_split(dp_words *words, const char *line) {
    char *copy = strndup(line, strcspn(line, "\n"));
    bool ok = copy;
    for (char *rest = copy, *word; ok && (word = strsep(&rest, " "));) decode(word), ok = dp_words_add(words, word);
    free(copy);
    return ok;
}

// Of the printable character that the text starts with; 0 if there is none.
static size_t character_length(const char *text) {
    unsigned char first = (unsigned char)*text;
    if (first < 0x80) return first >= ' ' && first != 0x7f;
    size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    json_t *valid = strnlen(text, length) == length ? json_stringn(text, length) : NULL;
    if (!valid || !strncmp(text, REPLACEMENT, 3)) length = 0;
    json_decref(valid);
    return length;
}

char *dp_printable(const char *text) {
    char *clean = malloc(5 * strlen(text) + 1), *end = clean;
    if (!clean) return NULL;
    for (size_t length; *text; text += length ? length : 1) {
        length = character_length(text);
        end = length ? mempcpy(end, text, length) : end + sprintf(end, REPLACEMENT "%02X", (unsigned char)*text);
    }
    *end = '\0';
    char *fitted = realloc(clean, (size_t)(end - clean) + 1);
    return fitted ? fitted : clean;
}

json_t *dp_json_printable(const char *text) {
    char *clean = dp_printable(text);
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

char *dp_text_from(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}
