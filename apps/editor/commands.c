#include "commands.h"

#include "annotate.h"
#include "canvas.h"
#include "export.h"
#include "files.h"
#include "gestures.h"
#include "lights.h"
#include "live.h"
#include "notices.h"
#include "settings.h"
#include "shortcuts.h"
#include "steer.h"
#include "theme.h"
#include "timeline.h"
#include "watch.h"
#include "window.h"

#include <math.h>

static const double TURN = 15, ZOOM = 1.25; // degrees and the factor, for one press of a key

static bool always(void) {
    return true;
}

static bool is_open(void) {
    return project_document() != NULL;
}

static bool can_undo(void) {
    return is_open() && (project_step_name(-1) || stage_is_editing() || annotate_wet_ink()->len);
}

static bool can_redo(void) {
    return project_step_name(1) || commands_are_waiting();
}

static bool has_selection(void) {
    return annotate_selected() != 0;
}

static void step(int direction) {
    if (gestures_cancel()) return;
    timeline_abandon();
    project_step(direction);
}

static void undo(void) {
    step(-1);
}

static void redo(void) {
    step(1);
}

static void escape(void) {
    if (notices_cancel() || gestures_cancel() || notice_dismiss()) return;
    has_selection() ? annotate_select(0) : tool_choose("turn");
    canvas_focus();
}

static void turn(int direction) {
    steer_orbit(direction * TURN, 0);
}

static void tilt(int direction) {
    steer_orbit(0, direction * TURN);
}

static void zoom(int direction) {
    const dp_options *page = &project_document()->options;
    steer_zoom(pow(ZOOM, direction), page->width / 2.0, page->height / 2.0);
}

// 0 shows the whole page.
static void magnify(int direction) {
    canvas_magnify(direction ? pow(ZOOM, 2 * direction) : 0, NAN, NAN);
}

static void resize_brush(int direction) {
    tool_resize(pow(ZOOM, direction));
}

static void choose_view(const char *name) {
    steer_named("view", name);
}

static void choose_camera(const char *name) {
    steer_named("camera", name);
}

static bool is_parallel(void) {
    return live_frame() && live_frame()->camera.ortho_height > 0;
}

static bool is_shaded(void) {
    return is_open() && project_document()->options.underlay != DP_UNDERLAY_NONE;
}

static void toggle_shaded(void) {
    settings_set("underlay", is_shaded() ? "none" : "shading", CHANGE_STEP);
}

static bool is_coherent(void) {
    return is_open() && project_document()->options.coherence == DP_COHERENCE_ON;
}

static void toggle_coherence(void) {
    settings_set("coherence", is_coherent() ? "off" : "on", CHANGE_STEP);
}

static bool has_sidebar(void) {
    return gtk_widget_get_visible(window_part("sidebar"));
}

static void toggle_sidebar(void) {
    gtk_widget_set_visible(window_part("sidebar"), !has_sidebar());
}

static const char *tool_name(void) {
    return tool_current()->name;
}

static void take_tool(const char *name) {
    gestures_cancel(), tool_choose(name);
    if (tool_current()->role != TOOL_TURNS) annotate_select(0);
}

static void quit(void) {
    files_leave_then(window_quit);
}

typedef struct command {
    const char *name;
    bool (*enabled)(void);
    // One of these four does it.
    void (*run)(void), (*run_by)(int number), (*run_with)(const char *text), (*run_on)(const char *path);
    // For a switch, or one of several choices.
    bool (*is_on)(void);
    const char *(*chosen)(void);
    bool settles; // it first waits for strokes on their way, and takes what is being typed
    bool urgent;  // it works during an export too
} command;

