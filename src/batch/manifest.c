// The manifest, gathered from the models' records one model at a time. It holds nothing that depends on when, where or
// in how many runs the batch was drawn.
#include "base/c_locale.h"
#include "base/error.h"
#include "batch/records.h"
#include "batch/sheet.h"

#include <string.h>

typedef struct writer {
    const dp_batch *batch;
    FILE *file;
    json_t *options;
    dp_contact_sheet sheet;
    size_t items, good, pending;
} writer;

static json_t *unmade_item(const writer *w, const dp_input *input, const dp_listed_view *view) {
    json_t *item = dp_record_begin(input->path, input->name, view, input->finished ? "failed" : "pending");
    if (input->finished)
        item = dp_json_with(
            item, "error",
            dp_json_printable(input->failure ? input->failure : "its record is missing from the model's folder"));
    return dp_json_with(item, "options", json_incref(w->options));
}

// NULL if memory runs out.
static json_t *items_of(const writer *w, const dp_input *input, const dp_view_list *views) {
    char *folder = dp_text_from("%s/%s", w->batch->folder, input->name);
    json_t *records = !folder ? NULL : input->checked ? dp_records_read(folder) : json_object();
    json_t *items = records ? json_array() : NULL;
    for (const dp_listed_view *view = views->views; items && view < views->views + views->count; view++) {
        json_t *record = json_incref(json_object_get(records, view->name));
        if (json_array_append_new(items, record ? record : unmade_item(w, input, view)))
            json_decref(items), items = NULL;
    }
    json_decref(records), free(folder);
    return items;
}

static bool put_items(writer *w, const json_t *items) {
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        fputs(w->items++ ? ",\n" : "\n", w->file);
        if (json_dumpf(item, w->file, 0) && !ferror(w->file)) return false;
        w->good += !strcmp(dp_record_text(item, "status"), "ok");
        w->pending += !strcmp(dp_record_text(item, "status"), "pending");
    }
    return items;
}

static bool put_model(writer *w, const dp_input *input, dp_error *error) {
    dp_view_list views = {0};
    bool ok = dp_recipe_views(&w->batch->recipe, input->name, &views, error);
    json_t *items = ok ? items_of(w, input, &views) : NULL;
    ok = ok && (put_items(w, items) || dp_fail_memory(error)) && dp_contact_sheet_add(&w->sheet, input, items, error);
    json_decref(items), dp_view_list_free(&views);
    return ok;
}

static bool put_all(writer *w, dp_error *error) {
    const dp_batch *batch = w->batch;
    const dp_style *style = batch->recipe.options.style;
    fputs(DP_MANIFEST_START ", \"version\": 1, \"release\": \"" DP_RELEASE "\",\n", w->file);
    if (style && !dp_style_name(style)) {
        char *json = dp_style_json(style);
        if (!json) return dp_fail_memory(error);
        fprintf(w->file, "\"style\": %s,\n", json), free(json);
    }
    fputs("\"items\": [", w->file);
    for (size_t i = 0; i < batch->inputs.count; i++)
        if (!put_model(w, batch->inputs.items + i, error)) return false;
    fprintf(w->file,
            "],\n\"counts\": {\"models\": %zu, \"items\": %zu, \"ok\": %zu, \"failed\": %zu, \"pending\": %zu}}\n",
            batch->inputs.count, w->items, w->good, w->items - w->good - w->pending, w->pending);
    return true;
}

bool dp_batch_finish(dp_batch *batch, dp_error *error) {
    if (!dp_check_stage(batch, true, error)) return false;
    char path[PATH_MAX + NAME_MAX];
    snprintf(path, sizeof path, "%s/" DP_MANIFEST, batch->folder);
    dp_output output;
    if (!dp_output_open(&output, path, error)) return false;
    writer w = {batch, output.file, dp_recipe_json(&batch->recipe, false), .sheet = dp_contact_sheet_for(batch)};
    locale_t locale = dp_enter_c_locale();
    bool written = put_all(&w, error);
    dp_leave_c_locale(locale);
    json_decref(w.options), dp_contact_sheet_free(&w.sheet);
    return written ? dp_output_commit(&output, error) : (dp_output_discard(&output), false);
}
