// The document's lights as lamps on the page. Each stands on a dial: at its middle it shines from the eye, and at its
// rim from the side.
#pragma once

#include "project.h"

// In the page's pixels.
typedef struct dial {
    double x, y, radius, lamp_x, lamp_y;
    bool region, behind;
} dial;

// The document's lights, and after them the headlight if no other lights the whole model.
int lights_count(void);
dp_light lights_at(int index);

// False if it does not show in this view.
bool lights_dial(int index, dial *found);

// The lamp within reach of a place; or -1.
int lights_find(double x, double y, double reach);

void lights_aim(int index, double x, double y);
void lights_put(int index, const dp_light *light, const char *step_name, change kind);
void lights_add(void);
void lights_add_region(double x, double y, double radius);
void lights_remove(int index);

// Whether anything that is drawn depends on light.
bool lights_matter(void);
void lights_draw_their_lines(void);
