#include "lights.h"

#include "canvas.h"
#include "live.h"
#include "notices.h"
#include "pick.h"
#include "tools.h"
#include "vec.h"

static const double LEAST_DIAL = 24; // the screen's pixels

int lights_count(void) {
    const dp_options *options = &project_document()->options;
    bool lit = false;
    for (size_t i = 0; i < options->light_count; i++) lit |= options->lights[i].region_radius == 0;
    return (int)options->light_count + !lit;
}

dp_light lights_at(int index) {
    const dp_options *options = &project_document()->options;
    return (size_t)index < options->light_count ? options->lights[index] : (dp_light){DP_LIGHT_HEAD, .intensity = 1};
}

static vec lit_place(const dp_light *light) {
    return vec_of(light->region_radius > 0 ? light->region_center : live_frame()->camera.target);
}

bool lights_dial(int index, dial *found) {
    const frame *shown = live_frame();
    dp_light light = lights_at(index);
    if (!shown) return false;
    *found = (dial){shown->page_width / 2.0, shown->page_height / 2.0,
                    0.47 * MIN(shown->page_width, shown->page_height), .region = light.region_radius > 0};
    if (found->region) {
        if ((guint)index >= shown->lights->len) return false;
        const dp_spot *spot = &g_array_index(shown->lights, dp_spot, index);
        found->x = spot->x, found->y = spot->y;
        found->radius = fmax(light.region_radius / spot->pixel_size, LEAST_DIAL / canvas_placing().zoom);
    }
    axes view = axes_of(&shown->camera);
    vec toward = vec_unit(light.kind == DP_LIGHT_HEAD
                              ? view.back
                              : vec_mix(1, vec_of(light.vector), -(light.kind == DP_LIGHT_POINT), lit_place(&light)));
    found->lamp_x = found->x + found->radius * vec_dot(toward, view.right);
    found->lamp_y = found->y - found->radius * vec_dot(toward, view.up);
    found->behind = vec_dot(toward, view.back) < -1e-3;
    return isfinite(found->lamp_x);
}

int lights_find(double x, double y, double reach) {
    int nearest = -1;
    reach *= 1.6; // to the tips of its rays
    dial each;
    for (int i = 0; project_document() && i < lights_count(); i++)
        if (lights_dial(i, &each) && hypot(each.lamp_x - x, each.lamp_y - y) < reach)
            nearest = i, reach = hypot(each.lamp_x - x, each.lamp_y - y);
    return nearest;
}

void lights_put(int index, const dp_light *light, const char *step_name, change kind) {
    dp_document *document = project_edit();
    dp_error error;
    if ((size_t)index < document->options.light_count)
        document->options.lights[index] = *light;
    else if (!dp_options_add_light(&document->options, light, &error))
        return notice_error(error.message), dp_document_destroy(document);
    bool mattered = lights_matter();
    project_commit(document, step_name, kind);
    if (lights_matter() && !mattered) notice("Lights shape photic extremum lines, so those are drawn now.");
    if (!lights_matter()) notice_with("None of these lines depends on light.", "Draw Photic Lines", "win.photic");
}

// A place on a dial of radius 1, with y upwards, as a direction in the world.
static vec direction_at(double x, double y) {
    axes view = axes_of(&live_frame()->camera);
    vec toward = vec_unit(axes_point(&view, x, y, sqrt(fmax(1 - x * x - y * y, 0))));
    return (vec){round(toward.x * 1e4) / 1e4, round(toward.y * 1e4) / 1e4, round(toward.z * 1e4) / 1e4};
}

void lights_aim(int index, double x, double y) {
    dial on;
    if (index >= lights_count() || !lights_dial(index, &on)) return;
    dp_light light = lights_at(index);
    vec toward = direction_at((x - on.x) / on.radius, (on.y - y) / on.radius), place = lit_place(&light);
    if (light.kind == DP_LIGHT_POINT)
        toward = vec_mix(1, place, vec_length(vec_mix(1, vec_of(light.vector), -1, place)), toward);
    else
        light.kind = DP_LIGHT_DIRECTIONAL;
    vec_put(light.vector, toward);
    lights_put(index, &light, "Aim light", CHANGE_GRADUAL);
}

// Each new one comes from another side, the first from the upper left.
static void add(dp_light light) {
    int index = (int)project_document()->options.light_count;
    double angle = 0.75 * G_PI - 1.9 * index;
    light.kind = DP_LIGHT_DIRECTIONAL, light.intensity = 1;
    vec_put(light.vector, direction_at(0.75 * cos(angle), 0.75 * sin(angle)));
    lights_put(index, &light, "Add light", CHANGE_STEP);
}

void lights_add(void) {
    if (live_frame()) add((dp_light){0}), tool_choose("light");
}

static void add_region(const dp_spot *spot, double radius) {
    if (!spot) return notice("Start on the model to light a region of it.");
    dp_light light = {.region_radius = fmax(radius, 4) * spot->pixel_size};
    vec_put(light.region_center, vec_of(spot->position));
    add(light);
}

void lights_add_region(double x, double y, double radius) {
    pick_surface(x, y, add_region, radius);
}

void lights_remove(int index) {
    if ((size_t)index >= project_document()->options.light_count) return;
    dp_document *document = project_edit();
    dp_options *options = &document->options;
    memmove(options->lights + index, options->lights + index + 1, (--options->light_count - index) * sizeof(dp_light));
    project_commit(document, "Remove light", CHANGE_STEP);
}

bool lights_matter(void) {
    const dp_options *options = &project_document()->options;
    return dp_options_lines(options) & (DP_LINE_BIT(DP_LINE_PEL) | DP_LINE_BIT(DP_LINE_ISOPHOTE));
}

void lights_draw_their_lines(void) {
    dp_document *document = project_edit();
    uint32_t lines = dp_options_lines(&document->options) & ~DP_LINE_BIT(DP_LINE_APPARENT_RIDGE);
    document->options.lines = lines | DP_LINE_BIT(DP_LINE_PEL);
    project_commit(document, "Lines", CHANGE_STEP);
}
