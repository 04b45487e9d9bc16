// The keys, and the window that lists them.
#pragma once

void shortcuts_init(void);
void shortcuts_show(void);
