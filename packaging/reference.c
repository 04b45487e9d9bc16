// drypoint_reference man|bash|zsh|fish FILE
#include "reference.h"

#include <string.h>

static bool names_a_path(const char *placeholder) {
    static const char *const kinds[] = {"FILE", "OUT", "LIST", "FOLDER"};
    for (size_t i = 0; placeholder && i < sizeof kinds / sizeof *kinds; i++)
        if (strstr(placeholder, kinds[i])) return true;
    return false;
}

static entry entry_of_flag(const flag *own) {
    entry row = {
        .letter = own->letter, .placeholder = own->placeholder, .choices = own->choices, .help = own->help, .own = own};
    snprintf(row.name, sizeof row.name, "%s", own->name);
    return row;
}

// A switch is known by the form that changes its default.
static entry entry_of_option(const dp_option *option) {
    entry row = {.placeholder = option->placeholder, .help = option->help, .option = option};
    if (option->type != DP_OPTION_PER_CHOICE) row.choices = option->choices;
    row.automatic = option->automatic && row.choices;
    bool on = option->type == DP_OPTION_SWITCH && strcmp(option->default_value, "on") == 0;
    snprintf(row.name, sizeof row.name, "%s%s", on ? "no-" : "", option->name);
    return row;
}

bool takes_entry(const command *chosen, const entry *row) {
    return row->own ? takes_flag(chosen, row->own) : takes_option(chosen, row->option);
}

bool next_entry(const command *chosen, size_t *next, entry *found) {
    size_t flags = 0;
    while (flag_at(flags)) flags++;
    do {
        size_t index = (*next)++;
        if (index >= flags && !dp_option_at(index - flags)) return false;
        *found = index < flags ? entry_of_flag(flag_at(index)) : entry_of_option(dp_option_at(index - flags));
    } while (chosen && !takes_entry(chosen, found));
    found->path = names_a_path(found->placeholder);
    found->list = found->choices && strstr(found->placeholder, ",...");
    return true;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(FILE *file);
    } kinds[] = {{"man", write_manual}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t i = 0; argc == 3 && i < sizeof kinds / sizeof *kinds; i++) {
        if (strcmp(argv[1], kinds[i].name) != 0) continue;
        FILE *file = fopen(argv[2], "w");
        if (file) kinds[i].write(file);
        if (file && fclose(file) == 0) return STATUS_OK;
        perror(argv[2]);
        return STATUS_FAILED;
    }
    fputs("usage: drypoint_reference man|bash|zsh|fish FILE\n", stderr);
    return STATUS_WRONG_CALL;
}
