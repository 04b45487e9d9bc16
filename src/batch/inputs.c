// Finding a batch's models, and naming their folders.
#include "base/error.h"
#include "batch/batch.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const model_extensions[] = {"ply", "stl", "obj", "off",   "gltf", "glb", "3mf",      "fbx",
                                               "dae", "3ds", "x3d", "blend", "lwo",  "amf", "drypoint", NULL};
static const char *const list_extensions[] = {"txt", "list", "lst", NULL};

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    while (dot && *extensions && strcasecmp(dot + 1, *extensions) != 0) extensions++;
    return dot && *extensions;
}

// It takes `absolute`. `status` is NULL for a file that is not there.
static bool add_input(dp_batch *batch, const char *path, char *absolute, int depth, const struct stat *status,
                      dp_error *error) {
    dp_input input = {strdup(path), absolute, depth, .size = status ? status->st_size : 0, .exists = status};
    if (input.path && absolute && dp_array_push(&batch->inputs, input)) return true;
    return free(input.path), free(absolute), dp_fail_memory(error);
}

// A link keeps its own name.
static bool add_file(dp_batch *batch, const char *path, const struct stat *status, dp_error *error) {
    const char *name = basename(path);
    char *parent = dp_text_from("%.*s.", (int)(name - path), path), *real = parent ? realpath(parent, NULL) : NULL;
    char *absolute =
        real ? dp_text_from("%s/%s", real, name) : dp_text_from("%s/%s", *path == '/' ? "" : batch->directory, path);
    free(parent), free(real);
    return add_input(batch, path, absolute, 1, status, error);
}

static bool is_output(const struct stat *output, const FTSENT *entry) {
    return output->st_ino == entry->fts_statp->st_ino && output->st_dev == entry->fts_statp->st_dev;
}

// Hidden files are left out, as macOS leaves a ._model.obj beside each model. A folder that cannot be read is added, to
// fail in the open.
static bool walk(dp_batch *batch, FTS *tree, const char *real, dp_error *error) {
    struct stat output;
    bool has_output = stat(batch->folder, &output) == 0;
    size_t root_length = 0;
    for (FTSENT *entry; (errno = 0, entry = fts_read(tree));) {
        int kind = entry->fts_info;
        bool ours = kind == FTS_D && has_output && is_output(&output, entry);
        if (entry->fts_level == FTS_ROOTLEVEL) {
            if (ours)
                return dp_fail(error, DP_ERROR_OPTION, "%s: it is both an input and the output folder",
                               entry->fts_path);
            if (kind == FTS_DNR)
                return dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", entry->fts_path,
                               strerrordesc_np(entry->fts_errno));
            root_length = entry->fts_pathlen - (entry->fts_path[entry->fts_pathlen - 1] == '/');
        } else if (ours || entry->fts_name[0] == '.') {
            fts_set(tree, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || (kind != FTS_D && kind != FTS_DP && kind != FTS_DC &&
                                       has_extension(entry->fts_name, model_extensions))) {
            if (!add_input(batch, entry->fts_path, dp_text_from("%s%s", real, entry->fts_path + root_length),
                           entry->fts_level, kind == FTS_NS || kind == FTS_SLNONE ? NULL : entry->fts_statp, error))
                return false;
        }
    }
    return !errno || dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", real, strerrordesc_np(errno));
}

static bool add_folder(dp_batch *batch, const char *path, dp_error *error) {
    char *real = realpath(path, NULL);
    FTS *tree = real ? fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL) : NULL;
    bool added = tree ? walk(batch, tree, real, error)
                      : dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", path, strerrordesc_np(errno));
    if (tree) fts_close(tree);
    free(real);
    return added;
}

static bool add_path(dp_batch *batch, const char *path, dp_error *error) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    return exists && S_ISDIR(status.st_mode) ? add_folder(batch, path, error)
                                             : add_file(batch, path, exists ? &status : NULL, error);
}

// Lists are written both from the folder that holds them and from the working folder.
static bool add_entry(dp_batch *batch, const char *list, const char *entry, dp_error *error) {
    char *beside = dp_text_from("%.*s%s", *entry == '/' ? 0 : (int)(basename(list) - list), list, entry);
    if (!beside) return dp_fail_memory(error);
    bool added = add_path(batch, access(beside, F_OK) == 0 || access(entry, F_OK) != 0 ? beside : entry, error);
    free(beside);
    return added;
}

static char *trimmed(char *line) {
    line += strspn(line, " \t");
    size_t length = strlen(line);
    while (length && strchr(" \t\r\n", line[length - 1])) length--;
    if (length >= 2 && line[0] == '"' && line[length - 1] == '"') line++, length -= 2; // as Windows copies a path
    line[length] = '\0';
    return line;
}

