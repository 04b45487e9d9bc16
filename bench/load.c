// Times our readers against assimp's on one model, which it writes in each format: bench_load MODEL [RUNS]
// Assimp does no post-processing, so it neither welds nor triangulates. Each load runs in a fresh process, as the
// command's does, and each figure is the best of the runs.
#include "import/samples.h"

#include <assimp/cimport.h>
#include <omp.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

// bench_load --ours FILE, or --assimp FILE: writes the seconds, as a double, to standard output.
static int time_here(const char *reader, const char *path) {
    dp_scene *scene = dp_scene_create(NULL);
    double start = omp_get_wtime();
    bool ok =
        strcmp(reader, "--ours") ? aiImportFile(path, 0) != NULL : scene && dp_scene_load(scene, path, NULL, NULL);
    double seconds = ok ? omp_get_wtime() - start : NAN;
    dp_scene_destroy(scene);
    return write(STDOUT_FILENO, &seconds, sizeof seconds) < 0;
}

static double time_apart(char *reader, char *path) {
    int ends[2];
    double seconds = NAN;
    if (pipe(ends)) return NAN;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child;
    bool started =
        !posix_spawn(&child, "/proc/self/exe", &actions, NULL, (char *[]){"bench_load", reader, path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (read(ends[0], &seconds, sizeof seconds) != sizeof seconds) seconds = NAN;
    close(ends[0]);
    if (started) waitpid(child, NULL, 0);
    return seconds;
}

static bool compare(const sample_format *format, const sample_mesh *mesh, const char *folder, long runs) {
    char path[64];
    snprintf(path, sizeof path, "%s/%s", folder, format->path);
    FILE *out = fopen(path, "w");
    if (!out) return false;
    format->write(out, mesh, 0);
    double megabytes = (double)ftell(out) / 1e6, ours = NAN, theirs = NAN;
    bool written = !fclose(out);
    for (long run = 0; written && run < runs; run++) {
        ours = fmin(ours, time_apart("--ours", path));
        theirs = fmin(theirs, time_apart("--assimp", path));
    }
    unlink(path);
    printf("%-12s %8.0f %8.0f %10.0f %6.1f\n", format->name, megabytes, 1e3 * ours, 1e3 * theirs, theirs / ours);
    return written;
}

// The model's first mesh.
static bool read_sample(const char *path, sample_mesh *sample, dp_error *error) {
    dp_scene *scene = dp_scene_create(error);
    bool ok = scene && dp_scene_load(scene, path, NULL, error);
    const dp_mesh *mesh = ok ? scene->meshes.items : NULL;
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        ok = dp_array_push(&sample->positions, d3_add(mesh->origin, d3_from(mesh->positions[v])));
    ok = ok && dp_array_append(&sample->corners, mesh->triangles, 3 * (size_t)mesh->triangle_count);
    dp_scene_destroy(scene);
    return ok;
}

int main(int argc, char **argv) {
    if (argc == 3 && argv[1][0] == '-') return time_here(argv[1], argv[2]);
    char folder[] = "/tmp/drypoint-XXXXXX";
    dp_error error = {.message = "usage: bench_load MODEL [RUNS]"};
    sample_mesh mesh = {0};
    bool ok = argc > 1 && read_sample(argv[1], &mesh, &error);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        printf("%zu triangles, %d threads\n%-12s %8s %8s %10s %6s\n", mesh.corners.count / 3, omp_get_max_threads(),
               "format", "MB", "ours ms", "assimp ms", "ratio");
        ok = mkdtemp(folder);
        for (size_t i = 0; ok && i < SAMPLE_FORMAT_COUNT; i++)
            ok = compare(&sample_formats[i], &mesh, folder, argc > 2 ? strtol(argv[2], NULL, 10) : 5);
        if (!ok) perror(folder);
        rmdir(folder);
    }
    sample_free(&mesh);
    return !ok;
}
