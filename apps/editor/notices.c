#include "notices.h"

#include "canvas.h"
#include "watch.h"
#include "widgets.h"
#include "window.h"

enum { NOTICE_SECONDS = 5, POLL_MS = 80 };
static const double PATIENCE = 0.3; // seconds of work before its progress shows

static struct {
    bool failure;
    guint64 revision; // when the notice appeared
    guint expiry, polling;
    stage *awaited;
} notices;

bool notice_dismiss(void) {
    bool shown = gtk_widget_get_visible(window_part("notice"));
    gtk_widget_set_visible(window_part("notice"), FALSE);
    g_clear_handle_id(&notices.expiry, g_source_remove);
    notices.failure = false;
    return shown;
}

static void show(const char *text, const char *button, const char *action, bool grave) {
    notice_dismiss();
    g_autofree char *valid = g_utf8_make_valid(text, -1); // a file's name may be any bytes
    set_label(window_part("notice_text"), valid);
    g_object_set(window_part("notice_action"), "visible", button != NULL, "label", button ? button : "", "action-name",
                 action, NULL);
    gtk_widget_set_visible(window_part("notice_icon"), grave);
    gtk_widget_set_visible(window_part("notice"), TRUE);
    notices.revision = project_revision();
    announce();
}

static gboolean expire(G_GNUC_UNUSED gpointer data) {
    notices.expiry = 0;
    notice_dismiss();
    return G_SOURCE_REMOVE;
}

void notice_with(const char *text, const char *button, const char *action) {
    show(text, button, action, false);
    notices.expiry = g_timeout_add_seconds(NOTICE_SECONDS * (button ? 2 : 1), expire, NULL);
}

void notice(const char *text) {
    notice_with(text, NULL, NULL);
}

void notice_error(const char *text) {
    show(text, NULL, NULL, true);
}

void notice_failure(const char *text) {
    if (text) show(text, "Undo", "win.undo", true);
    if (!text && notices.failure) notice_dismiss();
    notices.failure = text != NULL;
}

static stage *watched(void) {
    return notices.awaited ? notices.awaited : stage_current();
}

static gboolean show_progress(G_GNUC_UNUSED gpointer data) {
    activity now;
    bool shown =
        watched() && stage_activity(watched(), &now) && now.seconds > PATIENCE && (notices.awaited || now.step[0]);
    gtk_widget_set_visible(window_part("progress"), shown);
    if (shown) {
        GtkProgressBar *bar = GTK_PROGRESS_BAR(window_part("progress_bar"));
        g_autofree char *title = g_utf8_make_valid(now.title, -1), *step = g_utf8_make_valid(now.step, -1);
        step[0] = g_ascii_toupper(step[0]);
        set_label(window_part("progress_title"), title), set_label(window_part("progress_step"), step);
        now.fraction > 0 ? gtk_progress_bar_set_fraction(bar, now.fraction) : gtk_progress_bar_pulse(bar);
    }
    if (!stage_pending()) notices.polling = 0;
    return stage_pending() > 0;
}

static void refresh(G_GNUC_UNUSED void *data) {
    if (notices.revision != project_revision() && !notices.failure && !notices.expiry &&
        gtk_widget_get_visible(window_part("notice")))
        notices.expiry = g_timeout_add_seconds(NOTICE_SECONDS, expire, NULL);
    // Over the middle of the page, not of the window.
    GtkWidget *sidebar = window_part("sidebar");
    int aside =
        gtk_widget_get_mapped(sidebar) ? gtk_widget_get_width(sidebar) - gtk_widget_get_width(window_part("rail")) : 0;
    gtk_widget_set_margin_end(window_part("notice"), MAX(aside, 0));
    gtk_widget_set_margin_end(window_part("progress"), MAX(aside, 0));
    if (stage_pending() && !notices.polling) notices.polling = g_timeout_add(POLL_MS, show_progress, NULL);
    if (!stage_pending()) gtk_widget_set_visible(window_part("progress"), FALSE);
}

void notices_wait_for(stage *busy) {
    notices.awaited = busy;
    gtk_widget_set_can_target(window_part("pages"), !busy);
    if (busy) notice_dismiss(), canvas_focus();
    announce();
}

stage *notices_awaited(void) {
    return notices.awaited;
}

bool notices_cancel(void) {
    bool busy = notices.awaited || gtk_widget_get_visible(window_part("progress"));
    if (busy && watched()) stage_cancel(watched());
    return busy;
}

void notices_init(void) {
    g_signal_connect(window_part("notice_close"), "clicked", G_CALLBACK(notice_dismiss), NULL);
    g_signal_connect(window_part("notice_action"), "clicked", G_CALLBACK(notice_dismiss), NULL);
    watch(refresh, NULL);
}

static void on_answer(GtkWindow *dialog, int response, void (*answered)(answer given)) {
    gtk_window_destroy(dialog);
    answered(response < 0 ? ANSWER_CANCEL : (answer)response);
}

void ask(const char *question, const char *detail, const char *const buttons[3], void (*answered)(answer given)) {
    GtkDialog *dialog =
        g_object_new(GTK_TYPE_MESSAGE_DIALOG, "transient-for", window_get(), "modal", TRUE, "message-type",
                     GTK_MESSAGE_QUESTION, "text", question, "secondary-text", detail, NULL);
    for (int i = 0; i < 3; i++) {
        GtkWidget *button = buttons[i] ? gtk_dialog_add_button(dialog, buttons[i], i) : NULL;
        if (button && i > 0) with_class(button, i == ANSWER_DESTROY ? "destructive-action" : "suggested-action");
    }
    gtk_dialog_set_default_response(dialog, ANSWER_ACCEPT);
    gtk_window_set_focus(GTK_WINDOW(dialog), gtk_dialog_get_widget_for_response(dialog, ANSWER_ACCEPT));
    g_signal_connect(dialog, "response", G_CALLBACK(on_answer), answered);
    gtk_window_present(GTK_WINDOW(dialog));
}
