// From the command line to a request. popt's table is made from the flags here and the library's options.
#include "cli.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VIEWS = 100000, MAX_ROWS = 256, MAX_NAME = 48 };

status out_of_memory(void) {
    return complain(STATUS_FAILED, "out of memory");
}

status add_word(words *list, const char *word) {
    char **items = reallocarray(list->items, list->count + 1, sizeof *items);
    if (!items) return out_of_memory();
    list->items = items;
    items[list->count] = strdup(word);
    if (!items[list->count]) return out_of_memory();
    list->count++;
    return STATUS_OK;
}

static status apply_output(request *call, const char *value) {
    return add_word(&call->outputs, value);
}

static status apply_only(request *call, const char *value) {
    return add_word(&call->only, value);
}

static status apply_hide(request *call, const char *value) {
    return add_word(&call->hide, value);
}

static status set_word(char **field, const char *word) {
    free(*field);
    *field = strdup(word);
    return *field ? STATUS_OK : out_of_memory();
}

static status apply_scalars(request *call, const char *value) {
    return set_word(&call->scalars, value);
}

static status apply_title(request *call, const char *value) {
    return set_word(&call->title, value);
}

static status apply_intrinsics(request *call, const char *value) {
    return set_word(&call->intrinsics, value);
}

static status apply_pose(request *call, const char *value) {
    call->pose_inverted = false;
    return set_word(&call->pose, value);
}

static status apply_extrinsics(request *call, const char *value) {
    call->pose_inverted = true;
    return set_word(&call->pose, value);
}

static status add_pair(words *list, const char *name, const char *value) {
    status result = add_word(list, name);
    return result == STATUS_OK ? add_word(list, value) : result;
}

static status apply_maps(request *call, const char *value) {
    dp_error error;
    return dp_map_files_add(&call->maps, value, &error) ? add_pair(&call->batch_settings, "maps", value)
                                                        : report_error(&error);
}

static status apply_list(request *call, const char *value) {
    return add_word(&call->lists, value);
}

static status apply_layout(request *call, const char *value) {
    for (call->layout = 0; call->layout < DP_LAYOUT_COUNT; call->layout++)
        if (strcasecmp(value, dp_layout_name(call->layout)) == 0) return STATUS_OK;
    return complain(STATUS_WRONG_CALL, "invalid layout \"%.200s\": expected one of find, first-angle, third-angle",
                    value);
}

static status apply_shadings(request *call, const char *value) {
    call->shading_given = true;
    call->shadings = 0;
    bool several = strchr(value, ',') != NULL;
    do {
        char name[MAX_NAME];
        int length = (int)strcspn(value, ",");
        snprintf(name, sizeof name, "%.*s", length, value);
        value += length;
        dp_error error;
        if (!dp_options_set(&call->options, "shading", name, &error)) return report_error(&error);
        if (several) call->shadings |= DP_SHADING_BIT(call->options.shading);
    } while (*value++);
    if (several) call->options.shading = DP_SHADING_DIFFUSE; // for the shaded view
    return STATUS_OK;
}

static status apply_views(request *call, const char *value) {
    char *end;
    long views = strtol(value, &end, 10);
    if (*end || views < 1 || views > MAX_VIEWS)
        return complain(STATUS_WRONG_CALL, "invalid views \"%s\": expected a whole number from 1 to %d", value,
                        MAX_VIEWS);
    call->views = (int)views;
    return STATUS_OK;
}

static status apply_json(request *call, const char *value) {
    (void)value;
    call->json = true;
    return STATUS_OK;
}

static status apply_help(request *call, const char *value) {
    (void)value;
    call->help = true;
    return STATUS_OK;
}

static const char *const map_names[] = {"depth", "normal", "object", "mask", "all", NULL};
static const char *const formats[] = {"png", "svg", "json", "pdf", "dxf", "hpgl", "gcode", NULL};
static const char *const layouts[] = {"find", "first-angle", "third-angle", NULL};

