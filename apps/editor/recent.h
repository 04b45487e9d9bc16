// The files that were opened lately, in the desktop's own list.
#pragma once

void recent_init(void);
void recent_add(const char *path);
