// drypoint compare
#include "cli.h"

static status compare_subject(const request *call, const subject *opened) {
    dp_comparison comparison = {0};
    dp_error error;
    status result = dp_compare(opened->model, opened->scene, &call->options, call->shadings, terminal_progress(),
                               &comparison, &error)
                        ? save_outputs(call, &comparison.sheet)
                        : report_drawing_error(call, &error);
    dp_comparison_free(&comparison);
    return result;
}

status run_compare(const request *call) {
    return with_subject(call, compare_subject);
}