static const flag flags[] = {
    {"output", 'o', TAKES_OUTPUT, "OUT", "The file to write; repeat it for more formats.", apply_output, NULL},
    {"output", 'o', TAKES_BATCH, "FOLDER", "The folder to write into. Items there that are up to date are kept.",
     apply_output, NULL},
    {"list", 0, TAKES_BATCH, "FILE", "A model or a folder on each line; - for standard input.", apply_list, NULL},
    {"views", 0, TAKES_BATCH, "VIEWS",
     "N for a ring; ring:8:elevation=20,50; random:8:seed=1; names such as front,top; AZ,EL; or a file of cameras. "
     "Repeat it for more.",
     NULL, NULL},
    {"format", 0, TAKES_BATCH, "A,B,...",
     "The files of each view: png (the default), svg, json, pdf, dxf, hpgl, gcode.", NULL, formats},
    {"workers", 0, TAKES_BATCH, "N", "How many models are drawn at once; by default one for each thread.", NULL, NULL},
    {"timeout", 0, TAKES_BATCH, "S",
     "A model fails if loading it, or one view, takes longer; 600 by default, 0 for none.", NULL, NULL},
    {"memory", 0, TAKES_BATCH, "SIZE", "A model fails if it needs more, such as 4G; by default 3/4 of the machine's.",
     NULL, NULL},
    {"maps", 0, TAKES_MAPS, "A,B,...",
     "Aligned maps beside each drawing: depth, normal, object, mask or all. Each may end in .npy, .npz or .png.",
     apply_maps, map_names},
    {"only", 0, TAKES_MODEL, "NAME",
     "Show only this object or assembly; * stands for any characters. Repeat it for more.", apply_only, NULL},
    {"hide", 0, TAKES_MODEL, "NAME", "Leave out this object or assembly, named in the same way.", apply_hide, NULL},
    {"scalars", 0, TAKES_SCALARS, "FILE", "A text file with one number for each vertex. Implies --shading scalar.",
     apply_scalars, NULL},
    {"intrinsics", 0, TAKES_PINHOLE, "FX,FY,CX,CY", "The lens in pixels, in place of --fov; see --convention.",
     apply_intrinsics, NULL},
    {"pose", 0, TAKES_PINHOLE, "MATRIX", "From the camera to the world: 12 or 16 numbers, row by row.", apply_pose,
     NULL},
    {"extrinsics", 0, TAKES_PINHOLE, "MATRIX", "Its inverse, from the world to the camera, in place of --pose.",
     apply_extrinsics, NULL},
    {"shading", 0, TAKES_SHADINGS, "A,B,...", "One shading as for draw, or several, each in a panel of its own.",
     apply_shadings, NULL},
    {"layout", 0, TAKES_LAYOUT, "NAME",
     "find (the default): six views and a section. first-angle or third-angle: three views of a part.", apply_layout,
     layouts},
    {"title", 0, TAKES_LAYOUT, "TEXT", "The plate's title; by default the model's name.", apply_title, NULL},
    {"views", 0, TAKES_VIEWS, "N", "How many views to time; 24 by default.", apply_views, NULL},
    {"json", 0, TAKES_JSON, NULL, "Print JSON.", apply_json, NULL},
    {"help", 'h', 0, NULL, "Show this help.", apply_help, NULL},
};

const flag *flag_at(size_t index) {
    return index < sizeof flags / sizeof *flags ? &flags[index] : NULL;
}

bool takes_flag(const command *chosen, const flag *row) {
    return (chosen->takes & row->needs) == row->needs;
}

bool takes_option(const command *chosen, const dp_option *option) {
    if (!(chosen->takes & TAKES_MODEL)) return false;
    const flag *own;
    for (size_t i = 0; (own = flag_at(i)); i++)
        if (takes_flag(chosen, own) && strcmp(own->name, option->name) == 0) return false;
    bool poses = strcmp(option->group, "Pose") == 0 && option->offset != offsetof(dp_options, framing);
    return chosen->takes & TAKES_DRAWING || poses || strcmp(option->name, "threads") == 0;
}

// What a row of popt's table stands for: a flag, or else an option. A switch has two rows, NAME and no-NAME.
typedef struct meaning {
    const flag *own;
    const dp_option *option;
    const char *value; // of a switch
    char name[MAX_NAME];
} meaning;

typedef struct table {
    struct poptOption rows[MAX_ROWS]; // ends with a row of zeros
    meaning meanings[MAX_ROWS];
    int count;
} table;

static void add_row(table *known, const char *prefix, const char *name, bool has_value, meaning meant) {
    if (known->count + 1 == MAX_ROWS) return;
    int index = known->count++;
    snprintf(meant.name, sizeof meant.name, "%s%s", prefix, name);
    known->meanings[index] = meant;
    known->rows[index] = (struct poptOption){.longName = known->meanings[index].name,
                                             .shortName = meant.own ? meant.own->letter : 0,
                                             .argInfo = has_value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                             .val = index + 1};
}

static void fill_table(table *known, const command *chosen) {
    const flag *own;
    for (size_t i = 0; (own = flag_at(i)); i++)
        if (takes_flag(chosen, own)) add_row(known, "", own->name, own->placeholder != NULL, (meaning){.own = own});
    const dp_option *option;
    for (size_t i = 0; (option = dp_option_at(i)); i++) {
        if (!takes_option(chosen, option)) continue;
        bool is_switch = option->type == DP_OPTION_SWITCH;
        add_row(known, "", option->name, !is_switch, (meaning){.option = option, .value = is_switch ? "on" : NULL});
        if (is_switch) add_row(known, "no-", option->name, false, (meaning){.option = option, .value = "off"});
    }
}

status set_option(request *call, const char *name, const char *value) {
    dp_error error;
    if (!dp_options_set(&call->options, name, value, &error)) return report_error(&error);
    return add_pair(&call->settings, name, value);
}

