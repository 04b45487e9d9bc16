// Annotations: an artist's own strokes, tied to the surface (after Cardona and Saito 2015). Point
// dp_options.annotations at a set of them, and every drawing follows it. docs/documents.md tells how they behave.
#pragma once

#include "drypoint/model.h"

typedef enum dp_annotation_kind {
    DP_ANNOTATION_RESTYLE,   // draws the line beneath it with its pen
    DP_ANNOTATION_EMPHASIZE, // multiplies that line's width by `amount`, from 0.01 to 100
    DP_ANNOTATION_ERASE,
    DP_ANNOTATION_LINE,   // a line of its own, styled as its family and then by its pen
    DP_ANNOTATION_DETAIL, // a region: `amount` runs from -1, for none but the shape's edges, to 1 for far more lines
    DP_ANNOTATION_SMOOTH, // a region: from -1 for a quarter of the smoothing to 1 for four times as much
} dp_annotation_kind;

// The name used in documents, such as "erase".
const char *dp_annotation_kind_name(dp_annotation_kind kind);

// In `instance`: the surface that was there has gone.
#define DP_NO_INSTANCE UINT32_MAX

// A point of an annotation. It moves with its triangle.
typedef struct dp_anchor_point {
    double position[3];   // in the world, in the pose that the file stores
    uint32_t instance;    // of a mesh in the scene, in the order read
    uint32_t vertices[3]; // the triangle's, in that mesh as read
    double weights[2];    // of the second and third vertex
    double sight[3];      // towards the eye: along the triangle's first edge, across it, and along its normal
    double pressure;      // multiplies the width, from 0 to 4
    double girth;         // under a contour: the radius of the form, in model units, which bounds how far it slides
    dp_line_type family;  // of the line beneath
} dp_anchor_point;

typedef struct dp_annotation {
    uint32_t id; // positive, and its own within a set
    dp_annotation_kind kind;
    const char *name; // the artist's, in UTF-8; or NULL
    const char *pen;  // one rule of a style, as JSON: {"color": "#b22", "width": 4}; or NULL
    double amount;
    double radius; // of a region, round each anchor, in model units
    double spread; // degrees from its view within which it has its whole effect; it is gone at 5/3 of that
    dp_camera camera;
    bool lost;                      // it no longer fits the model, and has no effect
    const dp_anchor_point *anchors; // in the direction of the stroke
    size_t anchor_count;
    // The pose that it was traced in, as the options of these names, if an editor has noted it. It changes no drawing.
    bool posed;
    const char *clip;
    double time;
} dp_annotation;

dp_annotations *dp_annotations_create(dp_error *error);
void dp_annotations_destroy(dp_annotations *set);

// In the order in which they were added. A pointer lasts until the set changes. NULL past the last, or for no such id.
size_t dp_annotations_count(const dp_annotations *set);
const dp_annotation *dp_annotations_at(const dp_annotations *set, size_t index);
const dp_annotation *dp_annotations_find(const dp_annotations *set, uint32_t id);

// Copies an annotation into the set: in place of the one with its id, if there is one, or else at the end. An id of 0
// asks for a new one. Returns the id, or 0 on failure, which changes nothing.
uint32_t dp_annotations_put(dp_annotations *set, const dp_annotation *annotation, dp_error *error);

// False if there is none with that id.
bool dp_annotations_remove(dp_annotations *set, uint32_t id);

// An independent set, as for undoing or for another thread. It shares the anchors' memory, and so costs little.
dp_annotations *dp_annotations_copy(const dp_annotations *set, dp_error *error);

typedef struct dp_page_point {
    double x, y;     // pixels from the top left corner
    double pressure; // multiplies the width, from 0 to 4; 1 for a mouse
} dp_page_point;

// A stroke of the artist's on the page.
typedef struct dp_trace {
    dp_annotation_kind kind;
    const dp_page_point *points;
    size_t count;
    const char *name, *pen;
    double amount;
    double radius;       // pixels: of a region's brush, or how far off a line may lie; 0 for a usual size
    double spread;       // 0 for 45 degrees; or for all views, if what is traced does not depend on the view
    dp_line_type family; // of an added line
} dp_trace;

// Ties a stroke to the lines or the surface that lie beneath it in the drawing of these options and camera, and adds
// it to the set. Returns its id, or 0 on failure: DP_ERROR_INPUT if nothing lies beneath it.
uint32_t dp_annotations_trace(dp_annotations *set, dp_model *model, const dp_options *options, const dp_camera *camera,
                              const dp_trace *trace, dp_error *error);

// After the model has changed: ties each anchor that has moved to the surface nearest to its position. An annotation of
// which over a quarter finds none within a hundredth of the model's diagonal is marked as lost, and otherwise left as
// it is.
bool dp_annotations_reattach(dp_annotations *set, dp_model *model, const dp_options *options, dp_error *error);

// Where an anchor's triangle puts it, in the stored pose. False if the scene has no such place.
bool dp_anchor_position(const dp_scene *scene, const dp_anchor_point *anchor, double position[3]);
