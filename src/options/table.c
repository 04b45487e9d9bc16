// Every option, once.
#include "base/array.h"
#include "options/values.h"

const char *const dp_line_names[] = {"contour",
                                     "border",
                                     "crease",
                                     "intersection",
                                     "section",
                                     "material",
                                     "apparent-ridge",
                                     "pel",
                                     "suggestive-contour",
                                     "ridge",
                                     "valley",
                                     "laplacian",
                                     "suggestive-highlight",
                                     "principal-highlight",
                                     "demarcating",
                                     "relief",
                                     "parabolic",
                                     "isophote",
                                     NULL};
static const char *const shading_names[] = {"diffuse", "enhanced", "exaggerated", "mean-curvature",
                                            "scalar",  "color",    NULL};
const char *const dp_style_names[] = {"ink", "technical", "dashed", "pencil", "brush", "sketchy", "plotter", NULL};
static const char *const hidden_names[] = {"none", "dashed", NULL};
static const char *const underlay_names[] = {"none", "shading", "curvature", NULL};
static const char *const unit_names[] = {"auto", "um", "mm", "cm", "m", "in", "ft", NULL};
static const char *const framing_names[] = {"auto", "pose", "clip", NULL};
static const char *const coherence_names[] = {"off", "on", NULL};
static const char *const svg_names[] = {"auto", "outlines", "centerlines", "plot", NULL};
const char *const dp_convention_names[] = {"opencv", "opengl", "colmap", NULL};
static const char *const pens_names[] = {"layer", "color", "one", NULL};
static const char *const lift_names[] = {"z", "servo", NULL};
static const char *const backend_names[] = {"auto", "cpu", "opencl", NULL};
static const char *const simd_names[] = {"auto", "baseline", "avx2", "avx512", NULL};

const char *const dp_view_names[] = {"front", "back", "left", "right", "top", "bottom", "iso", "three-quarter", NULL};
const double dp_view_angles[][2] = {{0, 0},  {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}, {45, 35.264389682754654},
                                    {30, 20}};

const char *const dp_paper_names[] = {"a0", "a1", "a2", "a3", "a4", "a5", "a6", "letter", "legal", "tabloid", NULL};
const double dp_paper_mm[][2] = {{841, 1189}, {594, 841}, {420, 594},     {297, 420},     {210, 297},
                                 {148, 210},  {105, 148}, {215.9, 279.4}, {215.9, 355.6}, {279.4, 431.8}};

_Static_assert(DP_COUNT_OF(dp_line_names) == DP_LINE_TYPE_COUNT + 1, "a name for each family");
_Static_assert(DP_COUNT_OF(shading_names) == DP_SHADING_COUNT + 1, "a name for each shading");
_Static_assert(DP_COUNT_OF(dp_view_names) == DP_COUNT_OF(dp_view_angles) + 1, "angles for each view");
_Static_assert(DP_COUNT_OF(dp_paper_names) == DP_COUNT_OF(dp_paper_mm) + 1, "a size for each paper");
_Static_assert(sizeof(dp_hidden) == sizeof(unsigned), "choices are stored as unsigned");

#define OPTION(group_name, flag, kind, field, value_name, default_text)                                                \
    .group = (group_name), .name = (flag), .type = DP_OPTION_##kind, .offset = offsetof(dp_options, field),            \
    .placeholder = (value_name), .default_value = (default_text)

