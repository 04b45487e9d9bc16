#include "cli.h"

status run_devices(const request *call) {
    (void)call;
    return complain(STATUS_FAILED, "there is no OpenCL back end");
}
