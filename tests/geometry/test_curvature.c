// Normals, curvature, gradients and smoothing, against calculus.
#include "prepared.h"
#include "unit.h"

// The exact shape at a point: its normal, and the principal curvatures with the greater first.
typedef struct exact {
    d3 normal;
    double k1, k2;
} exact;

static exact on_sphere(d3 p) {
    return (exact){d3_unit(p), 0.5, 0.5};
}

static exact on_cylinder(d3 p) {
    return (exact){d3_unit((d3){p.x, p.y, 0}), 2, 0};
}

static exact on_torus(d3 p) {
    d3 core = d3_unit((d3){p.x, p.y, 0}), normal = d3_unit(d3_sub(p, core));
    return (exact){normal, 1 / 0.4, d3_dot(normal, core) / hypot(p.x, p.y)};
}

// The root mean square error of the curvatures and of the normal, as a share of k1 and in radians.
static double shape_error(shape s, exact (*truth)(d3), double smoothing) {
    prepared *p = prepare(s, smoothing, DP_SIMD_AUTO);
    double sum = 0, count = 0;
    for (size_t v = 0; v < p->surface->vertex_count; v++) {
        d3 point = point_at(p, v);
        if (truth == on_cylinder && fabs(point.z) > 0.5) continue; // normals lean at a border
        exact e = truth(point);
        sum += pow(p->surface->fields.k1[v] / p->unit / e.k1 - 1, 2) +
               pow((p->surface->fields.k2[v] / p->unit - e.k2) / e.k1, 2) +
               pow(d3_length(d3_sub(normal_at(p, v), e.normal)), 2);
        count++;
    }
    release(p);
    return sqrt(sum / count);
}

static void assert_converges(double coarse, double medium, double fine) {
    // Halving the edges at least halves the error, until single precision is all that is left.
    require(medium < fmax(0.55 * coarse, 1e-4) && fine < fmax(0.55 * medium, 1e-4) && fine < 0.003, "errors %g, %g, %g",
            coarse, medium, fine);
}

TEST(curvature_converges) {
    double errors[3][3];
    for (int i = 0; i < 3; i++) {
        errors[0][i] = shape_error(sphere(2, 6 << i), on_sphere, 0);
        errors[1][i] = shape_error(cylinder(0.5, 2, 16 << i, 12 << i, false), on_cylinder, 0);
        errors[2][i] = shape_error(torus(1, 0.4, 48 << i, 24 << i), on_torus, 0);
    }
    for (int i = 0; i < 3; i++) assert_converges(errors[i][0], errors[i][1], errors[i][2]);
}

TEST(smoothing_keeps_constant_curvature) {
    assert_near(shape_error(sphere(2, 48), on_sphere, 0.08), 0, 0.005);
    assert_near(shape_error(cylinder(0.5, 2, 128, 80, false), on_cylinder, 0.03), 0, 0.01);
}

TEST(e1_runs_round_the_tube_of_a_torus) {
    prepared *p = prepare(torus(1, 0.4, 96, 48), 0, DP_SIMD_AUTO);
    for (size_t v = 0; v < p->surface->vertex_count; v++) {
        d3 point = point_at(p, v);
        assert_near(d3_dot(e1_at(p, v), d3_unit((d3){-point.y, point.x, 0})), 0, 0.01);
    }
    release(p);
}

TEST(view_curvature_of_a_sphere_is_one_over_r_c) {
    prepared *p = prepare(sphere(2, 32), 0, DP_SIMD_AUTO);
    d3 eye = {3, 4, 5};
    for (int parallel = 0; parallel < 2; parallel++) {
        look_from(p, eye, parallel);
        run_pass(p, DP_PASS_view_curvature);
        for (size_t v = 0; v < p->surface->vertex_count; v++) {
            d3 normal = d3_unit(point_at(p, v)), view = d3_unit(parallel ? eye : d3_sub(eye, point_at(p, v)));
            double c = fabs(d3_dot(normal, view));
            if (c > 0.02) assert_near(p->data->strength[v] / p->unit * 2 * c, 1, 0.003);
            if (c < 0.9) assert_near(d3_dot(across_at(p, v), d3_unit(d3_cross(normal, view))), 0, 0.01);
        }
    }
    release(p);
}

static double tilted(double x, double y) {
    return 0.5 * x - 0.25 * y;
}

// The paper's appendix, as printed, would give (3, -5) for 3 x + 5 y.
TEST(gradient_of_a_linear_field_is_exact) {
    shape s = height_field(tilted, 12);
    uint64_t seed = 3;
    for (size_t v = 0; v < s.vertex_count; v++) {
        double x = vertex_of(&s, v).x + random_between(&seed, -0.04, 0.04),
               y = vertex_of(&s, v).y + random_between(&seed, -0.04, 0.04);
        d3_store(s.positions + 3 * v, (d3){x, y, tilted(x, y)});
    }
    prepared *p = prepare(s, 0, DP_SIMD_AUTO);
    d3 slope = {3, 5, 0}, normal = d3_unit((d3){-0.5, 0.25, 1});
    d3 expected = d3_step(slope, normal, -d3_dot(slope, normal));
    for (size_t v = 0; v < p->surface->vertex_count; v++) p->data->shade[v] = (float)d3_dot(slope, point_at(p, v));
    run_pass(p, DP_PASS_shade_gradient);
    for (size_t v = 0; v < p->surface->vertex_count; v++) // the border too
        assert_near(d3_length(d3_step(expected, across_at(p, v), -p->data->strength[v] / p->unit)), 0, 1e-4);
    release(p);
}

static const double WAVE = 18; // radians a unit

static double ripple(double x, double y) {
    return 0.002 * sin(WAVE * (0.8 * x + 0.6 * y));
}

// The amplitude of the ripple in the curvature, by least squares, away from the border.
static double ripple_in_curvature(int cells, double smoothing) {
    prepared *p = prepare(height_field(ripple, cells), smoothing, DP_SIMD_AUTO);
    double product = 0, square = 0;
    for (size_t v = 0; v < p->surface->vertex_count; v++) {
        d3 point = point_at(p, v);
        if (fmax(fabs(point.x), fabs(point.y)) > 0.7) continue;
        double exact_sum = WAVE * WAVE * point.z * normal_at(p, v).z;
        product += (p->surface->fields.k1[v] + p->surface->fields.k2[v]) / p->unit * exact_sum;
        square += exact_sum * exact_sum;
    }
    release(p);
    return product / square;
}

// A Gaussian of deviation s leaves exp(-(s w)^2 / 2) of a wave. Solving that for s gives the scale that was applied.
TEST(smoothing_has_the_stated_scale_on_any_mesh) {
    for (int cells = 64; cells <= 256; cells *= 2) {
        double whole = ripple_in_curvature(cells, 0);
        for (int step = 2; step <= 4; step++) {
            double scale = 0.02 * step;
            assert_near(sqrt(-2 * log(ripple_in_curvature(cells, scale) / whole)) / WAVE / scale, 1, 0.1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(curvature_converges),
        cmocka_unit_test(smoothing_keeps_constant_curvature),
        cmocka_unit_test(e1_runs_round_the_tube_of_a_torus),
        cmocka_unit_test(view_curvature_of_a_sphere_is_one_over_r_c),
        cmocka_unit_test(gradient_of_a_linear_field_is_exact),
        cmocka_unit_test(smoothing_has_the_stated_scale_on_any_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
