#include "canvas.h"

#include "live.h"
#include "overlays.h"
#include "watch.h"

#include <math.h>

enum { MARGIN = 18, CHECK = 10 };
static const double MOST_MAGNIFICATION = 16;

G_DECLARE_FINAL_TYPE(DpCanvas, dp_canvas, DP, CANVAS, GtkWidget)
struct _DpCanvas { // NOLINT(bugprone-reserved-identifier): GObject's name for it
    GtkWidget parent;
};
G_DEFINE_TYPE(DpCanvas, dp_canvas, GTK_TYPE_WIDGET) // NOLINT(performance-no-int-to-ptr): within GLib's macro

static struct {
    GtkWidget *widget;
    double magnification, x, y; // the page's middle, from the widget's
    guint generation;
} canvas = {.magnification = 1};

// The page's corner lies on a whole pixel, so that its picture is not resampled.
placing canvas_placing(void) {
    if (!project_document()) return (placing){1, 0, 0};
    const dp_options *page = &project_document()->options;
    double width = gtk_widget_get_width(canvas.widget), height = gtk_widget_get_height(canvas.widget);
    double zoom = canvas.magnification * fmin(fmax(width - 2 * MARGIN, MARGIN) / page->width,
                                              fmax(height - 2 * MARGIN, MARGIN) / page->height);
    double spare_x = fmax(page->width * zoom - width + 2 * MARGIN, 0) / 2,
           spare_y = fmax(page->height * zoom - height + 2 * MARGIN, 0) / 2;
    canvas.x = CLAMP(canvas.x, -spare_x, spare_x), canvas.y = CLAMP(canvas.y, -spare_y, spare_y);
    return (placing){zoom, round(canvas.x + (width - page->width * zoom) / 2),
                     round(canvas.y + (height - page->height * zoom) / 2)};
}

// The part of the page that lies in the widget.
static GdkRectangle page_area(placing at) {
    const dp_options *page = &project_document()->options;
    GdkRectangle area = {(int)at.x, (int)at.y, (int)fmax(round(page->width * at.zoom), 1),
                         (int)fmax(round(page->height * at.zoom), 1)};
    GdkRectangle widget = {0, 0, gtk_widget_get_width(canvas.widget), gtk_widget_get_height(canvas.widget)};
    gdk_rectangle_intersect(&area, &widget, &area);
    return area;
}

window_on_page canvas_window(void) {
    if (!project_document()) return (window_on_page){0};
    placing at = canvas_placing();
    GdkRectangle area = page_area(at);
    int scale = gtk_widget_get_scale_factor(canvas.widget);
    return (window_on_page){at.zoom * scale, ((int)at.x - area.x) * scale, ((int)at.y - area.y) * scale,
                            area.width * scale, area.height * scale};
}

double canvas_magnification(void) {
    return canvas.magnification;
}

void canvas_magnify(double factor, double x, double y) {
    factor = CLAMP(canvas.magnification * factor, 1, MOST_MAGNIFICATION) / canvas.magnification;
    x = isnan(x) ? 0 : x - gtk_widget_get_width(canvas.widget) / 2.0;
    y = isnan(y) ? 0 : y - gtk_widget_get_height(canvas.widget) / 2.0;
    canvas.magnification = canvas.magnification * factor < 1.001 ? 1 : canvas.magnification * factor;
    canvas_slide((canvas.x - x) * (factor - 1), (canvas.y - y) * (factor - 1));
}

void canvas_slide(double x, double y) {
    canvas.x += x, canvas.y += y;
    announce();
}

static void show_paper(GtkSnapshot *snapshot, GdkRectangle area) {
    graphene_rect_t paper = GRAPHENE_RECT_INIT(area.x, area.y, area.width, area.height);
    // Rings stand in for a blurred shadow, which a software renderer would blur again for every frame.
    static const GdkRGBA SHADE = {0, 0, 0, 0.055f};
    for (int ring = 1; ring <= 3; ring++) {
        GskRoundedRect outline;
        gsk_rounded_rect_init_from_rect(&outline, &paper, 0);
        graphene_rect_inset(&outline.bounds, (float)-ring, (float)-ring);
        outline.bounds.size.height += (float)ring / 1.5f;
        float side = (float)ring, widths[4] = {side, side, side + (float)ring / 1.5f, side};
        gtk_snapshot_append_border(snapshot, &outline, widths, (GdkRGBA[]){SHADE, SHADE, SHADE, SHADE});
    }
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){1, 1, 1, 1}, &paper);
    if (!project_document()->options.output.transparent) return;
    gtk_snapshot_push_repeat(snapshot, &paper, &GRAPHENE_RECT_INIT(0, 0, 2 * CHECK, 2 * CHECK));
    for (int i = 0; i < 2; i++)
        gtk_snapshot_append_color(snapshot, &(GdkRGBA){0.92f, 0.92f, 0.92f, 1},
                                  &GRAPHENE_RECT_INIT(i * CHECK, i * CHECK, CHECK, CHECK));
    gtk_snapshot_pop(snapshot);
}

// Until the next frame comes, the last one is stretched to where its part of the page now lies.
static void show_frame(GtkSnapshot *snapshot, const frame *shown, placing at) {
    const window_on_page *part = &shown->order.shown;
    double stretch = at.zoom / part->zoom;
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(at.x - part->x * stretch, at.y - part->y * stretch,
                                                part->width * stretch, part->height * stretch);
    if (live_has_failed()) gtk_snapshot_push_opacity(snapshot, 0.25);
    gtk_snapshot_append_texture(snapshot, shown->texture, &bounds);
    if (live_has_failed()) gtk_snapshot_pop(snapshot);
}

static void snapshot_canvas(GtkWidget *widget, GtkSnapshot *snapshot) {
    if (!project_document()) return;
    const dp_options *page = &project_document()->options;
    const frame *shown = live_frame();
    placing at = canvas_placing();
    show_paper(snapshot, page_area(at));
    if (!shown || shown->page_width != page->width || shown->page_height != page->height) return;
    show_frame(snapshot, shown, at);
    if (!overlays_wanted()) return;
    cairo_t *cairo = gtk_snapshot_append_cairo(
        snapshot, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
    cairo_translate(cairo, at.x, at.y);
    cairo_scale(cairo, at.zoom, at.zoom);
    overlays_draw(cairo, shown, 1 / at.zoom);
    cairo_destroy(cairo);
}

static void allocate_canvas(G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED int width, G_GNUC_UNUSED int height,
                            G_GNUC_UNUSED int baseline) {
    announce();
}

static void dp_canvas_class_init(DpCanvasClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot_canvas, widget_class->size_allocate = allocate_canvas;
    gtk_widget_class_set_css_name(widget_class, "canvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void dp_canvas_init(DpCanvas *self) {
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(announce), NULL);
}

static void refresh(G_GNUC_UNUSED void *data) {
    if (canvas.generation != project_generation()) canvas.magnification = 1, canvas.generation = project_generation();
    canvas_redraw();
}

GtkWidget *canvas_new(void) {
    canvas.widget =
        g_object_new(dp_canvas_get_type(), "name", "canvas", "hexpand", TRUE, "vexpand", TRUE, "focusable", TRUE,
                     "overflow", GTK_OVERFLOW_HIDDEN, "width-request", 240, "height-request", 200, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(canvas.widget), GTK_ACCESSIBLE_PROPERTY_LABEL, "The drawing", -1);
    watch(refresh, NULL);
    return canvas.widget;
}

void canvas_redraw(void) {
    gtk_widget_queue_draw(canvas.widget);
}

void canvas_focus(void) {
    gtk_widget_grab_focus(canvas.widget);
}
