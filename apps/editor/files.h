// Opening, saving and leaving, with the dialogs that they need.
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

// Lets files be dropped on the window.
void files_init(void);

void files_open_dialog(void);
void files_open(const char *path);
void files_open_style(void);
void files_save(void);
void files_save_as(void);

// Calls `next` once the document is saved; or, for the second, also if the user gives up its changes.
void files_save_then(void (*next)(void));
void files_leave_then(void (*next)(void));

// Asks for any file, starting in the folder of `beside`. `chosen` gets NULL if the user gives up.
void files_choose_existing(const char *title, const char *beside, void (*chosen)(const char *path));

// Asks where to write. The name gets `extension` unless `accepts` takes it as it is.
void files_choose_target(const char *title, const char *extension, bool (*accepts)(const char *path),
                         void (*chosen)(const char *path));
