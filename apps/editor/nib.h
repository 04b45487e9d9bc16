// What an annotation does, and the controls for it: of a tool, of the selected annotation, or of an object.
#pragma once

#include "widgets.h"

#include <drypoint/drypoint.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct nib {
    const char *pen; // a rule of a style, as JSON; or NULL
    double amount;
} nib;

static inline bool is_region(dp_annotation_kind kind) {
    return kind == DP_ANNOTATION_DETAIL || kind == DP_ANNOTATION_SMOOTH;
}

// Whether its tool is a brush with a size, and not a pen.
static inline bool is_broad(dp_annotation_kind kind) {
    return is_region(kind) || kind == DP_ANNOTATION_ERASE;
}

// Roughly, for wet ink and lists. The width is in dots.
GdkRGBA nib_color(const nib *of);
double nib_width(const nib *of);

// Its slider sets the pen's "width", or its "weight". Keys that it has no control for stay as they are.
typedef struct nib_editor nib_editor;
nib_editor *nib_editor_new(GtkOrientation orientation, const char *width_key,
                           void (*changed)(const nib *now, bool gradual));
GtkWidget *nib_editor_widget(const nib_editor *of);
void nib_editor_show(nib_editor *of, dp_annotation_kind kind, const nib *shown);
