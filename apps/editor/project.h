// The open document, its file and its history. A document never changes once it is in the history: an edit is a copy.
#pragma once

#include <drypoint/drypoint.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(dp_document, dp_document_destroy)

typedef enum change {
    CHANGE_STEP = 0,
    CHANGE_GRADUAL = 1, // part of a drag: it joins the last step, if that has the same name and is recent
    CHANGE_VIEW = 2,    // only looking, which is no reason to save a bare model
} change;

// Takes the document. `path` is NULL until it has been saved. `written` is the file_time of what it was read from.
void project_open(dp_document *document, const char *path, gint64 written, bool unsaved);

// When a file was last written, in nanoseconds; 0 if there is none.
gint64 file_time(const char *path);

// NULL while nothing is open.
const dp_document *project_document(void);
const char *project_path(void);

// The document's file, or else its first model's; and the name of that without folder or extension, in UTF-8.
const char *project_source(void);
char *project_name(void);

// That name with an ending. Before a frame number, as in "-%04d.png", its own percent signs are doubled.
char *project_file_name(const char *ending);

// The first changes with every edit, undo and redo, and the second whenever another document is opened.
guint64 project_revision(void);
guint project_generation(void);

// A copy to change, and to give to project_commit or destroy. Like all of GTK, it aborts if memory runs out.
dp_document *project_edit(void);
dp_document *copy_document(const dp_document *document);
void project_commit(dp_document *document, const char *name, change kind);

// Whether the last change was a gradual one.
bool project_is_sliding(void);

// Where the timeline stands, in seconds. It belongs to the present step, and is undone with it.
double project_playhead(void);
void project_set_playhead(double seconds);

// The name of the step that would be undone (-1) or redone (1); NULL if there is none.
const char *project_step_name(int direction);
void project_step(int direction);

bool project_is_modified(void);

// Whether another program has written the document's file since it was read or saved.
bool project_is_overtaken(void);
bool project_save(const char *path, dp_error *error);
