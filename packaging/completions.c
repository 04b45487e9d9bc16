// Completions for bash, zsh and fish.
#include "reference.h"

#include <string.h>

static void put_choices(FILE *file, const entry *row) {
    if (row->automatic) fputs("auto ", file);
    for (size_t i = 0; row->choices && row->choices[i]; i++) fprintf(file, "%s%s", i ? " " : "", row->choices[i]);
}

// The first clause of a help text, for use between single quotes. `special` characters get a backslash.
static void put_summary(FILE *file, const char *text, const char *special) {
    for (; *text && !(strchr(".;:", *text) && (text[1] == ' ' || !text[1])); text++) {
        if (strchr(special, *text)) fputc('\\', file);
        if (*text == '\'')
            fputs("'\\''", file);
        else
            fputc(*text, file);
    }
}

static void put_bash_command(FILE *file, const command *chosen) {
    fprintf(file, "    %s)\n        flags='", chosen->name);
    entry row;
    for (size_t next = 0; next_entry(chosen, &next, &row);) fprintf(file, "--%s ", row.name);
    fputs("'\n        case $flag in\n", file);
    for (size_t next = 0; next_entry(chosen, &next, &row);) {
        if (!row.placeholder) continue;
        fprintf(file, "        --%s", row.name);
        if (row.letter) fprintf(file, "|-%c", row.letter);
        fputs(") flags= values='", file);
        put_choices(file, &row);
        fprintf(file, "'%s%s ;;\n", row.path ? "" : " files=", row.list ? " list=1" : "");
    }
    fputs("        esac ;;\n", file);
}

void write_bash(FILE *file) {
    fputs("_drypoint() {\n"
          "    local word=$2 flag=$3 flags= values= files=1 list= before= commands='",
          file);
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) fprintf(file, "%s ", each->name);
    fputs("'\n"
          "    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD-2]} # bash splits --flag=value in three\n"
          "    if ((COMP_CWORD == 1)); then values=\"$commands --help --version\" files=\n"
          "    else case ${COMP_WORDS[1]} in\n"
          "    help) values=$commands files= ;;\n",
          file);
    for (size_t i = 0; (each = command_at(i)); i++) put_bash_command(file, each);
    fputs("    esac; fi\n"
          "    [[ $flags && $word == -* ]] && values=$flags files=\n"
          "    [[ $list && $word == *,* ]] && before=${word%,*}, word=${word##*,}\n"
          "    mapfile -t COMPREPLY < <(compgen -P \"$before\" -W \"$values\" -- \"$word\")\n"
          "    [[ $files ]] && compopt -o default 2>/dev/null # file names, if no value matches\n"
          "    return 0\n"
          "}\n"
          "complete -F _drypoint drypoint\n",
          file);
}

static void put_zsh_values(FILE *file, const entry *row) {
    if (!row->choices) {
        fputs(row->path ? "_files" : " ", file);
        return;
    }
    fputs(row->list ? "_values -s , value " : "{compadd ", file);
    put_choices(file, row);
    if (!row->list) fputs(row->path ? " || _files}" : "}", file);
}

static void put_zsh_flag(FILE *file, const entry *row, const char *dashes, const char *name, const char *joint) {
    fprintf(file, " \\\n        '*%s%s%s[", dashes, name, row->placeholder ? joint : "");
    put_summary(file, row->help, "[]\\");
    fputs(row->placeholder ? "]:value:" : "]", file);
    if (row->placeholder) put_zsh_values(file, row);
    fputc('\'', file);
}

void write_zsh(FILE *file) {
    fputs("#compdef drypoint\n\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n    local -a commands=(\n", file);
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) {
        fprintf(file, "        '%s:", each->name);
        put_summary(file, each->summary, "");
        fputs("'\n", file);
    }
    fputs("    )\n    _describe command commands\n    return\nfi\n\nshift words\n((CURRENT--))\ncase $words[1] in\n",
          file);
    for (size_t i = 0; (each = command_at(i)); i++) {
        fprintf(file, "%s)\n    _arguments '*:model:_files'", each->name);
        entry row;
        for (size_t next = 0; next_entry(each, &next, &row);) {
            put_zsh_flag(file, &row, "--", row.name, "=");
            if (row.letter) put_zsh_flag(file, &row, "-", (char[]){row.letter, '\0'}, "+");
        }
        fputs(" ;;\n", file);
    }
    fputs("esac\n", file);
}

static void put_fish_flag(FILE *file, const entry *row) {
    fputs("complete -c drypoint -n '__fish_seen_subcommand_from", file);
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++)
        if (takes_entry(each, row)) fprintf(file, " %s", each->name);
    fprintf(file, "' -l %s", row->name);
    if (row->letter) fprintf(file, " -s %c", row->letter);
    if (row->placeholder) fputs(row->path ? " -r" : " -x", file);
    if (row->choices) {
        fputs(row->list ? " -a '(__fish_append , " : " -a '", file);
        put_choices(file, row);
        fputs(row->list ? ")'" : "'", file);
    }
    fputs(" -d '", file);
    put_summary(file, row->help, "\\");
    fputs("'\n", file);
}

void write_fish(FILE *file) {
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) {
        fprintf(file, "complete -c drypoint -n __fish_use_subcommand -f -a %s -d '", each->name);
        put_summary(file, each->summary, "\\");
        fputs("'\n", file);
    }
    entry row;
    for (size_t next = 0; next_entry(NULL, &next, &row);) put_fish_flag(file, &row);
}
