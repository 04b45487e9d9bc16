// Light or dark: "system", "light" or "dark". The choice is remembered.
#pragma once

void theme_init(void);
void theme_choose(const char *name);
const char *theme_chosen(void);
