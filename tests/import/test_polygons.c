// A triangulation is right if no triangle is turned over or flat, the areas add up, and the edges not marked as
// diagonals are exactly the polygon's.
#include "import/fixtures.h"

static void assert_triangulates(const d3 *outline, uint32_t count) {
    const dp_transform tilt = {{0.6, 0, 0.8}, {0.64, 0.6, -0.48}, {-0.48, 0.8, 0.36}, {5, -7, 3}};
    require(count > 3, "not a polygon");
    dp_draft draft = {0};
    dp_index_array face = {0};
    double area = 0, covered = 0;
    for (uint32_t k = 0; k < count; k++) {
        assert_true(dp_array_push(&draft.positions, dp_transform_point(&tilt, outline[k])) && dp_array_push(&face, k));
        area += d3_cross(outline[k], outline[(k + 1) % count]).z;
    }
    assert_true(dp_draft_add_polygon(&draft, face.items, count));
    assert_true(dp_array_append(&draft.normal_indices, draft.corners.items, draft.corners.count));
    assert_true(dp_draft_finish(&draft, "polygon", NULL));
    assert_int_equal(dp_draft_triangle_count(&draft), count - 2);
    assert_memory_equal(draft.normal_indices.items, draft.corners.items, draft.corners.count * sizeof(uint32_t));
    uint32_t sides = 0;
    for (size_t t = 0; t < count - 2; t++) {
        const uint32_t *v = draft.corners.items + 3 * t;
        double part = d3_cross(d3_sub(outline[v[1]], outline[v[0]]), d3_sub(outline[v[2]], outline[v[0]])).z;
        assert_true(part * area > 0);
        covered += part;
        for (int k = 0; k < 3; k++) {
            bool is_side = v[(k + 1) % 3] == (v[k] + 1) % count;
            assert_int_equal(draft.diagonals.items[t] >> k & 1, !is_side);
            sides += is_side;
        }
    }
    assert_int_equal(sides, count);
    assert_near(covered, area, 1e-9 * fabs(area));
    dp_draft_free(&draft);
    dp_array_free(&face);
}

static void from_every_start_and_both_ways(const double (*xy)[2], uint32_t count) {
    d3 outline[32];
    for (uint32_t start = 0; start < 2 * count; start++) {
        for (uint32_t k = 0; k < count; k++) {
            uint32_t from = (start < count ? start + k : 2 * count + start - k) % count;
            outline[k] = (d3){xy[from][0], xy[from][1], 0};
        }
        assert_triangulates(outline, count);
    }
}
#define SHAPE(...)                                                                                                     \
    from_every_start_and_both_ways((const double[][2]){__VA_ARGS__}, DP_COUNT_OF(((const double[][2]){__VA_ARGS__})))

TEST(concave_shapes) {
    SHAPE({0, 0}, {2, 1}, {0, 2}, {1, 1});
    SHAPE({0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2});
    SHAPE({0, 0}, {5, 0}, {5, 5}, {1, 5}, {1, 2}, {3, 2}, {3, 3}, {2, 3}, {2, 4}, {4, 4}, {4, 1}, {0, 1});
}

// A flat triangle would be dropped later, and leave a crack.
TEST(corners_on_a_straight_side) {
    SHAPE({0, 0}, {1, 0}, {2, 0}, {1, 1});
    SHAPE({0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {3, 2}, {2, 2}, {1, 2}, {0, 2}, {0, 1});
}

TEST(holes_joined_by_a_slit) {
    SHAPE({0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1});
    SHAPE({0, 0}, {7, 0}, {7, 3}, {6, 2}, {6, 1}, {4, 1}, {4, 2}, {6, 2}, {7, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2},
          {3, 2}, {3, 1}, {1, 1});
}

TEST(random_stars_and_combs) {
    static d3 outline[2002];
    for (uint64_t i = 1, seed = 1; i <= 300; i++) {
        uint32_t count = i == 300 ? 2000 : 4 + sample_random(&seed, 60);
        for (uint32_t k = 0; k < count; k++) {
            double radius = 1 + sample_random(&seed, 1000) / 200.0, angle = 2 * M_PI * k / count;
            outline[k] = (d3){radius * cos(angle), radius * sin(angle), 0};
        }
        assert_triangulates(outline, count);
        for (uint32_t k = 0; k < count; k++) outline[k] = (d3){k, 1 + sample_random(&seed, 4), 0};
        outline[count] = (d3){count - 1, 0, 0}, outline[count + 1] = (d3){0};
        assert_triangulates(outline, count + 2);
    }
}

TEST(polygons_without_an_inside_keep_their_count) {
    dp_scene *scene = accept_text("odd.obj", "v 0 0 0\nv 1 1 0\nv 1 0 0\nv 0 1 0\nv 2 2 0\n"
                                             "f 1 2 3 4\nf 1 1 1 1 1\nf 1 2 5 2\nf 1 5 3 4 2 3\n");
    assert_int_equal(scene->meshes.items[0].triangle_count, 2 + 3 + 2 + 4);
    dp_scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(concave_shapes), cmocka_unit_test(corners_on_a_straight_side),
                                       cmocka_unit_test(holes_joined_by_a_slit),
                                       cmocka_unit_test(random_stars_and_combs),
                                       cmocka_unit_test(polygons_without_an_inside_keep_their_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
