// One picture for the canvas, and the job that makes it.
#pragma once

#include "stage.h"

#include <gtk/gtk.h>

// The part of the page that the screen shows: the page's point p is at p * zoom + (x, y) in so many device pixels.
typedef struct window_on_page {
    double zoom;
    int x, y, width, height;
} window_on_page;

enum { NO_FILM_FRAME = -1 };

typedef struct order {
    guint64 revision;
    window_on_page shown;
    bool draft;       // something is moving: strokes follow on from the last frame, and speed comes first
    long film_frame;  // of the document's animation; or NO_FILM_FRAME for its own view
    uint32_t located; // the annotation that even a draft must locate
} order;

// Where an annotation lies on the page. A spot that is not visible parts one stretch from the next.
typedef struct mark {
    uint32_t id;
    GArray *spots; // dp_spot
} mark;

typedef struct frame {
    order order;
    dp_camera camera;
    double time; // of the pose, as the option
    int page_width, page_height;
    GdkTexture *texture;
    size_t strokes;
    GdkRGBA paper, ink; // the latter of the topmost family
    GArray *marks;
    GArray *lights;     // the dp_spot of each one's region
    size_t film_frames; // how many the animation has; 0 if this frame does not say
    double find_ms, paint_ms;
} frame;

typedef struct frame_job {
    job job;
    frame *frame;
    dp_scene_info *info; // a reference; or NULL
} frame_job;

// Takes the document. `done` takes the job's frame and info.
job *frame_job_new(dp_document *document, order wanted, void (*done)(job *finished));
void frame_free(frame *freed);
