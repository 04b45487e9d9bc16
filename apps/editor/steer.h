// Moving the document's camera. Places and distances are in the page's pixels. Each does nothing before a first frame.
#pragma once

#include "project.h"

void steer_orbit(double azimuth, double elevation); // degrees
void steer_pan(double x, double y);

// Magnifies about a place, which stays where it is.
void steer_zoom(double factor, double x, double y);

// Makes the surface at a place the target, at the middle of the page.
void steer_center(double x, double y);

// Frames the whole model from the present side.
void steer_fit(void);

// A standard view, or with `option` "camera", one of the scene's.
void steer_named(const char *option, const char *name);
void steer_up(const char *axis);
void steer_toggle_parallel(void);

// The camera that the document has, or had at its last frame.
bool steer_camera(dp_camera *camera);

// Gives the document this camera, and keeps what the model's up is.
void steer_look_through(dp_document *document, const dp_camera *camera);

// The camera after a turntable's turn about the model's up.
dp_camera steer_turned(const dp_camera *camera, double degrees);
