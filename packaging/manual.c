// The man page.
#include "reference.h"

#include <string.h>

// A bare - would be a hyphen, which no shell takes for the start of a flag.
static void put_text(FILE *file, const char *text) {
    if (*text == '.' || *text == '\'') fputs("\\&", file);
    for (; *text; text++) {
        if (*text == '\\' || *text == '-') fputc('\\', file);
        fputc(*text == '\\' ? 'e' : *text, file);
    }
}

static void put_line(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    put_text(file, text);
    fputs(after, file);
    fputc('\n', file);
}

// Says nothing of a flag that every command with a model takes.
static void put_takers(FILE *file, const entry *row) {
    bool common = true;
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) common &= takes_entry(each, row) || !(each->takes & TAKES_DRAWING);
    if (common) return;
    const char *before = "For ";
    for (size_t i = 0; (each = command_at(i)); i++)
        if (takes_entry(each, row)) fprintf(file, "%s\\fB%s\\fR", before, each->name), before = ", ";
    fputs(".\n", file);
}

static void put_entry(FILE *file, const entry *row) {
    fputs(".TP\n", file);
    if (row->letter) fprintf(file, "\\fB\\-%c\\fR, ", row->letter);
    fputs("\\fB\\-\\-", file);
    put_text(file, row->name);
    put_line(file, row->placeholder ? "\\fR \\fI" : "", row->placeholder ? row->placeholder : "", "\\fR");
    put_line(file, "", row->help, "");
    if (row->option && row->placeholder) {
        char values[1024];
        dp_option_describe(row->option, values, sizeof values);
        put_line(file, "Takes ", values, ".");
        put_line(file, "Default: ", row->option->default_value ? row->option->default_value : "none", ".");
    } else if (row->option && strcmp(row->name, row->option->name) != 0) {
        fputs("On unless this flag is given.\n", file);
    }
    put_takers(file, row);
}

void write_manual(FILE *file) {
    fputs(".TH DRYPOINT 1 \"\" \"drypoint " DRYPOINT_VERSION "\" \"User Commands\"\n"
          ".nh\n.ad l\n"
          ".SH NAME\ndrypoint \\- line drawings from 3D models\n"
          ".SH SYNOPSIS\n\\fBdrypoint\\fR \\fICOMMAND\\fR [\\fIMODEL\\fR...] [\\fIFLAGS\\fR]\n"
          ".SH DESCRIPTION\n"
          "drypoint turns 3D models and animations into line drawings that look inked by hand.\n"
          "It reads PLY, STL, OBJ, glTF, 3MF, FBX, DAE and more.\n"
          "A \\fB.drypoint\\fR document can stand wherever a model does.\n"
          ".SH COMMANDS\n",
          file);
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) {
        fprintf(file, ".TP\n\\fB%s\\fR", each->name);
        put_line(file, *each->usage ? " " : "", each->usage, "");
        put_line(file, "", each->summary, "");
    }
    fputs(".SH OPTIONS\n\\fBdrypoint\\fR \\fICOMMAND\\fR \\fB\\-\\-help\\fR lists those of one command.\n", file);
    const char *group = "";
    entry row;
    for (size_t next = 0; next_entry(NULL, &next, &row);) {
        if (row.option && strcmp(group, row.option->group) != 0) put_line(file, ".SS ", group = row.option->group, "");
        put_entry(file, &row);
    }
    fputs(".SH EXIT STATUS\n0 on success, 1 for bad input or a failure, and 2 for a wrong call.\n"
          ".SH EXAMPLES\n.EX\n",
          file);
    put_text(file, "drypoint draw bunny.ply -o bunny.svg\n"
                   "drypoint draw part.stl -o part.pdf --style technical --size a4\n"
                   "drypoint animate fox.glb -o walk.mp4 --clip Walk\n");
    fputs(".EE\n.SH SEE ALSO\nThe manual, in \\fIshare/doc/drypoint\\fR and in the source's \\fIdocs\\fR.\n", file);
}
