#include "meshes/spoil.h"

#include "unit.h"

#include <malloc.h>

static void *resized(void *items, size_t count, size_t size) {
    if (items && malloc_usable_size(items) >= count * size) return items;
    void *memory = reallocarray(items, 2 * count + 1, size);
    require(memory, "out of memory");
    return memory;
}

static uint32_t push_vertex(shape *s, d3 point) {
    s->positions = resized(s->positions, 3 * (s->vertex_count + 1), sizeof(double));
    d3_store(s->positions + 3 * s->vertex_count, point);
    return (uint32_t)s->vertex_count++;
}

static void push_corners(shape *s, uint32_t a, uint32_t b, uint32_t c) {
    s->triangles = resized(s->triangles, 3 * (s->triangle_count + 1), sizeof(uint32_t));
    memcpy(s->triangles + 3 * s->triangle_count++, (uint32_t[]){a, b, c}, 3 * sizeof(uint32_t));
}

void push_triangle(shape *s, d3 a, d3 b, d3 c) {
    uint32_t first = push_vertex(s, a);
    push_vertex(s, b), push_vertex(s, c);
    push_corners(s, first, first + 1, first + 2);
}

void push_quad(shape *s, d3 a, d3 b, d3 c, d3 d) {
    push_triangle(s, a, b, c), push_triangle(s, a, c, d);
}

static d3 corner_of(const shape *s, size_t corner) {
    return vertex_of(s, s->triangles[corner]);
}

static void free_shape(shape s) {
    free(s.positions), free(s.triangles);
}

shape joined(shape a, shape b) {
    uint32_t first = (uint32_t)a.vertex_count;
    for (size_t v = 0; v < b.vertex_count; v++) push_vertex(&a, vertex_of(&b, v));
    for (const uint32_t *t = b.triangles; t < b.triangles + 3 * b.triangle_count; t += 3)
        push_corners(&a, first + t[0], first + t[1], first + t[2]);
    free_shape(b);
    return a;
}

shape moved(shape s, d3 offset) {
    move_shape(&s, offset);
    return s;
}

shape transformed(shape s, dp_transform transform) {
    for (size_t v = 0; v < s.vertex_count; v++)
        d3_store(s.positions + 3 * v, dp_transform_point(&transform, vertex_of(&s, v)));
    return s;
}

static d3 turn(d3 v, d3 axis, double angle) {
    return d3_step(d3_step(d3_scale(v, cos(angle)), d3_cross(axis, v), sin(angle)), axis,
                   d3_dot(axis, v) * (1 - cos(angle)));
}

dp_transform turning(d3 axis, double degrees) {
    double angle = dp_radians(degrees);
    axis = d3_unit(axis);
    return (dp_transform){.x = turn((d3){1, 0, 0}, axis, angle),
                          .y = turn((d3){0, 1, 0}, axis, angle),
                          .z = turn((d3){0, 0, 1}, axis, angle)};
}

static uint32_t *permutation(size_t count, uint64_t *seed) {
    uint32_t *order = calloc(count + 1, sizeof *order);
    require(order, "out of memory");
    for (size_t i = 0; i < count; i++) {
        size_t other = (size_t)random_between(seed, 0, (double)i + 1);
        order[i] = order[other], order[other] = (uint32_t)i;
    }
    return order;
}

shape shuffled(shape s, uint64_t *seed) {
    uint32_t *places = permutation(s.vertex_count, seed), *order = permutation(s.triangle_count, seed);
    shape out = {.positions = resized(NULL, 3 * s.vertex_count, sizeof(double)), .vertex_count = s.vertex_count};
    for (size_t v = 0; v < s.vertex_count; v++) d3_store(out.positions + 3 * places[v], vertex_of(&s, v));
    for (size_t i = 0; i < s.triangle_count; i++) {
        const uint32_t *t = s.triangles + 3 * order[i];
        int k = (int)random_between(seed, 0, 3);
        push_corners(&out, places[t[k]], places[t[(k + 1) % 3]], places[t[(k + 2) % 3]]);
    }
    free(places), free(order), free_shape(s);
    return out;
}

