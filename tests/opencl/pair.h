// A scene with two models: one draws on the processor, and the other on the mock driver's device.
#pragma once

#include "mock.h"
#include "shapes.h"

typedef struct pair {
    dp_scene *scene;
    dp_model *processor, *device;
    dp_drawing expected, drawn;
    dp_error error;
} pair;

// Takes the scene over, and sets the mock to tell the truth. Freeing checks that the device released everything.
pair pair_of(dp_scene *scene);
void free_pair(pair *p);

// A lumpy ball in colours and two materials, with a hole; and a box through it.
dp_scene *still_life(int cells);
// A sequence of four poses of two lumpy balls in colours, at 1 frame a second.
dp_scene *wobbling_pair(void);

// Draws on the device model. The settings are as for options_from, on top of `backend=opencl`.
bool try_drawing(pair *p, const char *settings);

// Draws on both, and requires the same segments and the same bits in a drawing that is not empty.
__attribute__((format(printf, 2, 3))) void assert_same(pair *p, const char *settings, ...);
