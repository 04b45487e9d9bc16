#include "gestures.h"

#include "annotate.h"
#include "canvas.h"
#include "lights.h"
#include "live.h"
#include "panels.h"
#include "steer.h"
#include "timeline.h"
#include "watch.h"

#include <math.h>

static const double DEGREES_A_PIXEL = 0.4, ZOOM_A_NOTCH = 1.15;
static const double CLICK = 4, REACH = 10, USUAL_REGION = 60; // the screen's pixels

typedef enum deed { NOTHING, ORBITS, PANS, DRAWS, AIMS, MARKS_REGION } deed;

static struct {
    GtkWidget *canvas;
    deed deed;
    bool inside, moved, selects;
    double x, y, start_x, start_y; // in the widget
    int light;
    double pinch;
    gint64 magnifies_until; // a wheel that spins on past the whole page must not move the camera
    const char *cursor;
} pointer;

static void to_page(double x, double y, double *page_x, double *page_y) {
    placing at = canvas_placing();
    *page_x = (x - at.x) / at.zoom, *page_y = (y - at.y) / at.zoom;
}

static void choose_cursor(G_GNUC_UNUSED void *data) {
    double x, y, reach = REACH / canvas_placing().zoom;
    to_page(pointer.x, pointer.y, &x, &y);
    tool_role role = tool_current()->role;
    const char *name = pointer.deed == ORBITS || pointer.deed == AIMS         ? "grabbing"
                       : pointer.deed == PANS                                 ? "move"
                       : role == TOOL_LIGHTS && lights_find(x, y, reach) >= 0 ? "grab"
                       : role != TOOL_TURNS                                   ? "crosshair"
                       : pointer.inside && annotate_find(x, y, reach)         ? "pointer"
                                                                              : "grab";
    if (name != pointer.cursor) gtk_widget_set_cursor_from_name(pointer.canvas, pointer.cursor = name);
}

// Half of a stylus's range gives the pen's own width.
static void add_point(double x, double y, bool pressed, double pressure) {
    to_page(x, y, &x, &y);
    annotate_add(x, y, pressed ? 0.15 + 1.7 * CLAMP(pressure, 0, 1) : 1);
}

// With the points that came between two frames of the screen.
static void add_points(GdkEvent *event) {
    double x = 0, y = 0, pressure = 0;
    guint count = 0;
    bool pressed = gdk_event_get_device_tool(event) && gdk_event_get_axis(event, GDK_AXIS_PRESSURE, &pressure);
    g_autofree GdkTimeCoord *past =
        gdk_event_get_event_type(event) == GDK_MOTION_NOTIFY ? gdk_event_get_history(event, &count) : NULL;
    gdk_event_get_position(event, &x, &y);
    for (guint i = 0; past && i < count; i++)
        if (past[i].flags & GDK_AXIS_FLAG_X && past[i].flags & GDK_AXIS_FLAG_Y)
            add_point(past[i].axes[GDK_AXIS_X] - x + pointer.x, past[i].axes[GDK_AXIS_Y] - y + pointer.y, pressed,
                      past[i].flags & GDK_AXIS_FLAG_PRESSURE ? past[i].axes[GDK_AXIS_PRESSURE] : pressure);
    add_point(pointer.x, pointer.y, pressed, pressure);
}

static void begin(GtkGestureSingle *gesture, double x, double y) {
    GdkEvent *event = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture));
    canvas_focus();
    pointer.deed = NOTHING;
    if (!event || !live_frame()) return;
    timeline_stop();
    pointer.x = pointer.start_x = x, pointer.y = pointer.start_y = y, pointer.moved = false;
    guint button = gtk_gesture_single_get_current_button(gesture);
    GdkModifierType keys = gdk_event_get_modifier_state(event);
    GdkDeviceTool *stylus = gdk_event_get_device_tool(event);
    bool eraser = stylus && gdk_device_tool_get_tool_type(stylus) == GDK_DEVICE_TOOL_TYPE_ERASER;
    const tool *with = eraser ? tool_for(DP_ANNOTATION_ERASE) : tool_current();
    to_page(x, y, &x, &y);
    pointer.selects = button == GDK_BUTTON_PRIMARY && (with->role == TOOL_TURNS || keys & GDK_CONTROL_MASK);
    if (button == GDK_BUTTON_MIDDLE || keys & GDK_SHIFT_MASK) {
        pointer.deed = PANS;
    } else if (button == GDK_BUTTON_SECONDARY || pointer.selects) {
        pointer.deed = ORBITS;
    } else if (with->role == TOOL_LIGHTS) {
        pointer.light = lights_find(x, y, REACH / canvas_placing().zoom);
        pointer.deed = pointer.light < 0 ? MARKS_REGION : AIMS;
    } else {
        pointer.deed = DRAWS;
        annotate_begin(with, canvas_placing().zoom);
        add_points(event);
    }
    choose_cursor(NULL);
}

