// Every kernel: the whole of what a back end compiles.
#pragma once

#include "kernels/cull.h"
#include "kernels/edges.h"
#include "kernels/fixed_lines.h"
#include "kernels/folds.h"
#include "kernels/nearby.h"
#include "kernels/shading.h"
#include "kernels/shape.h"
#include "kernels/trace.h"
#include "kernels/view_lines.h"
