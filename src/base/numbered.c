#include "base/numbered.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = 20 }; // digits of the largest number

bool dp_numbered_parse(dp_numbered *numbered, const char *pattern) {
    if (strlen(pattern) + WIDEST >= PATH_MAX) return false;
    const char *at = basename(pattern);
    *numbered = (dp_numbered){.name = (size_t)(at - pattern)};
    char *end = mempcpy(numbered->text, pattern, numbered->name);
    int counters = 0;
    while (*at) {
        size_t digits = strspn(at + 1, "0123456789");
        if (*at != '%' || at[1 + digits] != 'd') {
            *end++ = *at;
            at += at[0] == '%' && at[1] == '%' ? 2 : 1;
            continue;
        }
        long width = digits ? strtol(at + 1, NULL, 10) : 0;
        if (width > WIDEST) return false;
        numbered->counter = (size_t)(end - numbered->text), numbered->width = (int)width,
        numbered->zeros = at[1] == '0';
        counters++, at += digits + 2;
    }
    return counters == 1;
}

void dp_numbered_path(const dp_numbered *numbered, size_t number, char path[PATH_MAX]) {
    char *end = mempcpy(path, numbered->text, numbered->counter);
    end += snprintf(end, WIDEST + 1, numbered->zeros ? "%0*zu" : "%*zu", numbered->width, number);
    const char *rest = numbered->text + numbered->counter;
    memcpy(end, rest, strlen(rest) + 1);
}

void dp_numbered_folder(const dp_numbered *numbered, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%.*s", numbered->name ? (int)numbered->name : 2, numbered->name ? numbered->text : "./");
}

bool dp_numbered_match(const dp_numbered *numbered, const char *name, size_t *number) {
    size_t before = numbered->counter - numbered->name, after = strlen(numbered->text + numbered->counter);
    size_t length = strlen(name);
    if (length <= before + after) return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s", (int)(length - before - after), name + before);
    *number = strtoul(path, NULL, 10);
    dp_numbered_path(numbered, *number, path);
    return !strcmp(path + numbered->name, name);
}
