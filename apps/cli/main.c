#include "cli.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const command *find_command(const char *name) {
    char names[128] = "";
    const command *each;
    for (size_t i = 0; (each = command_at(i)); i++) {
        if (name && strcmp(name, each->name) == 0) return each;
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s, ", each->name);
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
    if (first && strcmp(first, DP_BATCH_WORKER_ARGUMENT) == 0) return serve_batch();
    bool help = first && (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0);
    if (help && argc == 2) {
        print_overview();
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
