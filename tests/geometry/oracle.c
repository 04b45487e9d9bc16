#include "oracle.h"

#include "unit.h"

typedef struct face {
    const uint32_t *corners;
    d3 points[3], normal;
    double area;
} face;

static face face_of(const oracle *o, size_t triangle) {
    face f = {.corners = o->mesh.triangles + 3 * triangle};
    for (int k = 0; k < 3; k++) f.points[k] = vertex_of(&o->mesh, f.corners[k]);
    d3 cross = d3_cross(d3_sub(f.points[1], f.points[0]), d3_sub(f.points[2], f.points[0]));
    f.normal = d3_unit(cross), f.area = d3_length(cross) / 2;
    return f;
}

// From corner k to the corner `step` farther on.
static d3 side(const face *f, int k, int step) {
    return d3_sub(f->points[(k + step) % 3], f->points[k % 3]);
}

static d3 perpendicular_to(d3 n) {
    return d3_unit(d3_cross(n, fabs(n.x) < 0.5 ? (d3){1, 0, 0} : (d3){0, 1, 0}));
}

// Max 1999.
static void find_normals(oracle *o) {
    for (size_t t = 0; t < o->mesh.triangle_count; t++) {
        face f = face_of(o, t);
        for (int k = 0; k < 3; k++) {
            d3 *normal = &o->at[f.corners[k]].normal;
            *normal =
                d3_step(*normal, f.normal, f.area / pow(d3_length(side(&f, k, 1)) * d3_length(side(&f, k, 2)), 2));
        }
    }
    for (size_t v = 0; v < o->mesh.vertex_count; v++) o->at[v].normal = d3_unit(o->at[v].normal);
}

// Meyer et al. 2003, figure 4.
static double mixed_area(const face *f, int k) {
    double cotangents[3];
    for (int i = 0; i < 3; i++) cotangents[i] = d3_dot(side(f, k + i, 1), side(f, k + i, 2)) / (2 * f->area);
    if (cotangents[0] < 0) return f->area / 2;
    if (cotangents[1] < 0 || cotangents[2] < 0) return f->area / 4;
    return (pow(d3_length(side(f, k, 1)), 2) * cotangents[2] + pow(d3_length(side(f, k, 2)), 2) * cotangents[1]) / 8;
}

// Rusinkiewicz 2004, equation 5: six equations for (uu, uv, vv) in the frame u, v, by least squares and Cramer's rule.
static d3 face_form(const oracle *o, const face *f, d3 u, d3 v) {
    d3 m[3] = {{0, 0, 0}}, right = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        d3 edge = side(f, k, 1), turn = d3_sub(o->at[f->corners[(k + 1) % 3]].normal, o->at[f->corners[k]].normal);
        d3 rows[2] = {{d3_dot(edge, u), d3_dot(edge, v), 0}, {0, d3_dot(edge, u), d3_dot(edge, v)}};
        for (int i = 0; i < 2; i++) {
            m[0] = d3_step(m[0], rows[i], rows[i].x), m[1] = d3_step(m[1], rows[i], rows[i].y);
            m[2] = d3_step(m[2], rows[i], rows[i].z), right = d3_step(right, rows[i], d3_dot(turn, i ? v : u));
        }
    }
    d3 minors = {d3_dot(right, d3_cross(m[1], m[2])), d3_dot(right, d3_cross(m[2], m[0])),
                 d3_dot(right, d3_cross(m[0], m[1]))};
    return d3_scale(minors, 1 / d3_dot(m[0], d3_cross(m[1], m[2])));
}

// By the least rotation that takes `from` to `to` (Rodrigues).
static d3 rotated(d3 a, d3 from, d3 to) {
    d3 axis = d3_unit(d3_cross(from, to));
    double cosine = d3_dot(from, to);
    return d3_step(d3_add(d3_scale(a, cosine), d3_cross(d3_cross(from, to), a)), axis, d3_dot(axis, a) * (1 - cosine));
}

