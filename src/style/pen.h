// How wide a style draws each point of a curve.
#pragma once

#include "curves/curves.h"
#include "lines/request.h"

// Fills `widths`, in dots, for each of the curve's points.
void dp_pen_widths(const dp_request *request, const dp_curve *curve, const dp_point *points, float *widths);
