// Everything that shapes a drawing. Start from dp_options_default, then set fields directly or by name.
#pragma once

#include "drypoint/style.h"

#include <stddef.h>
#include <stdint.h>

// In a field that says so: let drypoint choose from the shape, the page and `detail`.
#define DP_AUTO (-1.0)

// The size of a pixel on a page that is given in pixels alone: 96 to the inch, as in SVG and CSS.
#define DP_SCREEN_MM_PER_PIXEL (25.4 / 96)

typedef enum dp_line_type {
    DP_LINE_CONTOUR,
    DP_LINE_BORDER,
    DP_LINE_CREASE,
    DP_LINE_INTERSECTION,
    DP_LINE_SECTION,
    DP_LINE_MATERIAL,
    DP_LINE_APPARENT_RIDGE,
    DP_LINE_PEL,
    DP_LINE_SUGGESTIVE_CONTOUR,
    DP_LINE_RIDGE,
    DP_LINE_VALLEY,
    DP_LINE_LAPLACIAN,
    DP_LINE_SUGGESTIVE_HIGHLIGHT,
    DP_LINE_PRINCIPAL_HIGHLIGHT,
    DP_LINE_DEMARCATING,
    DP_LINE_RELIEF,
    DP_LINE_PARABOLIC,
    DP_LINE_ISOPHOTE,
    DP_LINE_TYPE_COUNT
} dp_line_type;

#define DP_LINE_BIT(type) (1u << (type))

// The name used by flags and JSON, such as "apparent-ridge".
const char *dp_line_type_name(dp_line_type type);

// What photic extremum lines and isophotes are drawn from.
typedef enum dp_shading {
    DP_SHADING_DIFFUSE,
    DP_SHADING_ENHANCED,
    DP_SHADING_EXAGGERATED,
    DP_SHADING_MEAN_CURVATURE,
    DP_SHADING_SCALAR, // the values given to dp_scene_set_scalars
    DP_SHADING_COLOR,  // the luminance of the vertex colours
    DP_SHADING_COUNT
} dp_shading;

const char *dp_shading_name(dp_shading shading);

typedef enum dp_hidden { DP_HIDDEN_NONE, DP_HIDDEN_DASHED } dp_hidden;
typedef enum dp_underlay { DP_UNDERLAY_NONE, DP_UNDERLAY_SHADING, DP_UNDERLAY_CURVATURE } dp_underlay;

// Every instruction set gives the same drawing; DP_SIMD_AUTO takes the widest that the processor has.
typedef enum dp_simd { DP_SIMD_AUTO, DP_SIMD_BASELINE, DP_SIMD_AVX2, DP_SIMD_AVX512 } dp_simd;

// Where lines are found. DP_BACKEND_AUTO takes a GPU only where it wins, start-up counted.
typedef enum dp_backend { DP_BACKEND_AUTO, DP_BACKEND_CPU, DP_BACKEND_OPENCL } dp_backend;

typedef enum dp_light_kind {
    DP_LIGHT_HEAD,        // at the eye
    DP_LIGHT_DIRECTIONAL, // `vector` points towards the light, in world coordinates
    DP_LIGHT_POINT,       // `vector` is its place in the world
} dp_light_kind;

typedef struct dp_light {
    dp_light_kind kind;
    double vector[3];
    double intensity;
    // A positive radius makes an auxiliary light: it replaces the other lights on the surface within this
    // sphere (world units), and blends into them towards its edge.
    double region_center[3], region_radius;
} dp_light;

// The length of one unit of the model's coordinates. DP_UNIT_AUTO takes what the file states.
typedef enum dp_unit { DP_UNIT_AUTO, DP_UNIT_UM, DP_UNIT_MM, DP_UNIT_CM, DP_UNIT_M, DP_UNIT_IN, DP_UNIT_FT } dp_unit;