static const command COMMANDS[] = {
    {"open", always, .run = files_open_dialog, .settles = true},
    {"open-recent", always, .run_on = files_open, .settles = true},
    {"open-style", is_open, .run = files_open_style},
    {"save", is_open, .run = files_save, .settles = true},
    {"save-as", is_open, .run = files_save_as, .settles = true},
    {"export", is_open, .run = export_show, .settles = true},
    {"export-file", is_open, .run = export_choose_file, .settles = true},
    {"copy-command", is_open, .run = export_copy_command, .settles = true},
    {"quit", always, .run = quit, .settles = true, .urgent = true},
    {"undo", can_undo, .run = undo, .settles = true},
    {"redo", can_redo, .run = redo, .settles = true},
    {"escape", always, .run = escape, .urgent = true},
    {"tool", is_open, .run_with = take_tool, .chosen = tool_name},
    {"brush", is_open, .run_by = resize_brush},
    {"delete", has_selection, .run = annotate_delete},
    {"visit", has_selection, .run = annotate_visit},
    {"add-light", is_open, .run = lights_add},
    {"photic", is_open, .run = lights_draw_their_lines},
    {"turn", is_open, .run_by = turn},
    {"tilt", is_open, .run_by = tilt},
    {"zoom", is_open, .run_by = zoom},
    {"magnify", is_open, .run_by = magnify},
    {"fit", is_open, .run = steer_fit},
    {"view", is_open, .run_with = choose_view},
    {"camera", is_open, .run_with = choose_camera},
    {"up", is_open, .run_with = steer_up},
    {"parallel", is_open, .run = steer_toggle_parallel, .is_on = is_parallel},
    {"shaded", is_open, .run = toggle_shaded, .is_on = is_shaded},
    {"play", is_open, .run = timeline_toggle_play},
    {"rewind", is_open, .run = timeline_rewind},
    {"nudge", is_open, .run_by = timeline_nudge},
    {"set-key", is_open, .run = timeline_set_key},
    {"remove-key", timeline_is_on_key, .run = timeline_remove_key},
    {"visit-key", is_open, .run_by = timeline_visit_key},
    {"coherence", is_open, .run = toggle_coherence, .is_on = is_coherent},
    {"sidebar", is_open, .run = toggle_sidebar, .is_on = has_sidebar},
    {"theme", always, .run_with = theme_choose, .chosen = theme_chosen},
    {"shortcuts", always, .run = shortcuts_show},
    {"about", always, .run = window_about},
};

typedef struct call {
    const command *command;
    GVariant *parameter;
} call;

static GSimpleAction *actions[G_N_ELEMENTS(COMMANDS)];
static GQueue waiting;

static void run(const command *row, GVariant *parameter) {
    if (!row->enabled() || (notices_awaited() && !row->urgent)) return;
    if (row->run) row->run();
    if (row->run_by) row->run_by(g_variant_get_int32(parameter));
    if (row->run_with) row->run_with(g_variant_get_string(parameter, NULL));
    if (row->run_on) row->run_on(g_variant_get_bytestring(parameter));
    announce();
}

static gboolean run_waiting(G_GNUC_UNUSED gpointer data) {
    while (!stage_is_editing() && waiting.length) {
        g_autofree call *next = g_queue_pop_head(&waiting);
        g_autoptr(GVariant) parameter = next->parameter;
        run(next->command, parameter);
    }
    return waiting.length > 0;
}

static void activate(G_GNUC_UNUSED GSimpleAction *action, GVariant *parameter, gpointer data) {
    const command *row = data;
    GtkWidget *focus = gtk_window_get_focus(window_get());
    if (row->settles && GTK_IS_EDITABLE(focus)) canvas_focus();
    if (!row->settles || (!stage_is_editing() && !waiting.length)) return run(row, parameter);
    if (!waiting.length) g_timeout_add(5, run_waiting, NULL);
    g_queue_push_tail(&waiting, g_memdup2(&(call){row, parameter ? g_variant_ref(parameter) : NULL}, sizeof(call)));
}

bool commands_are_waiting(void) {
    return waiting.length > 0;
}

static GVariant *state_of(const command *row) {
    return row->is_on ? g_variant_new_boolean(row->is_on()) : row->chosen ? g_variant_new_string(row->chosen()) : NULL;
}

static void refresh(G_GNUC_UNUSED void *data) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        GVariant *state = state_of(COMMANDS + i);
        g_simple_action_set_enabled(actions[i], COMMANDS[i].enabled());
        if (state) g_simple_action_set_state(actions[i], state);
    }
}

void commands_init(void) {
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        const command *row = COMMANDS + i;
        const GVariantType *type = row->run_by     ? G_VARIANT_TYPE_INT32
                                   : row->run_with ? G_VARIANT_TYPE_STRING
                                   : row->run_on   ? G_VARIANT_TYPE_BYTESTRING
                                                   : NULL;
        GVariant *state = state_of(row);
        actions[i] =
            state ? g_simple_action_new_stateful(row->name, type, state) : g_simple_action_new(row->name, type);
        g_signal_connect(actions[i], "activate", G_CALLBACK(activate), (void *)row);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(actions[i]));
    }
    gtk_widget_insert_action_group(GTK_WIDGET(window_get()), "win", G_ACTION_GROUP(group));
    watch(refresh, NULL);
}
