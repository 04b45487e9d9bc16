// Writes the example model, a spiny wentletrap, as binary PLY: seashell OUT.ply
//
// A shell keeps its shape as it grows: a ring is swept round an axis while it scales away from the apex (Raup 1966).
// Lengths are in radii of that ring. `turn` is the angle swept, 0 at the mouth and negative towards the apex;
// `around` is the angle on the ring, 0 on the outside and a quarter turn on the side towards the apex.
#include "base/vector.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define TAU (2 * M_PI)
#define WHORLS 9
#define GROWTH 1.43    // from one whorl to the next
#define FROM_AXIS 0.95 // to the ring's centre
#define FROM_APEX 5.3  // along the axis, such that the whorls just touch
#define RIBS 9.1       // on each whorl
#define CORDS 28       // round the ring
#define SHOULDER 0.72  // where the ribs rise into a crown
#define LIP 0.075      // half the wall's thickness at the mouth
#define PER_CORD 8     // vertices, at the mouth
#define MILLIMETRES 10 // in the last ring's radius

enum { MAX_VERTICES = 300000 };

typedef struct mesh {
    float vertices[MAX_VERTICES][3];
    uint32_t triangles[2 * MAX_VERTICES][3];
    uint32_t vertex_count, triangle_count;
    uint32_t ring_start, ring_size; // the last ring
    double ring_phase;              // the share of a step by which its vertices are turned
} mesh;

// Where a ring lies, and how it differs from the outer wall.
typedef struct ring {
    double turn;
    double inset;  // towards the ring's centre
    double relief; // how much of the sculpture it shows
    double size;   // shrinks it to close an end
} ring;

static double scale_at(double turn) {
    return pow(GROWTH, turn / TAU);
}

static double bump(double x, double width) {
    return exp(-x * x / (width * width));
}

// From 0 between ribs to about 1 on them. No two are quite alike, and the last is the lip.
static double rib(double turn) {
    double place = turn / TAU * RIBS, index = round(place);
    return bump(place - index - 0.06 * sin(index * 2.4), 0.09) * (1 + 0.12 * sin(index * 1.7));
}

static double crown(double around) {
    return bump(remainder(around - SHOULDER, TAU), 0.15);
}

// The wall that faces the axis is nearly bare.
static double outward(double around) {
    return dp_smoothstep(-0.95f, -0.1f, (float)cos(around + 0.45));
}

static double cord(double around) {
    return outward(around) * pow(0.5 + 0.5 * cos(CORDS * (around - SHOULDER)), 2);
}

// The height of the outer wall's ribs and spines, and of the spiral cords that flute them.
static double sculpture(double turn, double around) {
    double age = dp_smoothstep(-WHORLS * TAU, -6 * TAU, (float)turn); // the first whorls are smooth
    double rib_height = 0.06 + 0.14 * outward(around) + 0.05 * cord(around) + 0.48 * crown(around);
    return age * (rib(turn) * rib_height + 0.032 * cord(around) + 0.05 * crown(around));
}

// The shell lies across the page in the default view, with its mouth towards the viewer.
static d3 pose(d3 p) {
    static const struct {
        int axis;
        double degrees;
    } turns[] = {{1, -20}, {0, -8}, {2, 68}, {0, -20}, {1, 30}};
    double xyz[3] = {p.x, p.y, p.z};
    for (size_t i = 0; i < sizeof turns / sizeof *turns; i++) {
        double *a = &xyz[(turns[i].axis + 1) % 3], *b = &xyz[(turns[i].axis + 2) % 3];
        double angle = dp_radians(turns[i].degrees), turned = *a * cos(angle) - *b * sin(angle);
        *b = *a * sin(angle) + *b * cos(angle);
        *a = turned;
    }
    return d3_scale(d3_load(xyz), MILLIMETRES);
}

static d3 surface_point(const ring *at, double around) {
    double furrows = 0.03 * (cord(around) - outward(around)); // inside the mouth
    double height = furrows + at->relief * (sculpture(fmin(at->turn, 0), around) - furrows);
    double radius = at->size * (1 - at->inset + height);
    // Ribs run in a gentle S, and their crests sweep back from the mouth.
    double turn = at->turn + at->size * (0.1 * sin(around) + 0.03 * sin(2 * around + 1)) - 0.45 * height * height;
    double out = FROM_AXIS + 0.84 * radius * cos(around), up = radius * sin(around) - FROM_APEX;
    return pose(d3_scale((d3){out * cos(turn), up, out * sin(turn)}, scale_at(at->turn)));
}

