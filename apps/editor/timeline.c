#include "timeline.h"

#include "canvas.h"
#include "live.h"
#include "notices.h"
#include "settings.h"
#include "steer.h"
#include "watch.h"
#include "widgets.h"
#include "window.h"

#include <math.h>

static const double ROOM_FOR_KEYS = 4; // seconds beyond the last key
enum { POLL_MS = 100 };

static struct {
    long frame;
    guint playing, settling; // the tick callback and the timer
    gint64 began;            // when frame 0 would have played
    guint generation;
    char *keys_shown;
    GtkRange *ruler;
    GtkDropDown *clips;
} timeline = {.frame = NO_FILM_FRAME};

static double fps(void) {
    return project_document()->options.fps;
}

static long playhead(void) {
    return timeline.frame != NO_FILM_FRAME ? timeline.frame : lround(project_playhead() * fps());
}

static bool plays_clip(const dp_options *options) {
    return live_scene()->clip_count && (options->clip || options->turntable == 0);
}

// How far the turntable has turned at the resting playhead. Where nothing else would move, a shot is a whole turn.
static double turn_at_playhead(const dp_document *document) {
    const dp_options *options = &document->options;
    bool still = !plays_clip(options) && !document->keyframe_count && !options->frames && options->turntable == 0;
    return (still ? 360 : options->turntable) * round(project_playhead() * fps()) / (double)MAX(live_film_frames(), 1);
}

dp_document *timeline_film(void) {
    dp_document *film = project_edit();
    dp_options *options = &film->options;
    if (!live_frame()) return film;
    if (plays_clip(options)) options->time = DP_AUTO;
    // A single key holds the camera still.
    if (film->keyframe_count == 1 && film->keyframes->time == 0 && !plays_clip(options) && !options->frames &&
        options->turntable == 0)
        options->frames = 1;
    double turn = turn_at_playhead(film);
    dp_camera camera;
    if (turn == 0 || film->keyframe_count || !steer_camera(&camera)) return film;
    camera = steer_turned(&camera, -turn);
    steer_look_through(film, &camera);
    return film;
}

long timeline_frame(void) {
    return timeline.frame;
}

static void halt(void) {
    if (timeline.playing) gtk_widget_remove_tick_callback(GTK_WIDGET(timeline.ruler), timeline.playing);
    g_clear_handle_id(&timeline.settling, g_source_remove);
    timeline.playing = 0;
    announce();
}

void timeline_abandon(void) {
    halt();
    timeline.frame = NO_FILM_FRAME;
}

void timeline_stop(void) {
    if (timeline.frame == NO_FILM_FRAME) return;
    timeline_abandon();
    const frame *shown = live_frame();
    if (!shown || shown->order.film_frame == NO_FILM_FRAME) return;
    dp_document *document = project_edit();
    document->options.time = shown->time;
    if (!document->options.camera || !plays_clip(&document->options) || document->options.turntable != 0)
        steer_look_through(document, &shown->camera);
    project_commit(document, "Move in time", CHANGE_GRADUAL | CHANGE_VIEW);
    project_set_playhead((double)shown->order.film_frame / fps());
}

static gboolean settle(G_GNUC_UNUSED gpointer data) {
    bool waiting = live_frame() && live_frame()->order.film_frame != timeline.frame && !live_has_failed();
    if (waiting || window_is_pressed()) return G_SOURCE_CONTINUE;
    timeline.settling = 0;
    timeline_stop();
    return G_SOURCE_REMOVE;
}

static long last_frame(void) {
    const dp_document *document = project_document();
    long last = (long)MAX(live_film_frames(), 2) - 1;
    if (!document->keyframe_count) return last;
    double last_key = document->keyframes[document->keyframe_count - 1].time;
    return MAX(last, lround(ceil(last_key + ROOM_FOR_KEYS) * fps()));
}

static void scrub_to(long frame_number) {
    if (!live_frame()) return;
    halt();
    timeline.frame = CLAMP(frame_number, 0, last_frame());
    timeline.settling = g_timeout_add(POLL_MS, settle, NULL);
}

