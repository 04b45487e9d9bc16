#include "shapes.h"

#include "unit.h"

#include <stdio.h>

static shape with_room(size_t vertices, size_t triangles) {
    shape s = {.positions = calloc(vertices, 3 * sizeof(double)), .triangles = calloc(triangles, 3 * sizeof(uint32_t))};
    require(s.positions && s.triangles, "out of memory");
    return s;
}

static uint32_t add_vertex(shape *s, d3 p) {
    d3_store(s->positions + 3 * s->vertex_count, p);
    return (uint32_t)s->vertex_count++;
}

static void add_triangle(shape *s, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(s->triangles + 3 * s->triangle_count++, (uint32_t[]){a, b, c}, 3 * sizeof(uint32_t));
}

// Squares between rows of vertices. An index past the last row or column wraps round.
static void add_grid(shape *s, int columns, int rows, int across, int down) {
    for (int j = 0; j < down; j++)
        for (int i = 0; i < across; i++) {
            int right = (i + 1) % columns, row = j * columns, next = (j + 1) % rows * columns;
            add_triangle(s, row + i, row + right, next + right);
            add_triangle(s, row + i, next + right, next + i);
        }
}

// The cube from -1 to 1, with its lattice spaced at equal angles from the centre.
static shape cube(int cells) {
    size_t side = (size_t)cells + 1;
    shape s = with_room(6 * side * side, 12 * (size_t)cells * (size_t)cells);
    uint32_t *numbers = calloc(side * side * side, sizeof *numbers); // 1 + the vertex at each lattice point
    require(numbers, "out of memory");
    for (int face = 0; face < 6; face++)
        for (int cell = 0; cell < cells * cells; cell++) {
            int axis = face / 2, far = face % 2;
            uint32_t corners[4];
            for (int k = 0; k < 4; k++) {
                int at[3];
                at[axis] = far * cells;
                at[(axis + 2 - far) % 3] = cell % cells + (k == 1 || k == 2);
                at[(axis + 1 + far) % 3] = cell / cells + (k >= 2);
                double p[3];
                for (int c = 0; c < 3; c++)
                    p[c] = at[c] % cells ? tan(M_PI / 4 * (2 * at[c] - cells) / cells) : at[c] ? 1 : -1;
                uint32_t *number = &numbers[(at[0] * side + at[1]) * side + at[2]];
                if (!*number) *number = 1 + add_vertex(&s, d3_load(p));
                corners[k] = *number - 1;
            }
            // Diagonals point at the cube's corners, so that the mesh has the cube's symmetry.
            int first = (2 * (cell % cells) < cells) != (2 * (cell / cells) < cells);
            add_triangle(&s, corners[first], corners[first + 1], corners[first + 2]);
            add_triangle(&s, corners[first], corners[first + 2], corners[(first + 3) % 4]);
        }
    free(numbers);
    return s;
}

static shape stretched(shape s, d3 by) {
    for (size_t v = 0; v < s.vertex_count; v++) {
        d3 p = vertex_of(&s, v);
        d3_store(s.positions + 3 * v, (d3){p.x * by.x, p.y * by.y, p.z * by.z});
    }
    return s;
}

shape superellipsoid(d3 radii, double p, int cells) {
    shape s = cube(cells);
    for (size_t v = 0; v < s.vertex_count; v++) {
        d3 q = vertex_of(&s, v);
        double norm = pow(pow(fabs(q.x), p) + pow(fabs(q.y), p) + pow(fabs(q.z), p), 1 / p);
        d3_store(s.positions + 3 * v, d3_scale(q, 1 / norm));
    }
    return stretched(s, radii);
}

shape sphere(double radius, int cells) {
    return superellipsoid((d3){radius, radius, radius}, 2, cells);
}

shape box(d3 size) {
    return stretched(cube(1), d3_scale(size, 0.5));
}

