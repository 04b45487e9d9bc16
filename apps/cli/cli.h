// The drypoint command. A function that returns a status has already told the user of any failure.
#pragma once

#include "drypoint/drypoint.h"

typedef enum status { STATUS_OK, STATUS_FAILED, STATUS_WRONG_CALL } status;

// Copies of words from the command line.
typedef struct words {
    char **items;
    size_t count;
} words;

// What the command line asks for.
typedef struct request {
    const char **arguments; // as typed, from the command's name on; ends with NULL
    words models, outputs, only, hide;
    dp_options options;
    words settings;        // the name and the value of each option that a flag set
    dp_document *document; // among the models, or NULL; the request has taken over all but its annotations
    char *document_path;
    bool writes_documents;
    bool shading_given;
    uint32_t shadings;       // DP_SHADING_BIT of each, if there are several to compare
    char *scalars;           // a file, or NULL
    char *intrinsics, *pose; // as typed, or NULL
    bool pose_inverted;      // it was given as extrinsics
    dp_map_files maps;
    words lists, batch_settings; // the latter in pairs, like `settings`
    dp_layout layout;
    char *title;        // or NULL
    bool frames_itself; // the command needs no camera
    bool films;         // its outputs are videos or numbered frames
    int views;
    bool json, help;
} request;

// The sets of flags that a command may take.
enum {
    TAKES_DRAWING = 1 << 0, // the options that shape a drawing
    TAKES_OUTPUT = 1 << 1,
    TAKES_JSON = 1 << 2,
    TAKES_VIEWS = 1 << 3,
    TAKES_SHADINGS = 1 << 4,
    TAKES_LAYOUT = 1 << 5,
    TAKES_MODEL = 1 << 6, // files, with the flags that select and pose them
    TAKES_PINHOLE = 1 << 7,
    TAKES_MAPS = 1 << 8,
    TAKES_SCALARS = 1 << 9,
    TAKES_BATCH = 1 << 10,
};

typedef struct command {
    const char *name, *usage, *summary;
    unsigned takes;
    status (*run)(const request *call);
} command;

// A flag of the command's own. The rest come from the library's table of options.
typedef struct flag {
    const char *name;
    char letter;             // or 0
    unsigned needs;          // of TAKES_..., or 0 if every command has it
    const char *placeholder; // NULL if it has no value
    const char *help;
    status (*apply)(request *call, const char *value); // NULL for one that dp_batch_set takes
    const char *const *choices;                        // ends with NULL; or NULL
} flag;

// arguments.c
const flag *flag_at(size_t index); // NULL past the last
bool takes_flag(const command *chosen, const flag *row);
bool takes_option(const command *chosen, const dp_option *option);
// `argv[0]` is the command's name. Free the request whatever the status.
status parse_request(const command *chosen, int argc, const char **argv, request *call);
void free_request(request *call);
status set_option(request *call, const char *name, const char *value); // as its flag would
bool is_set(const request *call, const char *option);                  // by a flag
status add_word(words *list, const char *word);
void free_words(words *list);
status out_of_memory(void);

// commands.c
const command *command_at(size_t index); // NULL past the last

// cameras.c
status settle_camera(request *call); // turns intrinsics and a pose into options

// documents.c
status open_document(request *call); // if one is among the models
status attach_document(const request *call, dp_model *model);
bool write_document(const request *call, const dp_camera *camera, const char *path, dp_error *error);

// edit.c
status find_self(char *path); // PATH_MAX long

// help.c
void print_overview(void);
void print_help(const command *chosen);

// terminal.c
__attribute__((format(printf, 1, 2))) void say(const char *format, ...); // one line on standard error
#define complain(result, ...) (say(__VA_ARGS__), result)
status report_error(const dp_error *error);
const dp_progress *terminal_progress(void);                 // NULL unless standard error is a terminal
void show_long_progress(const char *line, double fraction); // there, or now and then in a log
void clear_progress(void);
double milliseconds(void);

// inputs.c
dp_selection selection_of(const request *call);
status load_scene(const request *call, dp_scene **scene); // destroy the scene whatever the status

// The scene of a request, ready to draw.
typedef struct subject {
    dp_scene *scene;
    dp_model *model;
    dp_camera camera;
    double load_ms, create_ms;
} subject;

// Checks the outputs before any long work, makes the subject, and hands it to `work`.
status with_subject(const request *call, status (*work)(const request *call, const subject *opened));
status report_drawing_error(const request *call, const dp_error *error); // names the model

// outputs.c
status check_outputs(const request *call);
status save_outputs(const request *call, const dp_sheet *sheet);
status save_maps(const request *call, const dp_maps *maps);
// Between these two an interrupt waits, so that no file stays behind under its temporary name.
void hold_interrupts(void);
void release_interrupts(void);
bool is_interrupted(void);

status run_draw(const request *call);
status run_animate(const request *call);
status run_compare(const request *call);
status run_plate(const request *call);
status run_info(const request *call);
status run_bench(const request *call);
status run_batch(const request *call);
status serve_batch(void);
status run_edit(const request *call);
status run_devices(const request *call);
