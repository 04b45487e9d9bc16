// The solver against Cardona and Saito (2016): the energy of eq. 5, and the step responses of figure 3.
#include "unit.h"

#include "coherence/solver.h"

enum { MOST_POINTS = 60, STEPS = 120 };

typedef struct example {
    size_t count; // not counting the repeated point of a loop
    bool closed;
    dp_energy energy;
    dp_history history[MOST_POINTS + 1];
    float values[DP_PROPERTY_COUNT][MOST_POINTS + 1];
} example;

static void solve(example *e) {
    dp_style_problem problem = {e->energy, e->history, {0}, e->count + e->closed, e->closed};
    for (int k = 0; k < DP_PROPERTY_COUNT; k++) problem.values[k] = e->values[k];
    dp_banded_rows rows = {0};
    assert_true(dp_solve_style(&problem, &rows));
    dp_array_free(&rows);
}

static example random_example(uint64_t *seed, size_t count, bool closed) {
    example e = {.count = count, .closed = closed};
    e.energy = (dp_energy){random_between(seed, 0.05, 2), random_between(seed, 0, 4), random_between(seed, 0, 20),
                           pow(10, random_between(seed, -2, 3))};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < DP_PROPERTY_COUNT; k++) {
            e.values[k][i] = (float)random_between(seed, 0, 1);
            e.history[i].last[k] = (float)random_between(seed, 0, 1);
            e.history[i].before[k] = (float)random_between(seed, 0, 1);
        }
    e.history[count] = e.history[0];
    for (int k = 0; k < DP_PROPERTY_COUNT; k++) e.values[k][count] = e.values[k][0];
    return e;
}

static double square(double x) {
    return x * x;
}

// Eq. 5 to 9 and 12, term by term.
static double energy_of(const example *e, int k, const double *p) {
    double distance = 0, sum = 0;
    size_t n = e->count;
    for (size_t i = 0; i < n; i++) distance += fabs((double)e->values[k][i] - e->history[i].last[k]) / (double)n;
    for (size_t i = 0; i < n; i++) {
        double last = e->history[i].last[k], before = e->history[i].before[k];
        sum += e->energy.goal * square(p[i] - e->values[k][i]) + e->energy.speed * square(p[i] - last) +
               e->energy.acceleration * distance * square(p[i] - 2 * last + before);
        if (e->closed || (i > 0 && i + 1 < n))
            sum += e->energy.smoothness * square(p[(i + n - 1) % n] - 2 * p[i] + p[(i + 1) % n]);
    }
    return sum / 2;
}

// The energy with a unit added to each of two points; `count` stands for none.
static double probe(const example *e, int k, size_t i, size_t j) {
    double p[MOST_POINTS + 1] = {0};
    p[i]++, p[j]++;
    return energy_of(e, k, p);
}

// The energy is quadratic, so differences give its gradient and Hessian exactly. Gauss and Jordan do the rest.
static void minimise_densely(const example *e, int k, double *p) {
    static double system[MOST_POINTS][MOST_POINTS + 1];
    size_t n = e->count;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            system[i][j] = probe(e, k, i, j) - probe(e, k, i, n) - probe(e, k, j, n) + probe(e, k, n, n);
        system[i][n] = probe(e, k, n, n) - probe(e, k, i, n) + system[i][i] / 2;
    }
    for (size_t pivot = 0; pivot < n; pivot++)
        for (size_t i = 0; i < n; i++) {
            double factor = i == pivot ? 0 : system[i][pivot] / system[pivot][pivot];
            for (size_t j = 0; j <= n; j++) system[i][j] -= factor * system[pivot][j];
        }
    for (size_t i = 0; i < n; i++) p[i] = system[i][n] / system[i][i];
}

TEST(agrees_with_a_dense_minimiser_of_the_energy) {
    static const size_t COUNTS[] = {2, 3, 4, 5, 17, MOST_POINTS};
    uint64_t seed = 7;
    for (size_t trial = 0; trial < 4 * DP_COUNT_OF(COUNTS); trial++) {
        example given = random_example(&seed, COUNTS[trial / 4], trial % 2), solved = given;
        solve(&solved);
        for (int k = 0; k < DP_PROPERTY_COUNT; k++) {
            double best[MOST_POINTS];
            minimise_densely(&given, k, best);
            for (size_t i = 0; i < given.count; i++) assert_near(solved.values[k][i], best[i], 2e-6);
            if (given.closed) assert_near(solved.values[k][given.count], solved.values[k][0], 0);
        }
    }
}