// In real time: a slow model skips frames.
static gboolean play(G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED GdkFrameClock *clock, G_GNUC_UNUSED gpointer data) {
    double seconds = (double)(g_get_monotonic_time() - timeline.began) / G_USEC_PER_SEC;
    long frame_number = (long)(seconds * fps()) % (long)MAX(live_film_frames(), 1);
    if (frame_number != timeline.frame) timeline.frame = frame_number, announce();
    if (live_has_failed()) timeline_stop();
    return G_SOURCE_CONTINUE;
}

void timeline_toggle_play(void) {
    if (timeline.playing || !live_frame()) return timeline_stop();
    halt();
    timeline.frame = playhead() + 1 < (long)live_film_frames() ? playhead() : 0;
    timeline.began = g_get_monotonic_time() - (gint64)((double)timeline.frame / fps() * G_USEC_PER_SEC);
    timeline.playing = gtk_widget_add_tick_callback(GTK_WIDGET(timeline.ruler), play, NULL, NULL);
}

void timeline_nudge(int frames) {
    scrub_to(playhead() + frames);
}

void timeline_rewind(void) {
    scrub_to(0);
}

static long frame_of_key(size_t index) {
    return lround(project_document()->keyframes[index].time * fps());
}

// Of the first key that is not before the playhead.
static size_t key_index(void) {
    size_t index = 0;
    while (index < project_document()->keyframe_count && frame_of_key(index) < playhead()) index++;
    return index;
}

bool timeline_is_on_key(void) {
    return project_document() && key_index() < project_document()->keyframe_count &&
           frame_of_key(key_index()) == playhead();
}

// Puts a key, or with NULL none, in place of any at the playhead.
static void splice_key(dp_document *document, const dp_camera_key *key) {
    size_t index = key_index(), after = index + timeline_is_on_key(), rest = document->keyframe_count - after;
    dp_camera_key *keys = g_renew(dp_camera_key, document->keyframes, document->keyframe_count + 1);
    memmove(keys + index + (key != NULL), keys + after, rest * sizeof *keys);
    if (key) keys[index] = *key;
    document->keyframes = keys, document->keyframe_count = index + (key != NULL) + rest;
}

void timeline_set_key(void) {
    timeline_stop();
    dp_camera camera;
    if (!steer_camera(&camera)) return;
    const dp_document *before = project_document();
    bool parallel = camera.ortho_height > 0;
    if (before->keyframe_count > timeline_is_on_key() && !parallel && before->keyframes->ortho_height > 0)
        return notice("The other keys are in parallel projection, so this one must be too.");
    if (before->keyframe_count > timeline_is_on_key() && parallel && before->keyframes->fov > 0)
        return notice("The other keys are in perspective, so this one must be too.");
    dp_document *document = project_edit();
    steer_look_through(document, &camera); // a named camera would overrule the keys
    if (document->options.turntable != 0) camera = steer_turned(&camera, -turn_at_playhead(document));
    dp_camera_key key = dp_camera_key_at((double)playhead() / fps());
    memcpy(key.eye, camera.eye, sizeof key.eye), memcpy(key.target, camera.target, sizeof key.target);
    memcpy(key.up, camera.up, sizeof key.up);
    key.ortho_height = parallel && document->options.scale <= 0 ? camera.ortho_height : DP_AUTO;
    if (!parallel) key.fov = camera.fov;
    splice_key(document, &key);
    project_commit(document, "Set camera key", CHANGE_STEP);
    if (document->keyframe_count == 1) notice("Now move along the timeline, turn the model, and set another key.");
}

void timeline_remove_key(void) {
    timeline_stop();
    if (!timeline_is_on_key()) return;
    dp_document *document = project_edit();
    splice_key(document, NULL);
    project_commit(document, "Remove camera key", CHANGE_STEP);
}

void timeline_visit_key(int direction) {
    size_t index = direction > 0 ? key_index() + timeline_is_on_key() : key_index() - 1;
    if (index < project_document()->keyframe_count) scrub_to(frame_of_key(index));
}

static gboolean on_ruler(G_GNUC_UNUSED GtkRange *ruler, G_GNUC_UNUSED GtkScrollType how, double value) {
    scrub_to(lround(value));
    return TRUE;
}

