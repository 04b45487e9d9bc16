// Every instruction set that the machine has, against the oracle: each pass, and then the lines on the page.
#include "oracle.h"
#include "prepared.h"
#include "unit.h"

static const d3 EYE = {0, 0, 6};

static double hills(double x, double y) {
    return 0.1 * sin(5 * x + 2 * y + 1) * cos(4 * y - x) + 0.3 * (2 - x * x - y * y);
}

// A closed surface, and one whose border has open rings.
static shape subject(bool open) {
    return open ? height_field(hills, 60) : lumpy_ball(32);
}

static void free_oracle(oracle o) {
    free(o.at), free(o.mesh.positions), free(o.mesh.triangles);
}

static const oracle_vertex *twin_of(const prepared *p, const oracle *o, size_t vertex) {
    return o->at + p->surface->source_vertices[vertex];
}

static void check_shape(const prepared *p, const oracle *o) {
    const dp_fields *fields = &p->surface->fields;
    assert_int_equal(p->surface->vertex_count, o->mesh.vertex_count);
    for (size_t v = 0; v < p->surface->vertex_count; v++) {
        const oracle_vertex *at = twin_of(p, o, v);
        assert_near(d3_length(d3_sub(normal_at(p, v), at->normal)), 0, 1e-5);
        assert_near(fields->area[v] * p->unit * p->unit / at->area, 1, 1e-4);
        assert_near((fields->k1[v] + fields->k2[v]) / p->unit, at->k1 + at->k2, 1e-3);
        assert_near(fabsf(fields->k1[v] - fields->k2[v]) / p->unit, fabs(at->k1 - at->k2), 1e-3);
        if (fabs(at->k1) - fabs(at->k2) > 0.1) assert_near(d3_length(d3_cross(e1_at(p, v), at->e1)), 0, 3e-3);
    }
}

// Strengths must agree everywhere. Where a direction is nearly undefined, or q1 nearly infinite beside the contour,
// rounding decides, so directions and slopes may differ at one vertex in a hundred.
static void check_passes(const prepared *p, const oracle *o, bool pel) {
    size_t astray = 0;
    for (size_t v = 0; v < p->surface->vertex_count; v++) {
        const oracle_vertex *at = twin_of(p, o, v);
        if (pel) assert_near(p->data->shade[v], at->shade, 1e-5);
        if (pel || fabs(at->shade) > 0.01)
            assert_near(p->data->strength[v] / p->unit, at->strength, 2e-3 * (1 + at->strength));
        double sign = !pel && d3_dot(across_at(p, v), at->across) < 0 ? -1 : 1;
        astray += d3_length(d3_step(at->across, across_at(p, v), -sign)) > 2e-3 ||
                  fabs(sign * p->data->value[v] / p->unit / p->unit - at->slope) > 0.01 * (1 + fabs(at->slope));
    }
    require(astray < p->surface->vertex_count / 100, "%zu of %u vertices differ", astray, p->surface->vertex_count);
}

TEST(passes_agree) {
    for (int open = 0; open < 2; open++) {
        oracle o = oracle_for(subject(open));
        for (dp_simd simd = DP_SIMD_BASELINE; simd <= DP_SIMD_AVX512; simd++) {
            if (!dp_kernels_for(simd)) continue;
            prepared *p = prepare(subject(open), 0, simd);
            check_shape(p, &o);
            for (int parallel = 0; parallel < 2; parallel++) {
                look_from(p, EYE, parallel);
                oracle_apparent_ridges(&o, EYE, parallel);
                run_pass(p, DP_PASS_view_curvature), run_pass(p, DP_PASS_apparent_slope);
                check_passes(p, &o, false);
                oracle_pels(&o, EYE, parallel);
                run_pass(p, DP_PASS_diffuse), run_pass(p, DP_PASS_shade_gradient), run_pass(p, DP_PASS_strength_slope);
                check_passes(p, &o, true);
            }
            release(p);
        }
        free_oracle(o);
    }
}

// Onto a page 1000 pixels square that shows 4 units at the origin.
static d3 projected(d3 point, bool parallel) {
    double scale = parallel ? 250 : 250 * EYE.z / (EYE.z - point.z);
    return (d3){500 + scale * point.x, 500 - scale * point.y, 0};
}

// The oracle's lines are drawn to a tenth of a pixel, and as the lengths agree, nothing else is.
static void check_lines(const dp_drawing *drawing, const oracle *o, dp_line_type type, bool parallel) {
    double length = 0, missed = 0;
    for (size_t t = 0; t < o->mesh.triangle_count; t++) {
        d3 ends[2];
        if (!oracle_segment(o, t, type == DP_LINE_PEL, ends)) continue;
        d3 a = projected(ends[0], parallel), b = projected(ends[1], parallel), middle = d3_lerp(a, b, 0.5);
        length += d3_length(d3_sub(a, b));
        if (nearest_on_page(drawing, type, middle.x, middle.y).distance > 0.1) missed += d3_length(d3_sub(a, b));
    }
    require(length > 1000, "only %g pixels of line", length);
    assert_near(missed / length, 0, 0.01);
    assert_near(page_length(drawing, type) / length, 1, 0.01);
}

TEST(lines_agree) {
    static const char *const SETS[] = {"auto", "baseline", "avx2", "avx512"};
    for (int variant = 0; variant < 4; variant++) {
        bool open = variant & 1, parallel = variant & 2;
        oracle o = oracle_for(subject(open));
        dp_scene *scene = scene_of(subject(open));
        for (dp_simd simd = DP_SIMD_BASELINE; simd <= DP_SIMD_AVX512; simd++) {
            if (!dp_kernels_for(simd)) continue;
            dp_drawing drawing = draw_scene(
                scene,
                "lines=contour,apparent-ridge,pel raw=on smooth=0 threshold=0 crease-angle=180 hidden=dashed "
                "size=1000x1000 eye=0,0,6 target=0,0,0 simd=%s %s=%.12f",
                SETS[simd], parallel ? "ortho-height" : "fov", parallel ? 4 : atan(2 / EYE.z) * 360 / M_PI);
            oracle_apparent_ridges(&o, EYE, parallel);
            check_lines(&drawing, &o, DP_LINE_APPARENT_RIDGE, parallel);
            oracle_pels(&o, EYE, parallel);
            check_lines(&drawing, &o, DP_LINE_PEL, parallel);
            dp_drawing_free(&drawing);
        }
        dp_scene_destroy(scene);
        free_oracle(o);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(passes_agree), cmocka_unit_test(lines_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
