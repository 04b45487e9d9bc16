#include "meshes/solids.h"

#include "base/array.h"
#include "unit.h"

shape extruded(const v2 *profile, size_t count, double depth) {
    shape s = {0};
    double z = depth / 2;
    for (size_t i = 0; i < count; i++) {
        v2 a = profile[i], b = profile[(i + 1) % count];
        push_quad(&s, (d3){a.x, a.y, -z}, (d3){b.x, b.y, -z}, (d3){b.x, b.y, z}, (d3){a.x, a.y, z});
        push_triangle(&s, (d3){0, 0, z}, (d3){a.x, a.y, z}, (d3){b.x, b.y, z});
        push_triangle(&s, (d3){0, 0, -z}, (d3){b.x, b.y, -z}, (d3){a.x, a.y, -z});
    }
    return s;
}

static d3 on_lathe(v2 point, int step, int around) {
    double angle = 2 * M_PI * (step % around) / around;
    return (d3){point.x * sin(angle), point.y, point.x * cos(angle)};
}

shape revolved(const v2 *profile, size_t count, int around) {
    shape s = {0};
    for (const v2 *p = profile; p + 1 < profile + count; p++)
        for (int i = 0; i < around; i++)
            push_quad(&s, on_lathe(p[0], i, around), on_lathe(p[0], i + 1, around), on_lathe(p[1], i + 1, around),
                      on_lathe(p[1], i, around));
    return s;
}

shape rounded_plate(double radius, int steps) {
    v2 profile[4 * 33];
    size_t count = 0;
    require(steps <= 32, "too many steps");
    for (int corner = 0; corner < 4; corner++)
        for (int i = 0; i <= steps; i++) {
            double angle = M_PI / 2 * (corner + (double)i / steps);
            double x = (corner % 3 ? -1 : 1) * (1 - radius), y = (corner < 2 ? 1 : -1) * (0.6 - radius);
            profile[count++] = (v2){(float)(x + radius * cos(angle)), (float)(y + radius * sin(angle))};
        }
    return extruded(profile, count, 0.8);
}

shape bracket(void) {
    static const v2 PROFILE[] = {{-0.25f, -0.25f}, {1.5f, -0.25f}, {1.5f, 0.25f},
                                 {0.25f, 0.25f},   {0.25f, 1},     {-0.25f, 1}};
    return extruded(PROFILE, DP_COUNT_OF(PROFILE), 1);
}

shape lumpy_ball(int cells) {
    shape s = sphere(1, cells);
    for (size_t v = 0; v < s.vertex_count; v++) {
        d3 p = vertex_of(&s, v);
        double lumps = sin(5 * p.x + 1) * sin(4 * p.y + 2) * sin(5 * p.z + 0.5);
        d3_store(s.positions + 3 * v, d3_scale(p, 1 + 0.3 * lumps));
    }
    return s;
}