// The last choice is the turntable.
static void on_clip(void) {
    if (is_refreshing() || !live_frame()) return;
    guint chosen = gtk_drop_down_get_selected(timeline.clips);
    timeline_stop(), canvas_focus(); // so that Space plays it
    bool turns = chosen >= live_scene()->clip_count;
    dp_document *document = project_edit();
    document->options.turntable = turns ? 360 : 0, document->options.time = turns ? DP_AUTO : 0;
    if (!settings_commit(document, "clip", turns ? "" : live_scene()->clips[chosen].name, CHANGE_STEP)) return;
    project_set_playhead(0);
}

static void show_clips(const dp_document *document, const dp_scene_info *scene) {
    if (timeline.generation != project_generation()) {
        g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
        for (size_t i = 0; i < scene->clip_count; i++) gtk_string_list_append(names, scene->clips[i].name);
        gtk_string_list_append(names, "Turntable");
        gtk_drop_down_set_model(timeline.clips, G_LIST_MODEL(names));
        timeline.generation = project_generation();
    }
    size_t chosen = plays_clip(&document->options) ? 0 : scene->clip_count;
    for (size_t i = 0; i < scene->clip_count; i++)
        if (g_strcmp0(scene->clips[i].name, document->options.clip) == 0) chosen = i;
    gtk_drop_down_set_selected(timeline.clips, chosen);
    gtk_widget_set_visible(GTK_WIDGET(timeline.clips), scene->clip_count > 0);
    gtk_widget_set_visible(window_part("motion"), scene->clip_count == 0);
    set_label(window_part("motion"), document->keyframe_count ? "Camera keys" : "Turntable");
}

static void show_keys(const dp_document *document) {
    GString *frames = g_string_new("");
    for (size_t i = 0; i < document->keyframe_count; i++) g_string_append_printf(frames, "%ld ", frame_of_key(i));
    if (!has_changed(&timeline.keys_shown, g_string_free(frames, FALSE))) return;
    gtk_scale_clear_marks(GTK_SCALE(timeline.ruler));
    for (size_t i = 0; i < document->keyframe_count; i++)
        gtk_scale_add_mark(GTK_SCALE(timeline.ruler), (double)frame_of_key(i), GTK_POS_BOTTOM, NULL);
}

static void refresh(G_GNUC_UNUSED void *data) {
    const dp_document *document = project_document();
    if (!document || !live_scene()) return;
    show_clips(document, live_scene());
    show_keys(document);
    if (gtk_adjustment_get_upper(gtk_range_get_adjustment(timeline.ruler)) != (double)last_frame())
        gtk_range_set_range(timeline.ruler, 0, (double)last_frame());
    gtk_range_set_value(timeline.ruler, (double)playhead());
    bool lone_key = document->keyframe_count == 1 && document->keyframes->time == 0 && !plays_clip(&document->options);
    g_autofree char *clock =
        g_strdup_printf("%.2f / %.2f s", (double)playhead() / fps(), lone_key ? 0 : (double)live_film_frames() / fps());
    set_label(window_part("clock"), clock);
    const char *icon = timeline.playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    GtkButton *button = GTK_BUTTON(window_part("play"));
    if (g_strcmp0(gtk_button_get_icon_name(button), icon) != 0) gtk_button_set_icon_name(button, icon);
}

// A long name, as FBX takes have, is cut short on the button and whole in the list.
static void show_clip_name(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item) {
    const char *name = gtk_string_object_get_string(gtk_list_item_get_item(item));
    gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_START,
                                               "max-width-chars", 18, "xalign", 0.0, NULL));
}

static void shorten_clip_names(void) {
    g_autoptr(GtkListItemFactory) shortened = gtk_signal_list_item_factory_new();
    g_signal_connect(shortened, "bind", G_CALLBACK(show_clip_name), NULL);
    gtk_drop_down_set_list_factory(timeline.clips, gtk_drop_down_get_factory(timeline.clips));
    gtk_drop_down_set_factory(timeline.clips, shortened);
}

void timeline_init(void) {
    timeline.ruler = GTK_RANGE(window_part("ruler")), timeline.clips = GTK_DROP_DOWN(window_part("clips"));
    shorten_clip_names();
    gtk_range_set_increments(timeline.ruler, 1, 12);
    g_signal_connect(timeline.ruler, "change-value", G_CALLBACK(on_ruler), NULL);
    g_signal_connect(timeline.clips, "notify::selected", G_CALLBACK(on_clip), NULL);
    watch(refresh, NULL);
}
