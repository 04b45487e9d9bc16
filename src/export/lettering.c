// The font's file has a line for each character from the space on: 8 columns of numbers, the glyph's left and right
// sides, and then its points. A coordinate is a character counted from 'R', and " R" lifts the pen.
#include "export/lettering.h"

#include <iconv.h>
#include <string.h>

static const char font[] = {
#include "hershey_font.inc"
    0};

enum { EM = 30, BASELINE = 9 }; // capitals are 21 high

static const char *glyph_of(char character) {
    const char *line = font;
    for (char c = ' '; c < character; c++) line += strcspn(line, "\n") + 1;
    return line + 8;
}

// For the caller to free; NULL if memory runs out.
static char *to_ascii(const char *text) {
    size_t left = strlen(text), room = 4 * left;
    char *ascii = calloc(room + 1, 1), *in = (char *)text, *out = ascii;
    iconv_t converter = iconv_open("ASCII//TRANSLIT", "UTF-8");
    if ((intptr_t)converter == -1) return free(ascii), NULL;
    if (ascii) iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    return ascii;
}

static v2 point_of(const char *pair, v2 origin, float unit) {
    return v2_step(origin, (v2){(float)(pair[0] - 'R'), (float)(pair[1] - 'R' - BASELINE)}, unit);
}

void dp_letter(dp_paths *paths, const dp_caption *caption, float size) {
    char *text = to_ascii(caption->text);
    if (!text) {
        paths->failed = true;
        return;
    }
    float unit = size / EM, width = 0;
    for (const char *c = text; *c; c++) width += unit * (float)(glyph_of(*c)[1] - glyph_of(*c)[0]);
    float x = caption->x - width * (float)caption->align / 2;
    for (const char *c = text; *c; c++) {
        const char *glyph = glyph_of(*c), *end = glyph + strcspn(glyph, "\n");
        v2 origin = {x - unit * (float)(glyph[0] - 'R'), caption->y};
        for (const char *pair = glyph + 2; pair + 4 <= end; pair += 2)
            if (pair[0] != ' ' && pair[2] != ' ')
                dp_paths_add(paths, point_of(pair, origin, unit), point_of(pair + 2, origin, unit));
        x += unit * (float)(glyph[1] - glyph[0]);
    }
    free(text);
}
