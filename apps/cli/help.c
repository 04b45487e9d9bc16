// Help, from the tables of commands, flags and options.
#include "cli.h"

#include <stdio.h>
#include <string.h>

enum { TEXT_COLUMN = 26, LINE_WIDTH = 100 };

static void print_entry(const char *term, const char *text) {
    int column = printf("  %s", term);
    if (column + 2 > TEXT_COLUMN) column = LINE_WIDTH;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < TEXT_COLUMN ? TEXT_COLUMN - column : 1, "", length, text);
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

static void print_flag(const flag *row) {
    char term[80], letter[8] = "";
    if (row->letter) snprintf(letter, sizeof letter, "-%c, ", row->letter);
    snprintf(term, sizeof term, "%s--%s %s", letter, row->name, row->placeholder ? row->placeholder : "");
    print_entry(term, row->help);
}

static void print_option(const dp_option *option) {
    char term[80], values[1024], text[2048];
    if (option->type == DP_OPTION_SWITCH) {
        bool on = strcmp(option->default_value, "on") == 0;
        snprintf(term, sizeof term, "--%s%s", on ? "no-" : "", option->name);
        snprintf(text, sizeof text, "%s%s", option->help, on ? " On unless this flag is given." : "");
    } else {
        dp_option_describe(option, values, sizeof values);
        snprintf(term, sizeof term, "--%s %s", option->name, option->placeholder);
        snprintf(text, sizeof text, "%s Takes %s. Default: %s.", option->help, values,
                 option->default_value ? option->default_value : "none");
    }
    print_entry(term, text);
}

static void print_options(const command *chosen) {
    const char *group = "";
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (!takes_option(chosen, option)) continue;
        if (strcmp(group, option->group) != 0) printf("\n%s:\n", group = option->group);
        print_option(option);
    }
}

void print_help(const command *chosen) {
    printf("Usage: drypoint %s %s%s[FLAGS]\n%s\n\n", chosen->name, chosen->usage, *chosen->usage ? " " : "",
           chosen->summary);
    const flag *row;
    for (size_t i = 0; (row = flag_at(i)); i++)
        if (takes_flag(chosen, row)) print_flag(row);
    print_options(chosen);
}

void print_overview(void) {
    puts("Usage: drypoint COMMAND MODEL... [FLAGS]\nLine drawings from 3D models.\n\nCommands:");
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) {
        char term[80];
        snprintf(term, sizeof term, "%s %s", each->name, each->usage);
        print_entry(term, each->summary);
    }
    puts("\nExamples:\n"
         "  drypoint draw bunny.ply -o bunny.svg\n"
         "  drypoint draw head.obj -o head.png --view 20,10 --detail 0.7 --lines contour,pel\n"
         "  drypoint draw part.stl -o part.svg --style technical --hidden dashed --view iso --ortho --size a4\n"
         "  drypoint animate fox.glb -o walk.mp4 --clip Walk --loop --frames 96\n"
         "  drypoint batch models -o sketches --views ring:8 --size 512x512 --maps depth,mask\n"
         "\nThese flags shape a drawing. For a command's own, see drypoint COMMAND --help.");
    print_options(&(command){.takes = TAKES_MODEL | TAKES_DRAWING});
    puts("\nThe exit status is 0 on success, 1 for bad input or a failure, and 2 for a wrong call.");
}
