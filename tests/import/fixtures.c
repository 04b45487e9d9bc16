#include "import/fixtures.h"

#include <ftw.h>
#include <limits.h>
#include <unistd.h>
#include <zlib.h>

enum { SMALL_BYTES = 4000 };

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    assert_int_equal(fwrite(bytes, 1, size, out), size);
    assert_int_equal(fclose(out), 0);
}

static dp_scene *load_fixture(const char *path, const char *bytes, size_t size, dp_error *error) {
    const char *extension = strrchr(path, '.'), *seeds = getenv("DRYPOINT_SEEDS");
    bool through_assimp = !extension || !strcmp(extension, ".dae") || !strcmp(extension, ".fbx");
    size_t step = through_assimp ? 97 : 1; // each of those loads starts a process
    for (size_t cut = 0; size <= SMALL_BYTES && cut < size; cut += step)
        dp_scene_destroy(load_under_contract(path, bytes, cut, error));
    if (seeds && size <= SMALL_BYTES && !through_assimp) {
        char seed[PATH_MAX];
        snprintf(seed, sizeof seed, "%s/%08lx%s", seeds, crc32(0, (const Bytef *)bytes, (uInt)size), extension);
        write_file(seed, bytes, size);
    }
    return load_under_contract(path, bytes, size, error);
}

dp_scene *accept_bytes(const char *path, const char *bytes, size_t size) {
    dp_error error;
    dp_scene *scene = load_fixture(path, bytes, size, &error);
    require(scene, "%s", error.message);
    return scene;
}

void refuse_bytes(const char *path, const char *bytes, size_t size, const char *cause) {
    dp_error error;
    if (load_fixture(path, bytes, size, &error)) fail_msg("accepted, but expected \"%s\"", cause);
    assert_contains(error.message, cause);
    assert_int_equal(error.status, DP_ERROR_INPUT);
}

d3 world_corner(const dp_scene *scene, size_t instance, size_t corner) {
    const dp_instance *placed = &scene->instances.items[instance];
    const dp_mesh *mesh = &scene->meshes.items[placed->mesh];
    return dp_transform_point(&placed->transform,
                              d3_add(mesh->origin, d3_from(mesh->positions[mesh->triangles[corner]])));
}

void assert_extent(const dp_scene *scene, uint64_t triangles, d3 low, d3 high) {
    dp_scene_info info;
    assert_true(dp_scene_describe(scene, &info, NULL));
    assert_int_equal(info.triangles, triangles);
    assert_point(d3_load(info.bounds[0]), low.x, low.y, low.z);
    assert_point(d3_load(info.bounds[1]), high.x, high.y, high.z);
    dp_scene_info_free(&info);
}

static void put_children(FILE *out, const dp_scene_info *info, const dp_object_info *parent) {
    size_t count = 0;
    for (const dp_object_info *object = info->objects; object < info->objects + info->object_count; object++) {
        if (object->parent != parent) continue;
        fprintf(out, "%s%s", count++ ? " " : parent ? "(" : "", object->name);
        if (object->triangles) fprintf(out, "=%lu", (unsigned long)object->triangles);
        put_children(out, info, object);
    }
    if (count && parent) fputc(')', out);
}

void assert_tree(const dp_scene *scene, const char *expected) {
    dp_scene_info info;
    assert_true(dp_scene_describe(scene, &info, NULL));
    char tree[2000] = "";
    FILE *out = fmemopen(tree, sizeof tree, "w");
    put_children(out, &info, NULL);
    fclose(out);
    assert_string_equal(tree, expected);
    dp_scene_info_free(&info);
}

int enter_scratch_folder(void **state) {
    *state = strdup("/tmp/drypoint-XXXXXX");
    return !*state || !mkdtemp(*state) || chdir(*state);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int leave_scratch_folder(void **state) {
    int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}
