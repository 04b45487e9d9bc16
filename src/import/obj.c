// Wavefront OBJ: merging the parsed pieces into one list of triangles with their groups and materials.
// Material files are never opened, since only the materials' names matter.
#include "import/chunks.h"
#include "import/groups.h"
#include "import/names.h"
#include "import/obj_piece.h"

typedef struct reader {
    dp_import *import;
    dp_draft draft;
    DP_ARRAY(v3) paint;
    dp_part_array parts;
    dp_names names;
    dp_obj_reach forward;
    dp_span object, group, material;
    uint32_t smoothing_group;
    bool has_smoothing;
} reader;

static bool fail_index(const reader *r, const dp_obj_reach *reach, const char *cause, size_t count) {
    dp_text text = {reach->at, r->import->file.bytes + r->import->file.size};
    int64_t index = 0;
    dp_text_integer(&text, &index);
    return dp_import_fail_at(r->import, DP_ON_LINE, reach->at, "vertex index %lld is out of range: %s %zu vertices",
                             (long long)index, cause, count);
}

// `base` is how many vertices or normals came before the piece. What lies before the first wraps to a huge index.
static bool append_indices(dp_index_array *all, const dp_index_array *piece, size_t base) {
    if (!piece->count) return true;
    if (!dp_array_resize(all, all->count + piece->count)) return false;
    uint32_t *out = all->items + all->count - piece->count, shift = (uint32_t)base - DP_OBJ_PIECE_START;
    for (size_t i = 0; i < piece->count; i++) {
        uint32_t index = piece->items[i];
        out[i] = index >= DP_OBJ_RELATIVE && index != DP_NO_NORMAL ? index + shift : index;
    }
    return true;
}

#define APPEND(array) dp_array_append(&all->array, piece->array.items, piece->array.count)

static bool append_geometry(dp_draft *all, const dp_draft *piece) {
    return (!piece->colors.count || dp_obj_fill_colors(all)) &&
           (!piece->diagonals.count || dp_draft_fill_diagonals(all, dp_draft_triangle_count(all))) &&
           (!piece->normal_indices.count ||
            dp_index_array_fill(&all->normal_indices, all->corners.count, DP_NO_NORMAL)) &&
           append_indices(&all->normal_indices, &piece->normal_indices, all->normals.count) &&
           append_indices(&all->corners, &piece->corners, all->positions.count) && APPEND(positions) &&
           APPEND(normals) && APPEND(colors) && APPEND(diagonals);
}

static void apply_change(reader *r, const dp_obj_change *change) {
    if (change->setting == DP_OBJ_OBJECT) r->object = change->value, r->group = (dp_span){0};
    if (change->setting == DP_OBJ_GROUP) r->group = change->value;
    if (change->setting == DP_OBJ_MATERIAL) r->material = change->value;
    if (change->setting == DP_OBJ_SMOOTHING) {
        dp_text text = {change->value.start, change->value.start + change->value.length};
        int64_t number = dp_span_is(change->value, "on");
        dp_text_integer(&text, &number);
        r->smoothing_group = (uint32_t)number;
        r->has_smoothing = true;
    }
}

// Gives the current settings to the triangles from `first` to `end`. Names that no face uses leave no trace.
static bool label_triangles(reader *r, size_t first, size_t end) {
    dp_scene *scene = r->import->scene;
    dp_error *error = r->import->error;
    uint32_t object, group, material;
    return dp_names_node(&r->names, scene, DP_FILE_NODE, r->object, &object, error) &&
           dp_names_node(&r->names, scene, object, r->group, &group, error) &&
           dp_names_material(&r->names, scene, r->material, &material, error) &&
           ((dp_parts_extend(&r->parts, group, end - first) &&
             (!material || dp_index_array_label(&r->draft.materials, first, end, material)) &&
             (!r->has_smoothing || dp_index_array_label(&r->draft.smoothing_groups, first, end, r->smoothing_group))) ||
            dp_fail_memory(error));
}

static bool merge_piece(void *state, void *scratch) {
    reader *r = state;
    const dp_obj_piece *piece = scratch;
    size_t base = dp_draft_triangle_count(&r->draft), before = r->draft.positions.count;
    if (piece->backward.distance > (int64_t)before)
        return fail_index(r, &piece->backward, "it goes back past the first by",
                          (size_t)piece->backward.distance - before);
    if (piece->forward.distance > r->forward.distance) r->forward = piece->forward;
    if (!append_geometry(&r->draft, &piece->draft) ||
        !dp_array_append(&r->paint, piece->paint.items, piece->paint.count))
        return dp_fail_memory(r->import->error);
    if (!dp_draft_check_size(&r->draft, r->import->path, r->import->error)) return false;
    for (size_t k = 0, first = 0; k <= piece->changes.count; k++) {
        bool last = k == piece->changes.count;
        size_t end = last ? dp_draft_triangle_count(&piece->draft) : piece->changes.items[k].triangle;
        if (end > first && !label_triangles(r, base + first, base + end)) return false;
        if (!last) apply_change(r, &piece->changes.items[k]);
        first = end;
    }
    return true;
}

// A normal that the file does not hold is no reason to refuse its shape.
static bool complete_normals(dp_draft *draft) {
    if (!draft->normals.count || !draft->normal_indices.count) {
        draft->normals.count = draft->normal_indices.count = 0;
        return true;
    }
    uint32_t *indices = draft->normal_indices.items;
    for (size_t i = 0; i < draft->normal_indices.count; i++)
        if (indices[i] >= draft->normals.count) indices[i] = DP_NO_NORMAL;
    return dp_index_array_fill(&draft->normal_indices, draft->corners.count, DP_NO_NORMAL);
}

static bool complete(reader *r) {
    dp_draft *draft = &r->draft;
    if (r->forward.distance > (int64_t)draft->positions.count)
        return fail_index(r, &r->forward, "the file has", draft->positions.count);
    bool painted = !draft->colors.count && r->paint.count == draft->positions.count;
    return (complete_normals(draft) && (!painted || dp_array_append(&draft->colors, r->paint.items, r->paint.count)) &&
            (!draft->colors.count || dp_obj_fill_colors(draft))) ||
           dp_fail_memory(r->import->error);
}

bool dp_read_obj(dp_import *import) {
    static const dp_chunk_reader chunks = {sizeof(dp_obj_piece), 0,           dp_obj_may_start,
                                           dp_obj_parse_piece,   merge_piece, dp_obj_free_piece};
    reader r = {.import = import};
    bool ok = dp_read_chunks(import, dp_text_of(import->file.bytes, import->file.size), &chunks, &r) && complete(&r);
    dp_array_free(&r.paint);
    ok = ok && dp_import_add_groups(import, &r.draft, &r.parts, true);
    dp_draft_free(&r.draft);
    dp_array_free(&r.parts);
    dp_names_free(&r.names);
    return ok;
}
