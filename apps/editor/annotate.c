#include "annotate.h"

#include "canvas.h"
#include "live.h"
#include "notices.h"
#include "steer.h"
#include "timeline.h"
#include "watch.h"

#include <math.h>

static const double TAP = 4; // a stroke that stays within so many of the screen's pixels

typedef struct trace_job {
    job job;
    wet_ink *ink;
    dp_camera camera;
    dp_trace trace;
    bool tap;
    uint32_t id;
} trace_job;

static struct {
    GPtrArray *wet;
    wet_ink *drawing;
    uint32_t selected;
    guint generation;
} hand;

// How far a place is from the segment between two others.
static double distance_to(double x, double y, double ax, double ay, double bx, double by) {
    double dx = bx - ax, dy = by - ay, t = ((x - ax) * dx + (y - ay) * dy) / fmax(dx * dx + dy * dy, 1e-12);
    t = CLAMP(t, 0, 1);
    return hypot(ax + t * dx - x, ay + t * dy - y);
}

// The points of the whole stroke that a tap has hit; or NULL.
static dp_page_point *tapped_stroke(const dp_drawing *drawing, dp_trace *trace) {
    const dp_stroke *nearest = NULL;
    double least = trace->radius;
    for (size_t i = 0; i < drawing->stroke_count; i++) {
        const dp_stroke *stroke = drawing->strokes + i;
        for (const float *xy = stroke->xy; stroke->visible && xy < stroke->xy + 2 * (stroke->count - 1); xy += 2) {
            double distance = distance_to(trace->points->x, trace->points->y, xy[0], xy[1], xy[2], xy[3]);
            if (distance < least) least = distance, nearest = stroke;
        }
    }
    if (!nearest) return NULL;
    dp_page_point *points = g_new(dp_page_point, nearest->count);
    for (size_t i = 0; i < nearest->count; i++)
        points[i] = (dp_page_point){nearest->xy[2 * i], nearest->xy[2 * i + 1], 1};
    trace->points = points, trace->count = nearest->count;
    return points;
}

static bool trace(job *work, studio *in) {
    trace_job *own = (trace_job *)work;
    dp_document *document = work->document;
    g_autofree dp_page_point *whole = own->tap ? tapped_stroke(&in->drawing, &own->trace) : NULL;
    (void)whole;
    document->options.lines = dp_options_lines(&document->options);
    if (studio_follow(in, document, &work->error))
        own->id = dp_annotations_trace(document->annotations, in->model, &document->options, &own->camera, &own->trace,
                                       &work->error);
    return own->id != 0;
}

static bool add_traced(trace_job *own) {
    dp_annotation traced = *dp_annotations_find(own->job.document->annotations, own->id);
    traced.id = 0; // others may have been added meanwhile
    const dp_options *options = &own->job.document->options;
    traced.posed = options->clip || options->time != DP_AUTO, traced.clip = options->clip,
    traced.time = fmax(options->time, 0);
    dp_document *document = project_edit();
    if (!dp_annotations_put(document->annotations, &traced, &own->job.error))
        return dp_document_destroy(document), false;
    project_commit(document, own->ink->tool->title, CHANGE_STEP);
    own->ink->revision = project_revision();
    return true;
}

static void finish_trace(job *work) {
    trace_job *own = (trace_job *)work;
    dp_annotation_kind kind = own->trace.kind;
    g_free((char *)own->trace.pen);
    if (!work->stale && work->ok && add_traced(own)) return;
    g_ptr_array_remove(hand.wet, own->ink);
    if (work->stale || work->error.status == DP_ERROR_CANCELLED) return;
    if (work->error.status != DP_ERROR_INPUT)
        notice_error(work->error.message);
    else if (is_region(kind) || kind == DP_ANNOTATION_LINE)
        notice(own->trace.count > 1 || is_region(kind) ? "That stroke missed the model." : "Drag to draw a line.");
    else
        notice("There is no line under that stroke.");
}

void annotate_begin(const tool *with, double zoom) {
    hand.drawing = g_new(wet_ink, 1);
    *hand.drawing = (wet_ink){with, g_array_new(FALSE, FALSE, sizeof(dp_page_point)), with->radius / zoom, 0};
    g_ptr_array_add(hand.wet, hand.drawing);
    annotate_select(0);
}

void annotate_add(double x, double y, double pressure) {
    if (!hand.drawing) return;
    // A light touch must not leave half of a line that was to be erased.
    if (hand.drawing->tool->kind == DP_ANNOTATION_ERASE) pressure = 1;
    g_array_append_vals(hand.drawing->points, (&(dp_page_point){x, y, pressure}), 1);
    canvas_redraw();
}

