// Playing and scrubbing the document's animation, and its camera keys. Where the playhead comes to rest, that pose and
// camera become the document's, so that the still on the screen is always the one that a saved document draws.
#pragma once

#include "frame.h"

void timeline_init(void);

// The frame that is being played or scrubbed; or NO_FILM_FRAME at rest.
long timeline_frame(void);

// A copy of the document as it is at the animation's start, for dp_shot_create.
dp_document *timeline_film(void);

void timeline_toggle_play(void);
void timeline_stop(void);

// Stops, and leaves the document as it was.
void timeline_abandon(void);

// By frames, and to the start.
void timeline_nudge(int frames);
void timeline_rewind(void);

// Keeps the present view as the key at the playhead, or removes that key.
void timeline_set_key(void);
void timeline_remove_key(void);
bool timeline_is_on_key(void);
void timeline_visit_key(int direction);
