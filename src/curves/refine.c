#include "curves/refine.h"

#include "base/parallel.h"

enum { POINTS_A_TASK = 384 };

typedef bool step(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

static void swap(dp_curves *a, dp_curves *b) {
    dp_curves first = *a;
    *a = *b, *b = first;
}

// Takes a set through the steps, which end with NULL.
static bool run_steps(dp_refiner *refiner, step *const *steps, dp_curves *curves) {
    for (; *steps && curves->curves.count; steps++) {
        dp_curves_clear(&refiner->spare);
        if (!(*steps)(refiner, curves, &refiner->spare)) return false;
        swap(curves, &refiner->spare);
    }
    return true;
}

typedef struct sharing {
    dp_refiner *refiner;
    step *const *steps;
    const dp_curves *from;
    _Atomic bool failed;
} sharing;

static size_t first_curve_from(const dp_curves *set, size_t point) {
    size_t low = 0;
    for (size_t high = set->curves.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (set->curves.items[middle].first < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Takes the curves that start among these points.
static void run_share(void *context, size_t begin, size_t end, int worker) {
    sharing *s = context;
    dp_refiner *own = s->refiner->helpers.items + worker;
    own->request = s->refiner->request, own->observer = s->refiner->observer;
    size_t first = first_curve_from(s->from, begin);
    dp_curves share = *s->from, *piece = s->refiner->pieces.items + begin / POINTS_A_TASK;
    share.curves.items += first, share.curves.count = first_curve_from(s->from, end) - first;
    dp_curves_clear(&own->held), dp_curves_clear(piece);
    if (!s->steps[0](own, &share, &own->held) || !run_steps(own, s->steps + 1, &own->held) ||
        !dp_curves_append(piece, &own->held))
        s->failed = true;
}

// For steps that take each curve by itself.
static bool share_steps(dp_refiner *refiner, step *const *steps, const dp_curves *from, dp_curves *to) {
    size_t tasks = (from->points.count + POINTS_A_TASK - 1) / POINTS_A_TASK;
    if (!dp_array_extend(&refiner->pieces, tasks) || !dp_array_extend(&refiner->helpers, refiner->threads))
        return false;
    sharing s = {refiner, steps, from, false};
    dp_parallel_for(refiner->threads, from->points.count, POINTS_A_TASK, run_share, &s);
    for (size_t i = 0; i < tasks && !s.failed; i++) s.failed = !dp_curves_append(to, refiner->pieces.items + i);
    return !s.failed;
}

static bool fair_and_select(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    return share_steps(refiner, (step *const[]){dp_fair, dp_weigh, dp_select, NULL}, from, to);
}

static bool fair_and_reseat(dp_refiner *refiner, const dp_curves *from, dp_curves *to) {
    return share_steps(refiner, (step *const[]){dp_fair, dp_reseat, NULL}, from, to);
}

bool dp_refine(dp_refiner *refiner, const dp_request *request, dp_observer observer, int threads, dp_curves *curves) {
    // Fragments of a mesh's contour overlap, and can be joined only once merging has made them abut. Joining comes
    // before selection, or the outline would get holes; selection before the last merge, or a line that is not drawn
    // would crowd out one that should be. Faired lines point truly, and the scraps between them are gone, so a second
    // joining closes more gaps.
    static step *const STEPS[] = {dp_break_kinks, dp_merge_coinciding, dp_join,           fair_and_select,
                                  dp_join,        fair_and_reseat,     dp_merge_crowding, NULL};
    refiner->request = request, refiner->observer = observer, refiner->threads = threads;
    return run_steps(refiner, STEPS, curves);
}

void dp_refiner_free(dp_refiner *refiner) {
    for (size_t i = 0; i < refiner->helpers.count; i++) dp_refiner_free(refiner->helpers.items + i);
    for (size_t i = 0; i < refiner->pieces.count; i++) dp_curves_free(refiner->pieces.items + i);
    dp_curves_free(&refiner->spare), dp_curves_free(&refiner->held);
    dp_grid_free(&refiner->grid);
    dp_array_free(&refiner->helpers), dp_array_free(&refiner->pieces);
    dp_array_free(&refiner->pairs), dp_array_free(&refiner->numbers), dp_array_free(&refiner->directions);
    dp_array_free(&refiner->lengths), dp_array_free(&refiner->marks), dp_array_free(&refiner->joins);
    dp_array_free(&refiner->rows);
}
