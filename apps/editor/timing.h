// Times the real window over an orbit and over two sliders, prints the medians as JSON, and quits.
#pragma once

#include "opening.h"

// Takes the request.
void timing_start(request *wanted, int frames);
bool timing_has_finished(void);
