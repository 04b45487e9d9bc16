// A generated model whose segments are found twice: on the processor, and on an OpenCL device. A failure ends the
// program.
#pragma once

#include "lines/backend.h"

enum { ON_PROCESSOR, ON_DEVICE, SIDE_COUNT };

typedef struct subject {
    dp_scene *scene;
    dp_world world;
    dp_workers workers;
    float smoothing, feature_curvature;
    dp_options options;
    dp_view view;
    dp_request request;
    dp_backends *backends; // for each side
    dp_extractor extractors[SIDE_COUNT];
} subject;

__attribute__((noreturn)) void give_up(const char *cause);

// A lumpy ring of about this many triangles, with a crease, a hole, two materials and colours.
void subject_create(subject *s, dp_backends *backends, size_t triangles, bool deforms);
void subject_free(subject *s);

// Aims from a share of an orbit, with the subject's `options`.
void subject_aim(subject *s, double turns);

// These return their time in milliseconds. The first is for one that deforms, and includes the second.
double subject_bend(subject *s, int side, float amount);
double subject_prepare(subject *s, int side);
double subject_extract(subject *s, int side);

typedef struct agreement {
    size_t segments[SIDE_COUNT];
    size_t identical; // to the bit, and in the same place in the order
    size_t matching;  // on the same edges, and as good as in the same place on them
} agreement;

// Adds the last extraction of each side.
void subject_compare(const subject *s, agreement *sum);
