// drypoint: line drawings from 3D models. Include this header alone.
//
//     dp_error error;
//     dp_options options = dp_options_default();
//     dp_scene *scene = dp_scene_create(&error);
//     dp_scene_load(scene, "bunny.ply", NULL, &error);
//     dp_model *model = dp_model_create(scene, NULL, &error);
//     dp_camera camera;
//     dp_scene_camera(scene, &options, &camera, &error);
//     dp_drawing drawing = {0};
//     dp_draw(model, &options, &camera, &drawing, &error);
//     dp_drawing_save(&drawing, "bunny.svg", &error);
//
// A call that fails returns false or NULL and fills in the dp_error.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "drypoint/annotation.h"
#include "drypoint/batch.h"
#include "drypoint/camera.h"
#include "drypoint/compare.h"
#include "drypoint/devices.h"
#include "drypoint/document.h"
#include "drypoint/drawing.h"
#include "drypoint/error.h"
#include "drypoint/film.h"
#include "drypoint/maps.h"
#include "drypoint/model.h"
#include "drypoint/motion.h"
#include "drypoint/options.h"
#include "drypoint/picture.h"
#include "drypoint/plate.h"
#include "drypoint/scene.h"
#include "drypoint/sheet.h"
#include "drypoint/stream.h"
#include "drypoint/style.h"

#ifdef __cplusplus
}
#endif
