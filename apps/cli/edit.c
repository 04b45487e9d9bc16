// drypoint edit. The editor is a program of its own, so that the command needs no display.
#include "cli.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EDITOR "drypoint-editor"

status find_self(char *path) {
    return realpath("/proc/self/exe", path)
               ? STATUS_OK
               : complain(STATUS_FAILED, "cannot find the command's own file: %s", strerror(errno));
}

status run_edit(const request *call) {
    char self[PATH_MAX], editor[PATH_MAX + sizeof EDITOR];
    if (find_self(self) != STATUS_OK) return STATUS_FAILED;
    snprintf(editor, sizeof editor, "%s/" EDITOR, dirname(self));
    call->arguments[0] = editor;
    execv(editor, (char *const *)call->arguments);
    if (errno != ENOENT) return complain(STATUS_FAILED, "%s: cannot start: %s", editor, strerror(errno));
    return complain(STATUS_FAILED,
                    "%s: the editor is not installed; install drypoint's .deb package, or build from source with "
                    "GTK 4 at hand (libgtk-4-dev on Debian)",
                    editor);
}