static bool read_list(dp_batch *batch, const char *path, FILE *file, dp_error *error) {
    char *line = NULL;
    size_t room = 0, number = 0;
    bool ok = true;
    for (ssize_t length; ok && (length = getline(&line, &room, file)) >= 0;) {
        number++;
        if (strlen(line) != (size_t)length) {
            ok = dp_fail(error, DP_ERROR_INPUT, "%s, line %zu: expected a path as plain text; save the list as UTF-8",
                         path, number);
            break;
        }
        for (char *rest = line + (strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3); ok && rest;) {
            const char *entry = trimmed(strsep(&rest, "\r")); // a line may end with that alone
            ok = !*entry || *entry == '#' || add_entry(batch, path, entry, error);
        }
    }
    free(line);
    return ok && (feof(file) || dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", path, strerrordesc_np(errno)));
}

bool dp_batch_add_list(dp_batch *batch, const char *path, dp_error *error) {
    if (!dp_check_stage(batch, false, error)) return false;
    if (!strcmp(path, "-")) return read_list(batch, "standard input", stdin, error);
    FILE *file = fopen(path, "re");
    if (!file) return dp_fail(error, DP_ERROR_INPUT, "%s: cannot read: %s", path, strerrordesc_np(errno));
    bool read = read_list(batch, path, file, error);
    fclose(file);
    return read;
}

bool dp_batch_add(dp_batch *batch, const char *path, dp_error *error) {
    return has_extension(path, list_extensions) ? dp_batch_add_list(batch, path, error)
                                                : dp_check_stage(batch, false, error) && add_path(batch, path, error);
}

// The last `depth` parts of a path, or all if it has fewer.
static const char *tail_of(const char *absolute, int depth) {
    const char *start = absolute + strlen(absolute);
    while (start > absolute && (start[-1] != '/' || --depth > 0)) start--;
    return start + strspn(start, "/");
}

// Only the path of a missing file can still hold dots or nothing between two slashes. No name may lead out of the
// output.
static bool give_name(dp_input *input) {
    free(input->name);
    const char *tail = tail_of(input->absolute, input->depth);
    char *name = input->name = dp_printable(*tail ? tail : "_");
    for (char *part = name; part && *part; part += strcspn(part, "/"), part += *part == '/')
        if (strspn(part, ".") == strcspn(part, "/")) memset(part, '_', strspn(part, "."));
    return name;
}

static int by_place(const void *left, const void *right) {
    const dp_input *a = left, *b = right;
    int order = strcmp(a->absolute, b->absolute);
    return order ? order : a->depth != b->depth ? b->depth - a->depth : strcmp(a->path, b->path);
}

static int by_name(const void *left, const void *right) {
    int order = strcmp(((const dp_input *)left)->name, ((const dp_input *)right)->name);
    return order ? order : by_place(left, right);
}

static void drop_repeats(dp_batch *batch) {
    dp_input *inputs = batch->inputs.items;
    qsort(inputs, batch->inputs.count, sizeof *inputs, by_place);
    size_t count = 0;
    for (size_t i = 0; i < batch->inputs.count; i++)
        if (count && !strcmp(inputs[i].absolute, inputs[count - 1].absolute))
            free(inputs[i].path), free(inputs[i].absolute), free(inputs[i].name);
        else
            inputs[count++] = inputs[i];
    batch->inputs.count = count;
}

static bool is_taken(const dp_input *inputs, size_t count, size_t i) {
    const char *name = inputs[i].name;
    return (i > 0 && !strcmp(name, inputs[i - 1].name)) || (i + 1 < count && !strcmp(name, inputs[i + 1].name)) ||
           !strcmp(name, DP_MANIFEST) || !fnmatch("index*.html", name, FNM_PATHNAME);
}

// Names that collide take in the folders above them, one more in each round, until they differ.
bool dp_name_inputs(dp_batch *batch, dp_error *error) {
    drop_repeats(batch);
    dp_input *inputs = batch->inputs.items;
    size_t count = batch->inputs.count;
    for (bool again = true; again;) {
        for (size_t i = 0; i < count; i++)
            if (!give_name(inputs + i)) return dp_fail_memory(error);
        qsort(inputs, count, sizeof *inputs, by_name);
        again = false;
        for (size_t i = 0; i < count; i++) {
            dp_input *input = inputs + i;
            if (is_taken(inputs, count, i) &&
                tail_of(input->absolute, input->depth + 1) < tail_of(input->absolute, input->depth))
                input->depth++, again = true;
        }
    }
    return true;
}