static double form_of(d3 form, d3 u, d3 v, d3 a, d3 b) {
    return form.x * d3_dot(a, u) * d3_dot(b, u) + form.z * d3_dot(a, v) * d3_dot(b, v) +
           form.y * (d3_dot(a, u) * d3_dot(b, v) + d3_dot(a, v) * d3_dot(b, u));
}

// Of a symmetric matrix (xx, xy, yy): the angle of the eigenvector whose eigenvalue is greater in size.
static double major_angle(d3 m) {
    return atan2(2 * m.y, m.x - m.z) / 2 + (m.x + m.z < 0 ? M_PI / 2 : 0);
}

static void find_curvature(oracle *o) {
    d3 *forms = calloc(o->mesh.vertex_count, sizeof *forms);
    require(forms, "out of memory");
    for (size_t t = 0; t < o->mesh.triangle_count; t++) {
        face f = face_of(o, t);
        d3 u = perpendicular_to(f.normal), v = d3_cross(f.normal, u), form = face_form(o, &f, u, v);
        for (int k = 0; k < 3; k++) {
            oracle_vertex *at = o->at + f.corners[k];
            d3 a = rotated(perpendicular_to(at->normal), at->normal, f.normal), b = d3_cross(f.normal, a);
            d3 turned = {form_of(form, u, v, a, a), form_of(form, u, v, a, b), form_of(form, u, v, b, b)};
            forms[f.corners[k]] = d3_step(forms[f.corners[k]], turned, mixed_area(&f, k));
            at->area += mixed_area(&f, k);
        }
    }
    for (size_t i = 0; i < o->mesh.vertex_count; i++) {
        oracle_vertex *at = o->at + i;
        d3 u = perpendicular_to(at->normal), v = d3_cross(at->normal, u), form = d3_scale(forms[i], 1 / at->area);
        at->e1 = d3_step(d3_scale(u, cos(major_angle(form))), v, sin(major_angle(form)));
        at->k1 = form_of(form, u, v, at->e1, at->e1), at->k2 = form.x + form.z - at->k1;
    }
    free(forms);
}

oracle oracle_for(shape mesh) {
    oracle o = {mesh, calloc(mesh.vertex_count, sizeof *o.at)};
    require(o.at, "out of memory");
    find_normals(&o);
    find_curvature(&o);
    return o;
}

// Zhang's appendix: face gradients of the shade or the strength, averaged by area and projected on each tangent plane.
static d3 *gradients(const oracle *o, bool of_shade) {
    require(o->mesh.vertex_count > 0, "no vertices");
    d3 *sums = calloc(o->mesh.vertex_count, sizeof *sums);
    double *areas = calloc(o->mesh.vertex_count, sizeof *areas);
    require(sums && areas, "out of memory");
    for (size_t t = 0; t < o->mesh.triangle_count; t++) {
        face f = face_of(o, t);
        d3 gradient = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            const oracle_vertex *at = o->at + f.corners[k];
            gradient = d3_step(gradient, d3_cross(f.normal, side(&f, k + 1, 1)),
                               (of_shade ? at->shade : at->strength) / (2 * f.area));
        }
        for (int k = 0; k < 3; k++)
            sums[f.corners[k]] = d3_step(sums[f.corners[k]], gradient, f.area), areas[f.corners[k]] += f.area;
    }
    for (size_t v = 0; v < o->mesh.vertex_count; v++)
        sums[v] = d3_scale(d3_step(sums[v], o->at[v].normal, -d3_dot(sums[v], o->at[v].normal)), 1 / areas[v]);
    free(areas);
    return sums;
}

static void find_slopes(oracle *o) {
    d3 *of_strength = gradients(o, false);
    for (size_t v = 0; v < o->mesh.vertex_count; v++) o->at[v].slope = d3_dot(of_strength[v], o->at[v].across);
    free(of_strength);
}

static d3 view_at(const oracle *o, size_t v, d3 eye, bool parallel) {
    return d3_unit(parallel ? eye : d3_sub(eye, vertex_of(&o->mesh, v)));
}

