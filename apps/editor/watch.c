#include "watch.h"

#include <glib.h>

typedef struct watcher {
    void (*refresh)(void *data);
    void *data;
} watcher;

static GArray *watchers;
static bool announced, refreshing;

void watch(void (*refresh)(void *data), void *data) {
    if (!watchers) watchers = g_array_new(FALSE, FALSE, sizeof(watcher));
    g_array_append_vals(watchers, &(watcher){refresh, data}, 1);
    announce();
}

static gboolean refresh_all(G_GNUC_UNUSED gpointer data) {
    announced = false, refreshing = true;
    for (guint i = 0; i < watchers->len; i++) {
        watcher each = g_array_index(watchers, watcher, i);
        each.refresh(each.data);
    }
    refreshing = false;
    return G_SOURCE_REMOVE;
}

void announce(void) {
    if (!announced) g_idle_add_full(G_PRIORITY_HIGH_IDLE, refresh_all, NULL, NULL);
    announced = true;
}

bool is_announced(void) {
    return announced;
}

bool is_refreshing(void) {
    return refreshing;
}
