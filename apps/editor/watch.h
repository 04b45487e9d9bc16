// A process has one window, so each part of the editor keeps its own state in its own file. Parts change that state and
// announce it; every watcher then brings its widgets into line, once, before the next frame is shown.
#pragma once

#include <stdbool.h>

void watch(void (*refresh)(void *data), void *data);
void announce(void);

// Whether an announcement has yet to be heard.
bool is_announced(void);

// A widget's signal then comes from a watcher, and not from the user.
bool is_refreshing(void);