shape cylinder(double radius, double height, int around, int along, bool capped) {
    shape s = with_room((size_t)around * (along + 1) + 2, 2 * (size_t)around * (along + 1));
    for (int j = 0; j <= along; j++)
        for (int i = 0; i < around; i++) {
            double angle = 2 * M_PI * i / around;
            add_vertex(&s, (d3){radius * cos(angle), radius * sin(angle), height * ((double)j / along - 0.5)});
        }
    add_grid(&s, around, along + 1, around, along);
    if (!capped) return s;
    uint32_t bottom = add_vertex(&s, (d3){0, 0, -height / 2}), top = add_vertex(&s, (d3){0, 0, height / 2});
    for (int i = 0; i < around; i++) {
        add_triangle(&s, bottom, (i + 1) % around, i);
        add_triangle(&s, top, along * around + i, along * around + (i + 1) % around);
    }
    return s;
}

shape torus(double major, double minor, int around, int across) {
    shape s = with_room((size_t)around * across, 2 * (size_t)around * across);
    for (int j = 0; j < across; j++)
        for (int i = 0; i < around; i++) {
            double u = 2 * M_PI * i / around, v = 2 * M_PI * j / across, reach = major + minor * cos(v);
            add_vertex(&s, (d3){reach * cos(u), reach * sin(u), minor * sin(v)});
        }
    add_grid(&s, around, across, around, across);
    return s;
}

shape height_field(double (*height)(double x, double y), int cells) {
    shape s = with_room(((size_t)cells + 1) * (cells + 1), 2 * (size_t)cells * cells);
    for (int j = 0; j <= cells; j++)
        for (int i = 0; i <= cells; i++) {
            double x = 2.0 * i / cells - 1, y = 2.0 * j / cells - 1;
            add_vertex(&s, (d3){x, y, height(x, y)});
        }
    add_grid(&s, cells + 1, cells + 1, cells, cells);
    return s;
}

void move_shape(shape *s, d3 offset) {
    for (size_t v = 0; v < s->vertex_count; v++) d3_store(s->positions + 3 * v, d3_add(vertex_of(s, v), offset));
}

void add_shape(dp_scene *scene, const char *name, shape s) {
    dp_error error;
    dp_mesh_arrays arrays = {.name = name,
                             .positions = s.positions,
                             .vertex_count = s.vertex_count,
                             .triangles = s.triangles,
                             .triangle_count = s.triangle_count,
                             .colors = s.colors,
                             .materials = s.materials};
    bool added = dp_scene_add_mesh(scene, &arrays, &error);
    free(s.positions), free(s.triangles), free(s.colors), free(s.materials);
    require(added, "%s", error.message);
}

dp_scene *scene_of(shape s) {
    dp_scene *scene = dp_scene_create(NULL);
    require(scene, "out of memory");
    add_shape(scene, "shape", s);
    return scene;
}

dp_options options_from(const char *settings) {
    dp_options options = dp_options_default();
    options.threads = 1;
    char name[64], value[256];
    for (int used = 0; sscanf(settings, " %63[^= ]=%255s%n", name, value, &used) == 2; settings += used) {
        dp_error error;
        require(dp_options_set(&options, name, value, &error), "%s", error.message);
    }
    require(!settings[strspn(settings, " ")], "not NAME=VALUE: %s", settings);
    return options;
}

dp_drawing draw_model(dp_model *model, const dp_scene *scene, const dp_options *options) {
    dp_error error;
    dp_camera camera;
    dp_drawing drawing = {0};
    require(dp_scene_camera(scene, options, &camera, &error) && dp_draw(model, options, &camera, &drawing, &error),
            "%s", error.message);
    return drawing;
}

dp_drawing draw_scene(const dp_scene *scene, const char *settings, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, settings);
    vsnprintf(text, sizeof text, settings, arguments);
    va_end(arguments);
    dp_options options = options_from(text);
    dp_model *model = dp_model_create(scene, NULL, NULL);
    require(model, "out of memory");
    dp_drawing drawing = draw_model(model, scene, &options);
    dp_model_destroy(model);
    dp_options_free(&options);
    return drawing;
}

