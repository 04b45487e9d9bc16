// Everything that a key, a menu or a button can ask for: the window's actions, under "win.".
#pragma once

#include <stdbool.h>

void commands_init(void);

// Whether any waits for a stroke to reach the document.
bool commands_are_waiting(void);