// DP_SVG_AUTO is DP_SVG_PLOT for a style that says "plot", and outlines for the rest.
typedef enum dp_svg { DP_SVG_AUTO, DP_SVG_OUTLINES, DP_SVG_CENTERLINES, DP_SVG_PLOT } dp_svg;
typedef enum dp_pens { DP_PENS_LAYER, DP_PENS_COLOR, DP_PENS_ONE } dp_pens;
typedef enum dp_lift { DP_LIFT_Z, DP_LIFT_SERVO } dp_lift;

// With a `pen_width` of 0, all of it is taken from the default options.
typedef struct dp_plotter {
    double pen_width; // mm
    dp_pens pens;
    bool turn;   // a quarter turn anticlockwise, so that the page's height lies along X
    double feed; // mm a minute with the pen down; or DP_AUTO
    dp_lift lift;
    double z_up, z_down;         // mm
    double servo_up, servo_down; // the S of M3
    double pen_delay;            // seconds after each move of the pen; or DP_AUTO
} dp_plotter;

// A camera's axes, and the pixel coordinates of its intrinsics. In all of them x is to the right.
typedef enum dp_convention {
    DP_CONVENTION_OPENCV, // y down, z forward; the centre of the top left pixel is 0, 0
    DP_CONVENTION_OPENGL, // y up, z backward; its centre is 0.5, 0.5, as in a stroke's `xy`
    DP_CONVENTION_COLMAP, // y down, z forward; its centre is 0.5, 0.5
} dp_convention;

// How a page is written to files. A drawing or a sheet carries its own; zeroed, it holds the defaults.
typedef struct dp_export {
    dp_svg svg;
    bool transparent; // leaves out the ground
    dp_plotter plotter;
    dp_convention convention;
} dp_export;

// What a view frames: the pose, or all that its clip sweeps. DP_FRAMING_AUTO is the pose, but for an animation.
typedef enum dp_framing { DP_FRAMING_AUTO, DP_FRAMING_POSE, DP_FRAMING_CLIP } dp_framing;

typedef enum dp_coherence { DP_COHERENCE_OFF, DP_COHERENCE_ON } dp_coherence;

// The greatest weights of the energy that Cardona and Saito (2016) minimise for each property of a stroke.
typedef struct dp_coherence_weights {
    double goal;         // wAI: to be what the style says
    double speed;        // wTC1: to change little from frame to frame
    double acceleration; // wTC2: to start changing gently
    double smoothness;   // wSC2: to change smoothly along the stroke
    double motion_limit; // dmax: pixels a frame, on a page 1080 high, from which a stroke is at its goal at once
} dp_coherence_weights;

typedef struct dp_annotations dp_annotations;

typedef struct dp_options {
    // Lines
    uint32_t lines;                       // DP_LINE_BIT of each family; 0 for the style's own
    double detail;                        // 0..1
    double threshold[DP_LINE_TYPE_COUNT]; // least strength of each family, without dimension; or DP_AUTO
    double smooth;                        // share of the scene's diagonal; 0 for none; or DP_AUTO
    double crease_angle;                  // degrees between face normals; or DP_AUTO
    bool raw;                             // thresholded and visible, but not faired, selected or merged
    int isophotes;                        // how many levels of shading `isophote` draws
    double section[4]; // cuts away where a x + b y + c z > d, in world coordinates; all zero for no cut

    // Shading
    dp_shading shading;
    double alpha, gamma; // of enhanced shading
    double coarseness;   // of exaggerated shading, -1..1: the weight of coarse scales against fine ones
    dp_light *lights;    // none means the headlight; owned by the options, see dp_options_add_light
    size_t light_count;

    // Camera. A vector that is not given holds NaN.
    double view[2]; // azimuth and elevation, degrees
    double up[3], eye[3], target[3];
    double fov;
    bool ortho;
    double ortho_height;      // model units, or DP_AUTO
    double shift[2], stretch; // as in a dp_camera, but `stretch` cannot be 0
    char *camera;             // a camera of the scene or a camera file, or NULL; owned by the options

    // Pose. With neither a clip nor a time, it is the one that the file stores.
    char *clip;  // or NULL for the first; owned by the options
    double time; // seconds; or DP_AUTO for the clip's start
    double fps;  // frames a second, of an animation and of a sequence of files
    dp_framing framing;

    // Animation. Only a dp_shot heeds these.
    int frames;       // 0 for as many as the motion needs
    double turntable; // degrees that the camera orbits over all the frames
    bool loop;        // the clip starts again at its end

    // Page
    int width, height;                 // pixels
    double mm_per_pixel;               // the page's size on paper
    dp_style *style;                   // NULL for ink; owned by the options
    const dp_annotations *annotations; // or NULL; the caller's
    dp_hidden hidden;
    dp_underlay underlay;
    double line_width; // multiplies the style's widths
    int whole_page;    // if not 0, lines have the weight and detail of a page whose shorter side has so many pixels

    // True scale
    dp_unit unit;
    double scale; // a length on paper over the real one; or DP_AUTO to fit the page
    bool scale_bar;

    // Coherence. Only a dp_stream heeds these.
    dp_coherence coherence;
    dp_coherence_weights weights;

    dp_export output;

    // Machine. None of these changes the drawing.
    dp_backend backend;
    int threads; // 0 for one a core
    dp_simd simd;
    bool cull; // skip parts of the surface that cannot hold a visible line
} dp_options;

