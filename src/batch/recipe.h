// What a batch makes of each model, from the names and values that dp_batch_set took.
#pragma once

#include "batch/text.h"
#include "drypoint/document.h"
#include "drypoint/maps.h"

enum { DP_FORMAT_COUNT = 7 };
extern const char *const dp_format_names[DP_FORMAT_COUNT + 1]; // the first two are those that a browser shows

typedef struct dp_recipe {
    dp_options options;
    dp_words views, only, hide;
    uint32_t formats; // a bit for each of dp_format_names
    dp_map_files maps;
    int workers;    // or 0
    double timeout; // seconds, or 0 for none
    double memory;  // bytes, or 0 for the default
} dp_recipe;

// It takes the options.
dp_recipe dp_recipe_from(dp_options options);
void dp_recipe_free(dp_recipe *recipe);
bool dp_recipe_set(dp_recipe *recipe, const char *name, const char *value, dp_error *error);

// Sets pairs of names and values on top of its options, as flags are on top of a document's, and checks the whole.
bool dp_recipe_complete(dp_recipe *recipe, char *const *settings, size_t count, dp_error *error);

// The views of one model, not yet framed. Without any that are listed there is one, the options' own.
bool dp_recipe_views(const dp_recipe *recipe, const char *name, dp_view_list *list, dp_error *error);

// The options that shape a drawing, as their flags take them: `all`, or the chief ones and those off their defaults.
json_t *dp_recipe_json(const dp_recipe *recipe, bool all);
