// Keeps the picture up with the document: drafts while something moves, and the exact still once it rests.
#pragma once

#include "frame.h"

void live_init(void);

// The last that was drawn of the open document; or NULL.
const frame *live_frame(void);

// The camera of the last frame that showed the document's own view. There is one wherever there is a frame.
const dp_camera *live_resting_camera(void);

// Of the open document; or NULL before its first frame.
const dp_scene_info *live_scene(void);

// How many frames the document's animation has; 0 while that is not known.
size_t live_film_frames(void);

// Whether the library has refused to draw the document as it is now.
bool live_has_failed(void);

// Whether the canvas shows the document's still, or its failure.
bool live_is_settled(void);

// Drops all that refers to the scene, before its stage is closed.
void live_forget(void);