static shape loose_copy(const shape *s) {
    shape out = {0};
    for (size_t first = 0; first < 3 * s->triangle_count; first += 3)
        push_triangle(&out, corner_of(s, first), corner_of(s, first + 1), corner_of(s, first + 2));
    return out;
}

shape unwelded(shape s, uint64_t *seed) {
    shape out = loose_copy(&s);
    free_shape(s);
    return shuffled(out, seed);
}

shape cracked(shape s, uint64_t *seed) {
    s = unwelded(s, seed);
    for (size_t i = 0; i < 3 * s.vertex_count; i++) s.positions[i] += random_between(seed, -5e-7, 5e-7);
    return s;
}

static shape flipped(shape s, double share, uint64_t *seed) {
    for (uint32_t *t = s.triangles; t < s.triangles + 3 * s.triangle_count; t += 3) {
        uint32_t first = t[0];
        if (random_between(seed, 0, 1) < share) t[0] = t[1], t[1] = first;
    }
    return s;
}

shape inside_out(shape s, uint64_t *seed) {
    return flipped(s, 1, seed);
}

shape mixed_winding(shape s, uint64_t *seed) {
    return flipped(s, 0.5, seed);
}

shape duplicated(shape s, uint64_t *seed) {
    for (size_t first = 0, end = 3 * s.triangle_count; first < end; first += 3)
        if (random_between(seed, 0, 3) < 1)
            push_corners(&s, s.triangles[first + 1], s.triangles[first + 2], s.triangles[first]);
    return s;
}

shape two_sided(shape s, uint64_t *seed) {
    return joined(inside_out(loose_copy(&s), seed), s);
}

d3 random_point(uint64_t *seed, double reach) {
    d3 point;
    point.x = random_between(seed, -reach, reach), point.y = random_between(seed, -reach, reach);
    point.z = random_between(seed, -reach, reach);
    return point;
}

shape with_slivers(shape s, uint64_t *seed) {
    for (size_t i = 0, corners = 3 * s.triangle_count; i < 12; i++) {
        size_t first = (size_t)random_between(seed, 0, (double)corners) / 3 * 3;
        d3 a = corner_of(&s, first), b = corner_of(&s, first + 1), far = random_point(seed, 8);
        push_triangle(&s, a, b, d3_lerp(a, b, 0.375));
        push_triangle(&s, a, a, b);
        push_triangle(&s, a, far, far);
        push_triangle(&s, far, d3_lerp(a, far, 0.5), a);
    }
    return s;
}

shape with_unused(shape s, uint64_t *seed) {
    for (int i = 0; i < 12; i++) push_vertex(&s, random_point(seed, 1e9));
    return shuffled(s, seed);
}

shape subdivided(shape s) {
    shape out = {0};
    for (size_t first = 0; first < 3 * s.triangle_count; first += 3) {
        d3 a = corner_of(&s, first), b = corner_of(&s, first + 1), c = corner_of(&s, first + 2);
        d3 ab = d3_scale(d3_add(a, b), 0.5), bc = d3_scale(d3_add(b, c), 0.5), ca = d3_scale(d3_add(c, a), 0.5);
        push_triangle(&out, a, ab, ca), push_triangle(&out, ab, b, bc);
        push_triangle(&out, ca, bc, c), push_triangle(&out, ab, bc, ca);
    }
    free_shape(s);
    return out;
}

dp_scene *scene_of_instances(shape s, const dp_transform *transforms, size_t count) {
    double *rows = resized(NULL, 12 * count, sizeof(double));
    for (size_t i = 0; i < count; i++) {
        const dp_transform *t = transforms + i;
        double matrix[12] = {t->x.x, t->y.x,      t->z.x, t->origin.x, t->x.y, t->y.y,
                             t->z.y, t->origin.y, t->x.z, t->y.z,      t->z.z, t->origin.z};
        memcpy(rows + 12 * i, matrix, sizeof matrix);
    }
    dp_error error = {0};
    dp_scene *scene = dp_scene_create(&error);
    dp_mesh_arrays arrays = {"instances",      s.positions,        s.vertex_count,          s.triangles,
                             s.triangle_count, .transforms = rows, .transform_count = count};
    require(scene && dp_scene_add_mesh(scene, &arrays, &error), "%s", error.message);
    free(rows), free_shape(s);
    return scene;
}
