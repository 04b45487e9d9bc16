// A camera's way through its keys.
#pragma once

#include "drypoint/motion.h"
#include "scene/camera.h"

// Zero it to start.
typedef struct dp_flight {
    struct dp_waypoint *waypoints;
    size_t count;
    d3 up;
    bool parallel;
} dp_flight;

// Finds each key's camera. Free the flight even if this fails.
bool dp_flight_plan(dp_flight *flight, dp_framer *framer, const dp_options *options, const dp_camera_key *keys,
                    size_t count, dp_error *error);
void dp_flight_free(dp_flight *flight);

// The flight must have a key.
dp_camera dp_flight_camera(const dp_flight *flight, double time);