void annotate_end(void) {
    if (!hand.drawing || !live_frame()) return annotate_cancel();
    wet_ink *ink = g_steal_pointer(&hand.drawing);
    const tool *with = ink->tool;
    const dp_page_point *points = (const dp_page_point *)ink->points->data;
    trace_job work = {
        {.run = trace, .done = finish_trace, .document = project_edit(), .title = "Annotating", .edits = true},
        ink,
        live_frame()->camera,
        {with->kind, points, ink->points->len, .pen = g_strdup(with->nib.pen), .amount = with->nib.amount,
         .radius = ink->radius, .family = DP_LINE_CREASE},
        .tap = !is_region(with->kind) && with->kind != DP_ANNOTATION_LINE};
    for (size_t i = 0; i < ink->points->len; i++)
        work.tap &= hypot(points[i].x - points->x, points[i].y - points->y) * canvas_placing().zoom < TAP;
    stage_submit(stage_current(), g_memdup2(&work, sizeof work));
}

void annotate_cancel(void) {
    if (hand.drawing) g_ptr_array_remove(hand.wet, g_steal_pointer(&hand.drawing));
    canvas_redraw();
}

const GPtrArray *annotate_wet_ink(void) {
    return hand.wet;
}

// A line comes before a region that it lies in.
uint32_t annotate_find(double x, double y, double reach) {
    uint32_t line = 0, region = 0;
    for (guint i = 0; live_frame() && i < live_frame()->marks->len; i++) {
        const mark *each = &g_array_index(live_frame()->marks, mark, i);
        const dp_annotation *annotation = dp_annotations_find(project_document()->annotations, each->id);
        for (size_t k = 0; annotation && k < each->spots->len; k++) {
            const dp_spot *from = &g_array_index(each->spots, dp_spot, k),
                          *to = k + 1 < each->spots->len && from[1].visible ? from + 1 : from;
            if (!from->visible) continue;
            double distance = distance_to(x, y, from->x, from->y, to->x, to->y);
            if (!is_region(annotation->kind) && distance <= reach) reach = distance, line = each->id;
            if (is_region(annotation->kind) && distance * from->pixel_size <= annotation->radius) region = each->id;
        }
    }
    return line ? line : region;
}

static const dp_annotation *selection(void) {
    return project_document() ? dp_annotations_find(project_document()->annotations, hand.selected) : NULL;
}

uint32_t annotate_selected(void) {
    return selection() ? hand.selected : 0;
}

void annotate_select(uint32_t id) {
    hand.selected = id;
    announce();
}

void annotate_replace(const dp_annotation *changed, const char *step_name, change kind) {
    dp_document *document = project_edit();
    dp_error error;
    if (dp_annotations_put(document->annotations, changed, &error)) return project_commit(document, step_name, kind);
    notice_error(error.message);
    dp_document_destroy(document);
}

void annotate_delete(void) {
    if (!selection()) return;
    dp_document *document = project_edit();
    dp_annotations_remove(document->annotations, hand.selected);
    project_commit(document, "Delete annotation", CHANGE_STEP);
}

static bool has_clip(const char *name) {
    for (size_t i = 0; i < live_scene()->clip_count; i++)
        if (!name || strchr(name, '*') || strcmp(name, live_scene()->clips[i].name) == 0) return true;
    return false;
}

void annotate_visit(void) {
    timeline_abandon();
    const dp_annotation *visited = selection();
    if (!visited || !live_frame()) return;
    dp_document *document = project_edit();
    dp_options *options = &document->options;
    steer_look_through(document, &visited->camera);
    bool poses = visited->posed && has_clip(visited->clip);
    if (poses) free(options->clip), options->clip = g_strdup(visited->clip), options->time = visited->time;
    project_commit(document, "Go to annotation", CHANGE_VIEW);
    if (poses) project_set_playhead(options->time);
}

static void free_ink(gpointer item) {
    g_array_unref(((wet_ink *)item)->points);
    g_free(item);
}

static void dry(G_GNUC_UNUSED void *data) {
    if (hand.generation != project_generation()) hand.generation = project_generation(), hand.selected = 0;
    for (guint i = hand.wet->len; i-- > 0;) {
        const wet_ink *ink = hand.wet->pdata[i];
        if (ink->revision && (!live_frame() || live_has_failed() || live_frame()->order.revision >= ink->revision))
            g_ptr_array_remove_index(hand.wet, i);
    }
}

void annotate_init(void) {
    hand.wet = g_ptr_array_new_with_free_func(free_ink);
    watch(dry, NULL);
}