dp_options dp_options_default(void);
void dp_options_free(dp_options *options);
bool dp_options_add_light(dp_options *options, const dp_light *light, dp_error *error);

// Sets an option from text as the command takes it: dp_options_set(&options, "view", "30,15", &error).
bool dp_options_set(dp_options *options, const char *name, const char *value, dp_error *error);

// An option's value as dp_options_set takes it, for the caller to free; `index` picks one of the lights. NULL where
// there is none: past the last light, for text that is not set, for a style that is no preset, or if memory runs out.
char *dp_options_get(const dp_options *options, const char *name, size_t index);

// Before an option is set on top of a document's: clears what would overrule it, as an explicit eye would a view, or
// add to it, as earlier lights would.
void dp_options_yield_to(dp_options *options, const char *name);

// Checks that every field lies in its range.
bool dp_options_check(const dp_options *options, dp_error *error);

// The table of options, from which flags, help and controls are made.

typedef enum dp_option_type {
    DP_OPTION_SWITCH,     // bool: on or off
    DP_OPTION_INTEGER,    // int
    DP_OPTION_NUMBER,     // double
    DP_OPTION_CHOICE,     // an enum: one of `choices`
    DP_OPTION_CHOICES,    // uint32_t: a bit for each of a list of `choices`
    DP_OPTION_PER_CHOICE, // a double for each of `choices`
    DP_OPTION_POINT,      // double[3]
    DP_OPTION_DIRECTION,  // double[3], not zero
    DP_OPTION_PLANE,      // double[4]
    DP_OPTION_VIEW,       // double[2]: one of `choices`, or two angles
    DP_OPTION_PAGE,       // width, height and mm_per_pixel
    DP_OPTION_LIGHT,      // each use adds one to `lights`
    DP_OPTION_TEXT,       // an owned string
    DP_OPTION_STYLE,      // an owned dp_style: one of `choices`, or a file
} dp_option_type;

typedef struct dp_option {
    const char *name;
    const char *group; // a heading; the options of a group stand together
    dp_option_type type;
    bool automatic;             // "auto" leaves the choice to drypoint
    bool ratio;                 // a number that may also be written as A:B
    size_t offset;              // of its field in dp_options
    double min, max;            // of a number, inclusive
    const char *unit;           // or NULL
    const char *const *choices; // ends with NULL; or NULL
    const char *placeholder;    // stands for the value in a usage line; NULL for a switch
    const char *default_value;  // as dp_options_set takes it; NULL where the default is to have none
    const char *help;
} dp_option;

// The rows in order; NULL past the last.
const dp_option *dp_option_at(size_t index);

// Writes what values an option takes, such as "a number from 0 to 1", cut to fit.
void dp_option_describe(const dp_option *option, char *text, size_t size);
