// The man page and the shells' completions, from the command's tables.
#pragma once

#include "cli.h"

#include <stdio.h>

// A flag of the command's own or an option of the library, as a user sees it.
typedef struct entry {
    char name[64];
    char letter;                // or 0
    const char *placeholder;    // NULL if it has no value
    const char *const *choices; // ends with NULL; or NULL
    bool automatic;             // "auto" is a value, though not among the choices
    bool list;                  // several choices, with commas
    bool path;
    const char *help;
    const flag *own; // one of these two
    const dp_option *option;
} entry;

// The command's own flags, then the options. False past the last. Start `*next` at 0. With no command, all of them.
bool next_entry(const command *chosen, size_t *next, entry *found);
bool takes_entry(const command *chosen, const entry *row);

void write_manual(FILE *file);
void write_bash(FILE *file);
void write_zsh(FILE *file);
void write_fish(FILE *file);
