// The contact sheet: web pages that show a batch's drawings, model by model.
#pragma once

#include "batch/batch.h"
#include "export/output.h"

typedef struct dp_contact_sheet {
    const dp_batch *batch;
    size_t models_a_page, pages;
    size_t models; // so far
    bool open;
    char path[PATH_MAX + NAME_MAX];
    dp_output output;
} dp_contact_sheet;

dp_contact_sheet dp_contact_sheet_for(const dp_batch *batch);
// Takes every input in order, each with the list of its items' records.
bool dp_contact_sheet_add(dp_contact_sheet *sheet, const dp_input *input, const json_t *items, dp_error *error);
void dp_contact_sheet_free(dp_contact_sheet *sheet);
