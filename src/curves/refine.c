#include "curves/refine.h"

typedef bool step(dp_refiner *refiner, const dp_curves *from, dp_curves *to);

bool dp_refine(dp_refiner *refiner, const dp_request *request, dp_observer observer, int threads, dp_curves *curves) {
    // Fragments of a mesh's contour overlap, and can be joined only once merging has made them abut. Joining comes
    // before selection, or the outline would get holes; selection before the last merge, or a line that is not drawn
    // would crowd out one that should be. Faired lines point truly, and the scraps between them are gone, so a second
    // joining closes more gaps.
    static step *const STEPS[] = {dp_break_kinks, dp_merge_coinciding, dp_join, dp_fair,
                                  dp_weigh,       dp_select,           dp_join, dp_fair,
                                  dp_reseat,      dp_merge_crowding};
    refiner->request = request, refiner->observer = observer, refiner->threads = threads;
    for (size_t i = 0; i < DP_COUNT_OF(STEPS) && curves->curves.count; i++) {
        dp_curves_clear(&refiner->spare);
        if (!STEPS[i](refiner, curves, &refiner->spare)) return false;
        dp_curves done = refiner->spare;
        refiner->spare = *curves, *curves = done;
    }
    return true;
}

void dp_refiner_free(dp_refiner *refiner) {
    dp_curves_free(&refiner->spare);
    dp_grid_free(&refiner->grid);
    dp_array_free(&refiner->pairs), dp_array_free(&refiner->numbers), dp_array_free(&refiner->directions);
    dp_array_free(&refiner->lengths), dp_array_free(&refiner->marks), dp_array_free(&refiner->joins),
        dp_array_free(&refiner->rows);
}
