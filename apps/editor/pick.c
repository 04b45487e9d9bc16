#include "pick.h"

#include "live.h"

typedef struct pick_job {
    job job;
    dp_camera camera;
    dp_spot spot;
    void (*found)(const dp_spot *spot, double value);
    double value;
} pick_job;

static bool pick(job *work, studio *in) {
    pick_job *own = (pick_job *)work;
    return in->model &&
           dp_model_pick(in->model, &work->document->options, &own->camera, own->spot.x, own->spot.y, &own->spot);
}

static void answer(job *work) {
    pick_job *own = (pick_job *)work;
    if (!work->stale) own->found(work->ok ? &own->spot : NULL, own->value);
}

void pick_surface(double x, double y, void (*found)(const dp_spot *spot, double value), double value) {
    if (!live_frame()) return;
    pick_job work = {{.run = pick, .done = answer, .document = project_edit(), .edits = true},
                     live_frame()->camera,
                     {.x = x, .y = y},
                     found,
                     value};
    stage_submit(stage_current(), g_memdup2(&work, sizeof work));
}
