// Cameras, in the scene's world coordinates.
#pragma once

#include "drypoint/options.h"
#include "drypoint/scene.h"

typedef struct dp_camera {
    double eye[3], target[3], up[3];
    double fov;          // vertical field of view in degrees, under perspective
    double ortho_height; // if positive, parallel projection: model units from the page's top to its bottom
    double shift[2];     // from the page's middle to where the target falls, in page heights, right and down
    double stretch;      // widens the picture: the focal length across over that down; 0 stands for 1
} dp_camera;

// The camera that the options ask for: an explicit one, one of the scene's or of a camera file, or a view that
// frames the scene as large as a 5% margin allows.
bool dp_scene_camera(const dp_scene *scene, const dp_options *options, dp_camera *camera, dp_error *error);

// The same for many calls, which then measure the scene once for each pose. The scene must outlive the framer and
// stay unchanged. A framer serves one call at a time.
typedef struct dp_framer dp_framer;
dp_framer *dp_framer_create(const dp_scene *scene, dp_error *error);
void dp_framer_destroy(dp_framer *framer);
bool dp_framer_find(dp_framer *framer, const dp_options *options, dp_camera *camera, dp_error *error);

// Makes the options ask for this very camera.
void dp_options_set_camera(dp_options *options, const dp_camera *camera);

// The camera after it has gone round its target by an angle, about its `up`, in the sense in which azimuth grows.
dp_camera dp_camera_orbit(const dp_camera *camera, double degrees);

// A camera as vision code has it. Matrices are row-major. Rows of pixels count from the top in every convention.
typedef struct dp_pinhole {
    dp_convention convention;
    int width, height;     // of the picture that the intrinsics are for
    double fx, fy, cx, cy; // pixels; under parallel projection fx and fy are pixels for each model unit
    bool parallel;
    double pose[16]; // from the camera's coordinates to the world's
} dp_pinhole;

// Refuses a pose that is not a rotation and a translation, with the likely cause.
bool dp_camera_from_pinhole(const dp_pinhole *pinhole, dp_camera *camera, dp_error *error);
dp_pinhole dp_pinhole_from_camera(const dp_camera *camera, int width, int height, dp_convention convention);

// Turns a pose into extrinsics, which map the world to the camera, or back. `inverse` may be `matrix`.
bool dp_pose_invert(const double *matrix, double *inverse, dp_error *error);

// Whether a camera file has intrinsics that state the size of their picture, and if so that size.
bool dp_camera_file_size(const char *path, int *width, int *height);

// Lists of views: rings, seeded random views, named sides, and the cameras of a file.

typedef struct dp_listed_view {
    char name[32];    // its place in the list, and any name of a side: "007" or "002-top"
    double angles[2]; // azimuth and elevation in degrees; NaN for a camera from a file
    double distance;  // from the eye to the target, or 0 to frame the scene
    bool together;    // shares its target and its distance with the others that say so
    dp_camera camera; // once the list is framed
} dp_listed_view;

// Zero it to start.
typedef struct dp_view_list {
    dp_listed_view *views;
    size_t count;
} dp_view_list;

// Adds views as --views takes them: "8", "ring:12:elevation=20,50", "random:8:seed=3", "front,top", "30,15" or a
// camera file or its JSON. Random views differ for each `subject`, such as a model's name, which may be NULL.
bool dp_view_list_add(dp_view_list *list, const char *text, const dp_options *options, const char *subject,
                      dp_error *error);

// Finds every view's camera. The options give the lens, the page and the pose.
bool dp_view_list_frame(dp_view_list *list, const dp_scene *scene, const dp_options *options, dp_error *error);
void dp_view_list_free(dp_view_list *list);