#define FOR_STROKES(s, drawing, family)                                                                                \
    for (const dp_stroke *(s) = (drawing)->strokes; (s) && (s) < (drawing)->strokes + (drawing)->stroke_count; (s)++)  \
        if ((family) == ANY_LINE || (s)->type == (family))

typedef d3 (*locator)(const dp_stroke *stroke, size_t point);

static d3 on_page(const dp_stroke *stroke, size_t point) {
    return (d3){stroke->xy[2 * point], stroke->xy[2 * point + 1], 0};
}

static d3 in_world(const dp_stroke *stroke, size_t point) {
    return d3_load(stroke->xyz + 3 * point);
}

size_t count_strokes(const dp_drawing *drawing, dp_line_type type) {
    size_t count = 0;
    FOR_STROKES(s, drawing, type) count++;
    return count;
}

static double length_of(const dp_drawing *drawing, dp_line_type type, locator at) {
    double length = 0;
    FOR_STROKES(s, drawing, type) {
        for (size_t i = 1; i < s->count; i++) length += d3_length(d3_sub(at(s, i), at(s, i - 1)));
    }
    return length;
}

double page_length(const dp_drawing *drawing, dp_line_type type) {
    return length_of(drawing, type, on_page);
}

double world_length(const dp_drawing *drawing, dp_line_type type) {
    return length_of(drawing, type, in_world);
}

static nearest nearest_to(const dp_drawing *drawing, dp_line_type type, d3 point, locator at) {
    nearest best = {.distance = INFINITY};
    FOR_STROKES(s, drawing, type) {
        for (size_t i = 1; i < s->count; i++) {
            d3 along = d3_sub(at(s, i), at(s, i - 1)), to = d3_sub(point, at(s, i - 1));
            double t = fmin(fmax(d3_dot(to, along) / d3_dot(along, along), 0), 1);
            double distance = d3_length(d3_step(to, along, -t));
            if (distance < best.distance) best = (nearest){s, distance, t < 0.5 ? i - 1 : i};
        }
    }
    return best;
}

nearest nearest_in_world(const dp_drawing *drawing, dp_line_type type, d3 point) {
    return nearest_to(drawing, type, point, in_world);
}

nearest nearest_on_page(const dp_drawing *drawing, dp_line_type type, double x, double y) {
    return nearest_to(drawing, type, (d3){x, y, 0}, on_page);
}

double worst_over(const dp_drawing *drawing, dp_line_type type, double (*error)(d3 point)) {
    double worst = 0;
    FOR_STROKES(s, drawing, type) {
        for (size_t i = 0; i < s->count; i++) worst = fmax(worst, fabs(error(in_world(s, i))));
    }
    return worst;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_stroke(const dp_stroke *a, const dp_stroke *b) {
    size_t floats = a->count * sizeof(float);
    return a->count == b->count && a->id == b->id && a->type == b->type && a->bend == b->bend &&
           a->visible == b->visible && a->closed == b->closed && a->dash == b->dash &&
           strcmp(a->object, b->object) == 0 && same_bytes(a->color, b->color, sizeof a->color) &&
           same_bytes(a->xy, b->xy, 2 * floats) && same_bytes(a->xyz, b->xyz, 3 * a->count * sizeof(double)) &&
           same_bytes(a->width, b->width, floats) && same_bytes(a->opacity, b->opacity, floats) &&
           same_bytes(a->u, b->u, floats);
}

bool same_drawing(const dp_drawing *a, const dp_drawing *b) {
    if (a->width != b->width || a->height != b->height || a->stroke_count != b->stroke_count ||
        !same_bytes(a->ground, b->ground, sizeof a->ground))
        return false;
    for (size_t i = 0; i < a->stroke_count; i++)
        if (!same_stroke(&a->strokes[i], &b->strokes[i])) return false;
    if (!a->underlay || !b->underlay) return a->underlay == b->underlay;
    return same_bytes(a->underlay, b->underlay, (size_t)a->width * (size_t)a->height * sizeof *a->underlay);
}