// Judd, equations 1 and 2, with the projection written out and inverted.
void oracle_apparent_ridges(oracle *o, d3 eye, bool parallel) {
    for (size_t v = 0; v < o->mesh.vertex_count; v++) {
        oracle_vertex *at = o->at + v;
        d3 view = view_at(o, v, eye, parallel), s1 = perpendicular_to(view), s2 = d3_cross(view, s1);
        d3 r1 = at->e1, r2 = d3_cross(at->normal, r1);
        double a = d3_dot(r1, s1), b = d3_dot(r2, s1), c = d3_dot(r1, s2), d = d3_dot(r2, s2), det = a * d - b * c;
        double inverse[2][2] = {{d / det, -b / det}, {-c / det, a / det}};
        d3 first = {at->k1 * inverse[0][0], at->k2 * inverse[1][0], 0},
           second = {at->k1 * inverse[0][1], at->k2 * inverse[1][1], 0}; // the columns of Q
        double angle = major_angle((d3){d3_dot(first, first), d3_dot(first, second), d3_dot(second, second)});
        double x = cos(angle), y = sin(angle);
        at->shade = d3_dot(view, at->normal);
        at->strength = d3_length(d3_step(d3_scale(first, x), second, y));
        at->across = d3_unit(
            d3_step(d3_scale(r1, inverse[0][0] * x + inverse[0][1] * y), r2, inverse[1][0] * x + inverse[1][1] * y));
    }
    find_slopes(o);
}

// Zhang, section 3.2.
void oracle_pels(oracle *o, d3 eye, bool parallel) {
    for (size_t v = 0; v < o->mesh.vertex_count; v++)
        o->at[v].shade = d3_dot(o->at[v].normal, view_at(o, v, eye, parallel));
    d3 *of_shade = gradients(o, true);
    for (size_t v = 0; v < o->mesh.vertex_count; v++)
        o->at[v].strength = d3_length(of_shade[v]), o->at[v].across = d3_unit(of_shade[v]);
    free(of_shade);
    find_slopes(o);
}

static d3 uphill(const oracle_vertex *at) {
    return d3_scale(at->across, at->slope > 0 ? 1 : -1);
}

static bool changes_sign(const oracle_vertex *a, const oracle_vertex *b, bool pel) {
    return pel ? (a->slope > 0) != (b->slope > 0) : d3_dot(uphill(a), uphill(b)) < 0;
}

// Judd, figure 6. For PELs the trimming test holds on the triangle's mean, and d must not jump by 60 degrees.
bool oracle_segment(const oracle *o, size_t triangle, bool pel, d3 *ends) {
    face f = face_of(o, triangle);
    for (int lone = 0; lone < 3; lone++) {
        const oracle_vertex *at[3];
        for (int k = 0; k < 3; k++) at[k] = o->at + f.corners[(lone + k) % 3];
        if (!changes_sign(at[0], at[1], pel) || !changes_sign(at[0], at[2], pel) || changes_sign(at[1], at[2], pel))
            continue;
        for (int k = 1; k < 3; k++) {
            double t = fabs(at[0]->slope) / (fabs(at[0]->slope) + fabs(at[k]->slope));
            ends[k - 1] = d3_step(f.points[lone], side(&f, lone, k), t);
            if (pel ? d3_dot(at[0]->across, at[k]->across) < 0.5 : at[0]->shade * at[k]->shade < 0) return false;
        }
        d3 along = d3_unit(d3_sub(ends[1], ends[0]));
        double sum = 0, least = INFINITY;
        for (int k = 0; k < 3; k++) {
            d3 to_line = d3_sub(ends[0], f.points[(lone + k) % 3]);
            double toward = d3_dot(uphill(at[k]), d3_unit(d3_step(to_line, along, -d3_dot(to_line, along))));
            sum += toward, least = fmin(least, toward);
        }
        return (pel ? sum : least) > 0;
    }
    return false;
}
