// Cameras, in the scene's world coordinates.
#pragma once

#include "drypoint/options.h"
#include "drypoint/scene.h"

typedef struct dp_camera {
    double eye[3], target[3], up[3];
    double fov;          // vertical field of view in degrees, under perspective
    double ortho_height; // if positive, parallel projection: model units from the page's top to its bottom
} dp_camera;

// The camera that the options ask for: an explicit one, one of the scene's or of a saved drawing, or a view that
// frames the scene as large as a 5% margin allows.
bool dp_scene_camera(const dp_scene *scene, const dp_options *options, dp_camera *camera, dp_error *error);

// Makes the options ask for this very camera.
void dp_options_set_camera(dp_options *options, const dp_camera *camera);

// The camera after it has gone round its target by an angle, about its `up`, in the sense in which azimuth grows.
dp_camera dp_camera_orbit(const dp_camera *camera, double degrees);
