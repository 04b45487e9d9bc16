// Unsaved work is kept in a draft, which the next start offers if this one never closes it.
#pragma once

#include <stdbool.h>

void recovery_init(void);

// Offers each abandoned draft, and calls `otherwise` unless one is opened.
void recovery_offer(void (*otherwise)(void));

// Whether the draft holds the latest change, or none is needed.
bool recovery_is_current(void);

// At the end: brings the draft up to date, or removes it.
void recovery_finish(bool keep);