static const dp_option table[] = {
    {OPTION("Lines", "lines", CHOICES, lines, "A,B,...", "auto"), .automatic = true, .choices = dp_line_names,
     .help = "The families of line to draw; by default the style's own."},
    {OPTION("Lines", "detail", NUMBER, detail, "D", "0.5"), .max = 1,
     .help = "From a few telling lines to a rich engraving."},
    {OPTION("Lines", "threshold", PER_CHOICE, threshold, "T|FAMILY=T,...", "auto"), .automatic = true, .max = 1e9,
     .choices = dp_line_names, .help = "The least strength that is drawn, without dimension."},
    {OPTION("Lines", "smooth", NUMBER, smooth, "S", "auto"), .automatic = true, .max = 1,
     .help = "The scale below which the shape is smoothed, as a share of the model's diagonal; 0 for none."},
    {OPTION("Lines", "crease-angle", NUMBER, crease_angle, "DEG", "auto"), .automatic = true, .max = 180,
     .unit = "degrees", .help = "An edge is sharp where its faces' normals differ by more than this."},
    {OPTION("Lines", "raw", SWITCH, raw, NULL, "off"),
     .help = "The lines as their papers define them: thresholded and visible, but not faired, selected or merged."},
    {OPTION("Lines", "isophotes", INTEGER, isophotes, "N", "8"), .min = 1, .max = 64,
     .help = "How many levels of shading the isophote family draws."},
    {OPTION("Lines", "section", PLANE, section, "PLANE", "none"),
     .help = "Cuts away what lies beyond a plane: x=0.5 removes x > 0.5, and A,B,C,D removes Ax + By + Cz > D."},

    {OPTION("Shading", "shading", CHOICE, shading, "NAME", "diffuse"), .choices = shading_names,
     .help = "What photic extremum lines and isophotes are drawn from."},
    {OPTION("Shading", "alpha", NUMBER, alpha, "A", "1"), .max = 100,
     .help = "How strongly enhanced shading responds to curvature."},
    {OPTION("Shading", "gamma", NUMBER, gamma, "G", "1"), .max = 20, .help = "The contrast of enhanced shading."},
    {OPTION("Shading", "coarseness", NUMBER, coarseness, "C", "0"), .min = -1, .max = 1,
     .help = "The weight of coarse scales against fine ones in exaggerated shading."},
    {OPTION("Shading", "light", LIGHT, lights, "LIGHT", NULL),
     .help = "Adds a light; repeat it for more. Without any, the light is at the eye."},

    {OPTION("Camera", "view", VIEW, view, "NAME|AZ,EL", "three-quarter"), .unit = "degrees", .choices = dp_view_names,
     .help = "The side to look from. Azimuth 0 is the front and 90 the right; elevation rises above the horizon."},
    {OPTION("Camera", "up", DIRECTION, up, "AXIS", "auto"), .automatic = true,
     .help = "The model's up; by default what the file states, else z for STL and 3MF and y for the rest."},
    {OPTION("Camera", "eye", POINT, eye, "X,Y,Z", "auto"), .automatic = true,
     .help = "The camera's place in the world, in place of a view."},
    {OPTION("Camera", "target", POINT, target, "X,Y,Z", "auto"), .automatic = true,
     .help = "The point at the middle of the page."},
    {OPTION("Camera", "fov", NUMBER, fov, "DEG", "30"), .min = 0.01, .max = 179, .unit = "degrees",
     .help = "The vertical field of view."},
    {OPTION("Camera", "ortho", SWITCH, ortho, NULL, "off"), .help = "Parallel projection."},
    {OPTION("Camera", "ortho-height", NUMBER, ortho_height, "H", "auto"), .automatic = true, .min = 1e-30, .max = 1e30,
     .unit = "model units", .help = "Parallel projection, with this length from the page's top to its bottom."},
    {OPTION("Camera", "shift-x", NUMBER, shift[0], "S", "0"), .min = -100, .max = 100, .unit = "page heights",
     .help = "Moves the picture to the right, as a principal point that is off centre does."},
    {OPTION("Camera", "shift-y", NUMBER, shift[1], "S", "0"), .min = -100, .max = 100, .unit = "page heights",
     .help = "Moves it down."},
    {OPTION("Camera", "stretch", NUMBER, stretch, "R", "1"), .min = 0.01, .max = 100,
     .help = "Widens the picture: the focal length across over that down."},
    {OPTION("Camera", "camera", TEXT, camera, "NAME|FILE", NULL),
     .help = "A camera of the scene, or the one in a JSON file: a drawing's, or intrinsics with a pose."},

    {OPTION("Pose", "clip", TEXT, clip, "NAME", NULL),
     .help = "The clip that poses the model; * stands for any characters, and all that match play together."},
    {OPTION("Pose", "time", NUMBER, time, "S", "auto"), .automatic = true, .max = 1e7, .unit = "seconds",
     .help = "The moment in the clip, or in the first one. With neither, the pose is the one that the file stores."},
    {OPTION("Pose", "fps", NUMBER, fps, "N", "24"), .ratio = true, .min = 0.01, .max = 1000,
     .help = "Frames a second, of an animation and of a numbered sequence of models."},
    {OPTION("Pose", "framing", CHOICE, framing, "NAME", "auto"), .choices = framing_names,
     .help = "What a view holds: the pose, as in a drawing, or the whole clip, as in an animation."},

    {OPTION("Animation", "frames", INTEGER, frames, "N", "0"), .max = 1e7,
     .help = "How many frames an animation has; 0 for as many as its clip, camera keys or turntable need."},
    {OPTION("Animation", "turntable", NUMBER, turntable, "DEG", "0"), .min = -1e6, .max = 1e6, .unit = "degrees",
     .help = "The camera orbits this far over all the frames. The model stands still unless a clip is named."},
    {OPTION("Animation", "loop", SWITCH, loop, NULL, "off"),
     .help = "The clip starts again at its end, where it would otherwise hold its last pose."},

    {OPTION("Page", "size", PAGE, width, "SIZE", "1920x1080"), .min = 1, .max = 16384, .unit = "pixels",
     .choices = dp_paper_names, .help = "The page. Sizes on paper have 10 pixels a millimetre (254 dpi)."},
    {OPTION("Page", "style", STYLE, style, "NAME|FILE", "ink"), .choices = dp_style_names,
     .help = "How lines are drawn: a preset, or a JSON file of rules."},
    {OPTION("Page", "hidden", CHOICE, hidden, "NAME", "none"), .choices = hidden_names,
     .help = "How lines behind the surface are shown."},
    {OPTION("Page", "underlay", CHOICE, underlay, "NAME", "none"), .choices = underlay_names,
     .help = "A picture beneath the lines."},
    {OPTION("Page", "line-width", NUMBER, line_width, "W", "1"), .min = 0.01, .max = 50,
     .help = "Multiplies the style's widths."},

    {OPTION("True scale", "scale", NUMBER, scale, "A:B", "auto"), .automatic = true, .ratio = true, .min = 1e-9,
     .max = 1e9, .help = "Paper to reality, in parallel projection. By default the model is fitted to the page."},
    {OPTION("True scale", "unit", CHOICE, unit, "NAME", "auto"), .choices = unit_names,
     .help = "The model's unit of length; by default what the file states, or mm for STL."},
    {OPTION("True scale", "scale-bar", SWITCH, scale_bar, NULL, "on"),
     .help = "A page at true scale has a scale bar in its bottom margin."},

    {OPTION("Coherence", "coherence", CHOICE, coherence, "on|off", "on"), .choices = coherence_names,
     .help = "Keeps strokes calm from frame to frame of an animation; off draws each frame as a still."},
    {OPTION("Coherence", "goal-weight", NUMBER, weights.goal, "W", "1"), .min = 0.01, .max = 100,
     .help = "How strongly a stroke is drawn to what its style says."},
    {OPTION("Coherence", "speed-weight", NUMBER, weights.speed, "W", "1.2"), .max = 100,
     .help = "How strongly it resists change from frame to frame."},
    {OPTION("Coherence", "acceleration-weight", NUMBER, weights.acceleration, "W", "1"), .max = 100,
     .help = "How gently a change starts."},
    {OPTION("Coherence", "smoothness-weight", NUMBER, weights.smoothness, "W", "2"), .max = 1000,
     .help = "How far a change spreads along the stroke."},
    {OPTION("Coherence", "motion-limit", NUMBER, weights.motion_limit, "D", "25"), .min = 0.1, .max = 1000,
     .unit = "pixels a frame", .help = "A stroke that moves this fast, on a page 1080 high, takes its style at once."},

    {OPTION("Files", "svg", CHOICE, output.svg, "NAME", "auto"), .choices = svg_names,
     .help = "Strokes in SVG: filled outlines, editable centre lines, or a plotter's paths (as for its style)."},
    {OPTION("Files", "transparent", SWITCH, output.transparent, NULL, "off"),
     .help = "Leaves out the ground in PNG, SVG and PDF."},
    {OPTION("Files", "convention", CHOICE, output.convention, "NAME", "opencv"), .choices = dp_convention_names,
     .help = "The camera's axes and pixel centres in intrinsics, poses and normal maps, both read and written."},

    {OPTION("Plotter", "pen-width", NUMBER, output.plotter.pen_width, "MM", "0.3"), .min = 0.01, .max = 10,
     .unit = "mm", .help = "Ends nearer than half of this are joined, and lines that run so near are inked once."},
    {OPTION("Plotter", "pens", CHOICE, output.plotter.pens, "NAME", "layer"), .choices = pens_names,
     .help = "A pen for each layer, a pen for each colour, or one for all."},
    {OPTION("Plotter", "turn-page", SWITCH, output.plotter.turn, NULL, "off"),
     .help = "Turns HPGL and G-code a quarter turn, so that the page's height lies along X."},
    {OPTION("Plotter", "feed", NUMBER, output.plotter.feed, "F", "auto"), .automatic = true, .min = 1, .max = 60000,
     .unit = "mm a minute", .help = "The speed of drawing; by default 1500 in G-code, and the plotter's own in HPGL."},
    {OPTION("Plotter", "lift", CHOICE, output.plotter.lift, "NAME", "z"), .choices = lift_names,
     .help = "What lifts the pen in G-code: the Z axis, or a servo on the spindle's output."},
    {OPTION("Plotter", "z-up", NUMBER, output.plotter.z_up, "Z", "3"), .min = -100, .max = 100, .unit = "mm",
     .help = "The height of the lifted pen."},
    {OPTION("Plotter", "z-down", NUMBER, output.plotter.z_down, "Z", "0"), .min = -100, .max = 100, .unit = "mm",
     .help = "The height of the pen on the paper."},
    {OPTION("Plotter", "servo-up", NUMBER, output.plotter.servo_up, "S", "0"), .max = 65535,
     .help = "The S of M3 that lifts the pen; 0 is sent as M5."},
    {OPTION("Plotter", "servo-down", NUMBER, output.plotter.servo_down, "S", "1000"), .max = 65535,
     .help = "The S of M3 that lowers the pen."},
    {OPTION("Plotter", "pen-delay", NUMBER, output.plotter.pen_delay, "S", "auto"), .automatic = true, .max = 10,
     .unit = "seconds", .help = "The wait after the pen rises or falls in G-code; by default 0.2 for a servo."},

    {OPTION("Machine", "backend", CHOICE, backend, "NAME", "auto"), .choices = backend_names,
     .help = "Where lines are found. opencl takes a GPU, or else any OpenCL device; auto a GPU where it is faster."},
    {OPTION("Machine", "threads", INTEGER, threads, "N", "0"), .max = 1024,
     .help = "Threads to use; 0 for one a core. Any number gives the same drawing."},
    {OPTION("Machine", "simd", CHOICE, simd, "NAME", "auto"), .choices = simd_names,
     .help = "The instruction set. Each gives the same drawing."},
    {OPTION("Machine", "cull", SWITCH, cull, NULL, "on"),
     .help = "Culling skips parts of the surface that cannot hold a visible line, and changes only the time."},
};

const dp_option *dp_option_at(size_t index) {
    return index < DP_COUNT_OF(table) ? &table[index] : NULL;
}

const char *dp_line_type_name(dp_line_type type) {
    return (unsigned)type < DP_LINE_TYPE_COUNT ? dp_line_names[type] : NULL;
}

const char *dp_shading_name(dp_shading shading) {
    return (unsigned)shading < DP_SHADING_COUNT ? shading_names[shading] : NULL;
}