bool is_set(const request *call, const char *option) {
    for (size_t i = 0; i < call->settings.count; i += 2)
        if (strcmp(call->settings.items[i], option) == 0) return true;
    return false;
}

static status apply(request *call, const meaning *meant, const char *value) {
    if (meant->own && !meant->own->apply) return add_pair(&call->batch_settings, meant->own->name, value);
    if (meant->own) return meant->own->apply(call, value);
    call->shading_given |= strcmp(meant->option->name, "shading") == 0;
    return set_option(call, meant->option->name, meant->value ? meant->value : value);
}

static status refuse_flag(const table *known, const command *chosen, const char *word, int fault) {
    if (fault == POPT_ERROR_MALLOC) return out_of_memory();
    if (fault == POPT_ERROR_NOARG)
        return complain(STATUS_WRONG_CALL, "%s needs a value: see drypoint %s --help", word, chosen->name);
    if (fault != POPT_ERROR_BADOPT) return complain(STATUS_WRONG_CALL, "%s: %s", word, poptStrerror(fault));
    char names[MAX_ROWS * (MAX_NAME + 4)] = "", *end = names;
    for (int i = 0; i < known->count; i++) end += sprintf(end, "%s--%s", i ? ", " : "", known->meanings[i].name);
    return complain(STATUS_WRONG_CALL, "unknown flag \"%.200s\": %s takes %s", word, chosen->name, names);
}

static status read_words(poptContext context, const table *known, const command *chosen, request *call) {
    status result = STATUS_OK;
    for (int code; result == STATUS_OK && (code = poptGetNextOpt(context)) != -1;) {
        if (code < 0) return refuse_flag(known, chosen, poptBadOption(context, POPT_BADOPTION_NOALIAS), code);
        char *value = poptGetOptArg(context);
        result = code == 0 ? add_word(&call->models, value) : apply(call, &known->meanings[code - 1], value);
        free(value);
    }
    return result;
}

static status complete(const command *chosen, request *call) {
    if (chosen->run == run_edit) return STATUS_OK; // the editor opens its own files, and may start with none
    if (!(chosen->takes & TAKES_MODEL))
        return call->models.count ? complain(STATUS_WRONG_CALL, "unexpected \"%.200s\": drypoint %s takes no model",
                                             call->models.items[0], chosen->name)
                                  : STATUS_OK;
    bool lacks_output = chosen->takes & (TAKES_OUTPUT | TAKES_BATCH) && call->outputs.count == 0;
    size_t inputs = call->models.count + call->lists.count;
    if (!inputs || lacks_output)
        return complain(STATUS_WRONG_CALL, "no %s: expected drypoint %s %s", inputs ? "output" : "model", chosen->name,
                        chosen->usage);
    if (chosen->takes & TAKES_BATCH) return settle_camera(call); // its documents are each drawn alone
    call->writes_documents = chosen->run == run_draw;
    status opened = open_document(call);
    if (opened == STATUS_OK) opened = settle_camera(call);
    if (opened != STATUS_OK) return opened;
    if (call->scalars && !call->shading_given) call->options.shading = DP_SHADING_SCALAR;
    if (!call->scalars && (call->shadings | DP_SHADING_BIT(call->options.shading)) & DP_SHADING_BIT(DP_SHADING_SCALAR))
        return complain(STATUS_WRONG_CALL, "--shading scalar needs --scalars FILE");
    dp_error error;
    return dp_options_check(&call->options, &error) ? STATUS_OK : report_error(&error);
}

status parse_request(const command *chosen, int argc, const char **argv, request *call) {
    *call = (request){.arguments = argv,
                      .options = dp_options_default(),
                      .views = 24,
                      .frames_itself = chosen->takes & (TAKES_LAYOUT | TAKES_SHADINGS)};
    table known = {0};
    fill_table(&known, chosen);
    unsetenv("POSIXLY_CORRECT"); // with which popt would take every flag after the model for another model
    poptContext context = poptGetContext(NULL, argc, argv, known.rows, POPT_CONTEXT_ARG_OPTS | POPT_CONTEXT_NO_EXEC);
    if (!context) return out_of_memory();
    status result = read_words(context, &known, chosen, call);
    poptFreeContext(context);
    return result == STATUS_OK && !call->help ? complete(chosen, call) : result;
}

void free_words(words *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i]);
    free(list->items);
}

void free_request(request *call) {
    free_words(&call->models);
    free_words(&call->outputs);
    free_words(&call->only);
    free_words(&call->hide);
    free_words(&call->settings);
    free_words(&call->lists);
    free_words(&call->batch_settings);
    dp_document_destroy(call->document);
    free(call->document_path);
    free(call->scalars);
    free(call->title);
    free(call->intrinsics);
    free(call->pose);
    dp_options_free(&call->options);
}
