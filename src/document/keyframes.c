// A document's camera keys. Their values are written as those of the options of the same names.
#include "base/error.h"
#include "document/format.h"

#include <math.h>

static const char *const ARRIVALS[] = {"smooth", "linear", "cut", NULL};

#define FIELD(name, member)                                                                                            \
    { name, offsetof(dp_camera_key, member), offsetof(dp_options, member), sizeof((dp_camera_key){0}).member }
static const struct field {
    const char *name;
    size_t in_key, in_options, size;
} FIELDS[] = {FIELD("view", view), FIELD("eye", eye), FIELD("target", target),
              FIELD("up", up),     FIELD("fov", fov), FIELD("ortho-height", ortho_height)};

// `scratch` is any options.
static bool read_key(const dp_json *at, dp_camera_key *key, double earliest, dp_options *scratch) {
    static const char *const KEYS[] = {"time", "view",         "eye",  "target",  "up",
                                       "fov",  "ortho-height", "zoom", "arrival", NULL};
    dp_json time = dp_json_member(at, "time"), zoom = dp_json_member(at, "zoom"),
            arrival = dp_json_member(at, "arrival");
    unsigned choice = DP_ARRIVAL_SMOOTH;
    *key = dp_camera_key_at(0);
    if (!dp_json_check_keys(at, KEYS) || !dp_json_number(&time, 0, 1e7, &key->time) ||
        (zoom.value && !dp_json_number(&zoom, 1e-6, 1e6, &key->zoom)) ||
        (arrival.value && !dp_json_choice(&arrival, ARRIVALS, &choice)))
        return false;
    if (key->time <= earliest) return dp_json_refuse(&time, "expected a time after that of the key before");
    key->arrival = (dp_arrival)choice;
    for (const struct field *field = FIELDS; field < FIELDS + DP_COUNT_OF(FIELDS); field++) {
        dp_json value = dp_json_member(at, field->name);
        if (!value.value) continue;
        if (!dp_read_option(&value, field->name, scratch)) return false;
        memcpy((char *)key + field->in_key, (char *)scratch + field->in_options, field->size);
    }
    return true;
}

bool dp_read_keyframes(const dp_json *at, dp_document *document) {
    size_t count = document->keyframe_count = json_array_size(at->value);
    dp_camera_key *keys = document->keyframes = calloc(count + 1, sizeof *keys);
    dp_options scratch = dp_options_default();
    bool read = keys || dp_fail_memory(at->error);
    for (size_t i = 0; read && i < count; i++) {
        dp_json item = dp_json_item(at, i);
        read = read_key(&item, keys + i, i ? keys[i - 1].time : -1, &scratch);
    }
    dp_options_free(&scratch);
    return read;
}

static json_t *json_of_key(const dp_camera_key *key) {
    const char *arrival = (unsigned)key->arrival <= DP_ARRIVAL_CUT ? ARRIVALS[key->arrival] : NULL;
    json_t *object = json_pack("{s:f, s:f, s:s}", "time", key->time, "zoom", key->zoom, "arrival", arrival);
    for (const struct field *field = FIELDS; object && field < FIELDS + DP_COUNT_OF(FIELDS); field++) {
        double numbers[3] = {0};
        memcpy(numbers, (const char *)key + field->in_key, field->size);
        const char *forms[] = {"f", "[ff]", "[fff]"}, *form = forms[field->size / sizeof *numbers - 1];
        if (isnan(numbers[0]) || (*form == 'f' && numbers[0] == DP_AUTO)) continue;
        object = dp_json_with(object, field->name, json_pack(form, numbers[0], numbers[1], numbers[2]));
    }
    return object;
}

json_t *dp_json_of_keyframes(const dp_document *document) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < document->keyframe_count; i++)
        list = dp_json_followed_by(list, json_of_key(document->keyframes + i));
    return list;
}
