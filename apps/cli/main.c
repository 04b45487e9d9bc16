#include "cli.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { DRAWS = TAKES_MODEL | TAKES_DRAWING };

static const command commands[] = {
    {"draw", "MODEL... -o OUT", "Make one drawing: .svg, .png, .pdf, .dxf, .hpgl, .gcode, .json or .drypoint.",
     DRAWS | TAKES_OUTPUT, run_draw},
    {"animate", "MODEL... -o OUT",
     "Draw a clip or a turntable; OUT ends in .mp4, .webm or .gif, or is like frames/%04d.svg.",
     DRAWS | TAKES_OUTPUT | TAKES_JSON, run_animate},
    {"compare", "MODEL... -o OUT", "Set line families (--lines) or shadings (--shading) side by side, at equal ink.",
     DRAWS | TAKES_OUTPUT | TAKES_SHADINGS, run_compare},
    {"plate", "MODEL... -o OUT", "Set aligned views on one page at one scale, for a find or a part (--layout).",
     DRAWS | TAKES_OUTPUT | TAKES_LAYOUT, run_plate},
    {"edit", "[MODEL|DOCUMENT]", "Open the editor, with any flags of draw as its start.", DRAWS, run_edit},
    {"info", "MODEL...", "Describe a model: triangles, bounds, objects and oddities.", TAKES_MODEL | TAKES_JSON,
     run_info},
    {"bench", "MODEL...", "Time loading, preparing and drawing, over an orbit of the model.",
     DRAWS | TAKES_JSON | TAKES_VIEWS, run_bench},
    {"devices", "", "List the processor and the OpenCL devices that can find lines.", TAKES_JSON, run_devices},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static const command *find_command(const char *name) {
    char names[128] = "";
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (name && strcmp(name, commands[i].name) == 0) return &commands[i];
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s, ", commands[i].name);
    }
    if (name)
        say("unknown command \"%s\": expected one of %s--help, --version", name, names);
    else
        say("no command: expected one of %s--help, --version", names);
    return NULL;
}

static status run_command(const command *chosen, int argc, const char **argv) {
    request call;
    status result = parse_request(chosen, argc, argv, &call);
    if (result == STATUS_OK && call.help) {
        print_help(chosen);
    } else if (result == STATUS_OK) {
        if (call.options.threads > 0) omp_set_num_threads(call.options.threads); // loading takes no options
        result = chosen->run(&call);
    }
    free_request(&call);
    return result;
}

static status dispatch(int argc, const char **argv) {
    const char *first = argc > 1 ? argv[1] : NULL;
    if (first && strcmp(first, "--version") == 0) {
        puts("drypoint " DRYPOINT_VERSION);
        return STATUS_OK;
    }
    bool help = first && (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0);
    if (help && argc == 2) {
        print_overview(commands, COMMAND_COUNT);
        return STATUS_OK;
    }
    const command *chosen = find_command(help ? argv[2] : first);
    if (!chosen) return STATUS_WRONG_CALL;
    if (!help) return run_command(chosen, argc - 1, argv + 1);
    print_help(chosen);
    return STATUS_OK;
}

int main(int argc, const char **argv) {
    signal(SIGXFSZ, SIG_IGN); // a limit on file size is then an error to report, after cleaning up
    status result = dispatch(argc, argv);
    clear_progress();
    if (fflush(stdout) != 0 || ferror(stdout))
        result = complain(STATUS_FAILED, "standard output: cannot write: %s", strerror(errno));
    return (int)result;
}