// How a value follows a goal that steps from 0 to 1. Dividing eq. 12 out leaves the constant weight of figure 3b.
static void respond(dp_energy energy, bool constant, double *response) {
    example e = {.count = 5};
    for (int step = 0; step < STEPS; step++) {
        e.energy = energy;
        if (constant) e.energy.acceleration /= fmax(fabs(1.0 - e.history[0].last[DP_GOAL_OPACITY]), 1e-6);
        for (size_t i = 0; i < e.count; i++) e.values[DP_GOAL_OPACITY][i] = 1;
        solve(&e);
        for (size_t i = 0; i < e.count; i++) {
            e.history[i].before[DP_GOAL_OPACITY] = e.history[i].last[DP_GOAL_OPACITY];
            e.history[i].last[DP_GOAL_OPACITY] = e.values[DP_GOAL_OPACITY][i];
        }
        response[step] = e.values[DP_GOAL_OPACITY][0];
    }
    assert_near(response[STEPS - 1], 1, 1e-3);
}

static double peak_of(const double *response) {
    double peak = 0;
    for (int step = 0; step < STEPS; step++) peak = fmax(peak, response[step]);
    return peak;
}

// The first step over the longest: 1 where the response starts with a kink.
static double abruptness_of(const double *response) {
    double longest = response[0];
    for (int step = 1; step < STEPS; step++) longest = fmax(longest, response[step] - response[step - 1]);
    return response[0] / longest;
}

TEST(first_order_alone_starts_with_a_kink) {
    double response[STEPS];
    respond((dp_energy){1, 4, 0, 0}, false, response);
    for (int step = 0; step < 20; step++) assert_near(response[step], 1 - pow(0.8, step + 1), 1e-5);
    assert_near(abruptness_of(response), 1, 0);
}

TEST(a_constant_second_order_weight_overshoots) {
    double response[STEPS];
    respond((dp_energy){1, 4, 20, 0}, true, response);
    assert_true(abruptness_of(response) < 0.4);
    assert_near(peak_of(response), 1.14, 0.01);
}

TEST(the_dynamic_weight_has_neither_kink_nor_overshoot) {
    double response[STEPS];
    respond((dp_energy){1, 4, 20, 0}, false, response);
    assert_true(abruptness_of(response) < 0.4);
    assert_near(peak_of(response), 1, 0.005);
}

TEST(rest_keeps_the_past_and_fast_motion_gives_the_goal) {
    dp_coherence_weights weights = dp_options_default().weights;
    uint64_t seed = 3;
    example given = random_example(&seed, 30, false), resting = given, fast = given;
    resting.energy = dp_energy_at(&weights, 0), fast.energy = dp_energy_at(&weights, (float)weights.motion_limit);
    solve(&resting), solve(&fast);
    for (int k = 0; k < DP_PROPERTY_COUNT; k++)
        for (size_t i = 0; i < given.count; i++) {
            assert_near(resting.values[k][i], given.history[i].last[k], 0);
            assert_near(fast.values[k][i], given.values[k][i], 0);
        }
}

TEST(weights_follow_the_motion) {
    dp_energy energy = dp_energy_at(&(dp_coherence_weights){2, 3, 5, 7, 20}, 5);
    assert_near(energy.goal, 0.25 * 2, 1e-12);
    assert_near(energy.speed, 0.75 * 3, 1e-12);
    assert_near(energy.acceleration, 0.75 * 5, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_a_dense_minimiser_of_the_energy),
        cmocka_unit_test(first_order_alone_starts_with_a_kink),
        cmocka_unit_test(a_constant_second_order_weight_overshoots),
        cmocka_unit_test(the_dynamic_weight_has_neither_kink_nor_overshoot),
        cmocka_unit_test(rest_keeps_the_past_and_fast_motion_gives_the_goal),
        cmocka_unit_test(weights_follow_the_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