// Small whorls get fewer vertices, but as many for one cord as for the next, so that all are drawn alike.
static uint32_t ring_size(double turn) {
    return CORDS * (uint32_t)fmax(2, round(PER_CORD * pow(scale_at(turn), 0.55)));
}

static void add_triangle(mesh *shell, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = shell->triangles[shell->triangle_count++];
    corners[0] = a, corners[1] = b, corners[2] = c;
}

// Joins the new ring to the last, always moving on along the one that lags. A ring of size 0 is one vertex.
static void add_ring(mesh *shell, ring at) {
    uint32_t start = shell->vertex_count, size = at.size > 0 ? ring_size(at.turn) : 1;
    if (start + size > MAX_VERTICES) return;
    double phase = 0.5 - shell->ring_phase;
    for (uint32_t i = 0; i < size; i++)
        v3_store(shell->vertices[shell->vertex_count++], v3_from(surface_point(&at, TAU * (i + phase) / size)));
    uint32_t old_start = shell->ring_start, old_size = shell->ring_size;
    for (uint32_t i = 0, k = 0; old_size > 0 && size > 0 && i + k < old_size + size;) {
        uint32_t behind = old_start + i % old_size, ahead = start + k % size;
        bool old_lags =
            k == size || (i < old_size && (i + 0.5 + shell->ring_phase) / old_size < (k + 0.5 + phase) / size);
        uint32_t next = old_lags ? old_start + ++i % old_size : start + ++k % size;
        if (next != behind && next != ahead) add_triangle(shell, behind, next, ahead);
    }
    shell->ring_start = start, shell->ring_size = size, shell->ring_phase = phase;
}

// Rings stand closer on a rib, which rises steeply and turns sharply at its crest.
static double step_after(double turn) {
    return TAU / ring_size(turn) / (0.85 + 2.3 * sqrt(rib(turn + 0.01)));
}

static void grow(mesh *shell) {
    double apex = -WHORLS * TAU, throat = -0.3 * TAU;
    enum { CAP_RINGS = 10, LIP_RINGS = 48, LIP_LAYERS = 4, THROAT_RINGS = 70 };
    for (int i = 0; i < CAP_RINGS; i++) {
        double angle = M_PI / 2 * i / CAP_RINGS;
        add_ring(shell, (ring){.turn = apex - 0.7 * cos(angle), .size = sin(angle)});
    }
    double turn = apex;
    while (turn < -0.005) {
        add_ring(shell, (ring){.turn = turn, .relief = 1, .size = 1});
        turn += step_after(turn);
    }
    for (int i = 0; i < LIP_RINGS; i++) {
        double angle = M_PI * i / LIP_RINGS, inward = (1 - cos(angle)) / 2;
        double growth_ridges = 0.013 * sin(angle) * cos(TAU * LIP_LAYERS * inward);
        add_ring(shell, (ring){0.06 * sin(angle) + growth_ridges, 2 * LIP * inward, 1 - inward, 1});
    }
    for (int i = 0; i <= THROAT_RINGS; i++) {
        double depth = (double)i / THROAT_RINGS;
        add_ring(shell, (ring){.turn = throat * depth, .inset = 2 * LIP, .size = sqrt(1 - pow(depth, 8))});
    }
}

static bool write_ply(const mesh *shell, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fprintf(
        file,
        "ply\nformat binary_%s_endian 1.0\nelement vertex %u\nproperty float x\nproperty float y\nproperty float z\n"
        "element face %u\nproperty list uchar uint vertex_indices\nend_header\n",
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? "big" : "little", shell->vertex_count, shell->triangle_count);
    fwrite(shell->vertices, sizeof *shell->vertices, shell->vertex_count, file);
    for (uint32_t i = 0; i < shell->triangle_count; i++) {
        putc(3, file);
        fwrite(shell->triangles[i], sizeof *shell->triangles, 1, file);
    }
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: seashell OUT.ply\n", stderr);
        return 2;
    }
    static mesh shell;
    grow(&shell);
    if (write_ply(&shell, argv[1])) return 0;
    perror(argv[1]);
    return 1;
}