static void update(GtkEventController *gesture, double offset_x, double offset_y) {
    double x = pointer.start_x + offset_x, y = pointer.start_y + offset_y, zoom = canvas_placing().zoom;
    double dx = x - (pointer.moved ? pointer.x : pointer.start_x),
           dy = y - (pointer.moved ? pointer.y : pointer.start_y);
    GdkEvent *event = gtk_event_controller_get_current_event(gesture);
    pointer.x = x, pointer.y = y, pointer.moved |= hypot(offset_x, offset_y) >= CLICK;
    if (pointer.deed == DRAWS && event) add_points(event);
    if (!pointer.moved || (dx == 0 && dy == 0)) return;
    if (pointer.deed == ORBITS) steer_orbit(-dx * DEGREES_A_PIXEL, dy * DEGREES_A_PIXEL);
    if (pointer.deed == PANS && canvas_magnification() > 1) canvas_slide(dx, dy);
    if (pointer.deed == PANS && canvas_magnification() == 1) steer_pan(dx / zoom, dy / zoom);
    to_page(x, y, &x, &y);
    if (pointer.deed == AIMS) lights_aim(pointer.light, x, y);
    if (pointer.deed == MARKS_REGION) canvas_redraw();
}

static void end(G_GNUC_UNUSED GtkGesture *gesture, double offset_x, double offset_y) {
    double x, y, zoom = canvas_placing().zoom;
    to_page(pointer.start_x, pointer.start_y, &x, &y);
    if (pointer.deed == DRAWS) annotate_end();
    if (pointer.deed == ORBITS && pointer.selects && !pointer.moved && !object_panel_pick(x, y))
        annotate_select(annotate_find(x, y, REACH / zoom));
    if (pointer.deed == MARKS_REGION)
        lights_add_region(x, y, (pointer.moved ? hypot(offset_x, offset_y) : USUAL_REGION) / zoom);
    pointer.deed = NOTHING;
    announce();
}

bool gestures_cancel(void) {
    if (pointer.deed != DRAWS && pointer.deed != MARKS_REGION) return false;
    pointer.deed = NOTHING;
    annotate_cancel();
    return true;
}

static void click(G_GNUC_UNUSED GtkGesture *gesture, int presses, double x, double y) {
    to_page(x, y, &x, &y);
    if (presses == 2 && tool_current()->role == TOOL_TURNS) steer_center(x, y);
}

static void hover(G_GNUC_UNUSED GtkEventController *controller, double x, double y) {
    pointer.inside = true;
    if (pointer.deed != NOTHING) return;
    pointer.x = x, pointer.y = y;
    choose_cursor(NULL);
    if (tool_current()->radius > 0) canvas_redraw();
}

static void leave(void) {
    pointer.inside = false;
    canvas_redraw();
}

// At true scale, and under the magnifier, the camera stays as it is.
static void zoom(double factor, bool magnifies) {
    if (!project_document() || pointer.deed == DRAWS) return;
    gint64 now = g_get_monotonic_time();
    if (magnifies || canvas_magnification() > 1 || now < pointer.magnifies_until ||
        project_document()->options.scale > 0) {
        pointer.magnifies_until = now + G_USEC_PER_SEC / 2;
        return canvas_magnify(factor, pointer.x, pointer.y);
    }
    double x, y;
    to_page(pointer.x, pointer.y, &x, &y);
    steer_zoom(factor, x, y);
}

static gboolean scroll(GtkEventController *controller, G_GNUC_UNUSED double dx, double dy) {
    // A touchpad may count in pixels, where a wheel counts notches.
    zoom(pow(ZOOM_A_NOTCH, -CLAMP(dy, -2, 2)),
         gtk_event_controller_get_current_event_state(controller) & GDK_CONTROL_MASK);
    return TRUE;
}

static void begin_pinch(void) {
    gestures_cancel();
    pointer.pinch = 1;
}

static void pinch(G_GNUC_UNUSED GtkGesture *gesture, double scale) {
    if (scale > 0) zoom(scale / pointer.pinch, false), pointer.pinch = scale;
}

bool gestures_pointer(double *x, double *y) {
    to_page(pointer.x, pointer.y, x, y);
    return pointer.inside && pointer.deed != ORBITS && pointer.deed != PANS;
}

bool gestures_region(double *x, double *y) {
    to_page(pointer.start_x, pointer.start_y, x, y);
    return pointer.deed == MARKS_REGION;
}

static void *added(void *controller) {
    gtk_widget_add_controller(pointer.canvas, controller);
    return controller;
}

void gestures_attach(GtkWidget *canvas) {
    pointer.canvas = canvas;
    g_object_connect(added(g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL)), "signal::drag-begin", begin, NULL,
                     "signal::drag-update", update, NULL, "signal::drag-end", end, NULL, NULL);
    g_object_connect(added(gtk_gesture_click_new()), "signal::pressed", click, NULL, NULL);
    g_object_connect(added(gtk_event_controller_motion_new()), "signal::motion", hover, NULL, "signal::enter", hover,
                     NULL, "signal::leave", leave, NULL, NULL);
    g_object_connect(added(gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL)), "signal::scroll",
                     scroll, NULL, NULL);
    g_object_connect(added(gtk_gesture_zoom_new()), "signal::begin", begin_pinch, NULL, "signal::scale-changed", pinch,
                     NULL, NULL);
    watch(choose_cursor, NULL);
}
