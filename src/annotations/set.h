// What a dp_annotations holds.
#pragma once

#include "drypoint/annotation.h"
#include "style/rules.h"

enum { DP_MOST_ANCHORS = 20000 };
#define DP_MOST_PRESSURE 4
#define DP_MOST_EMPHASIS 100
#define DP_LATEST_TIME 1e7

// What an entry points to never changes, so copies of a set share it.
typedef struct dp_entry {
    dp_annotation annotation;
    json_t *pen; // or NULL
    dp_rule rule;
    dp_pool pool;
    atomic_size_t *sharers; // sets beside the first that hold it; in the pool
} dp_entry;

struct dp_annotations {
    DP_ARRAY(dp_entry) entries;
    uint32_t last_id;
};

extern const char *const dp_annotation_kinds[];

static inline bool dp_is_region(dp_annotation_kind kind) {
    return kind == DP_ANNOTATION_DETAIL || kind == DP_ANNOTATION_SMOOTH;
}

// As dp_annotations_put, with the pen, which may be absent, as a place in a file.
uint32_t dp_put_annotation(dp_annotations *set, const dp_annotation *annotation, const dp_json *pen);
