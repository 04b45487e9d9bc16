// A scene and its model, with the one thread that works on them. The window's thread only hands it jobs.
#pragma once

#include "project.h"

// What a job works with, on the stage's thread.
typedef struct studio {
    dp_progress progress;
    dp_scene *scene;
    dp_model *model;
    dp_stream *stream;
    dp_drawing drawing;  // the last that was shown
    dp_scene_info *info; // of the present selection; a counted reference, see scene_info_release
    char *selection;     // as text, to tell a change by
    // The last camera or shot, and the options that decided it.
    char *framed;
    dp_camera camera;
    dp_shot *shot;
    dp_document *shot_document;
    double underlay_ms; // for each pixel of the last underlay
} studio;

typedef struct stage stage;

// The start of a larger struct, from g_malloc. Both are freed after `done`, with the document.
typedef struct job {
    bool (*run)(struct job *job, studio *studio); // on the stage's thread
    void (*done)(struct job *job);                // on the window's, whatever happened
    dp_document *document;
    const char *title; // shown with its progress
    bool edits;        // its answer will change the document
    bool yields;       // it is skipped if a later job that yields is waiting

    bool ok;
    bool stale; // it was skipped, or its stage has been closed
    dp_error error;
    stage *stage;
    int serial;
} job;

stage *stage_create(void);
void stage_submit(stage *on, job *work);

// Cancels what is running, and frees everything once it has stopped. It may be NULL.
void stage_close(stage *closed);

// The stage of the open document. Setting it closes the one before.
stage *stage_current(void);
void stage_set_current(stage *on);

// Jobs that have not finished, on every stage; and whether any of those edits.
int stage_pending(void);
bool stage_is_editing(void);

typedef struct activity {
    char title[256], step[96];
    double fraction; // negative if it is not known
    double seconds;  // since the job began
} activity;

// False if no job is running.
bool stage_activity(stage *on, activity *now);

// Every job so far stops when it next reports progress.
void stage_cancel(stage *on);

// For jobs: makes the model ready for the document's selection of objects.
bool studio_follow(studio *in, const dp_document *document, dp_error *error);

// For jobs: reports progress, unless `step` is NULL. False, with the error set, if the job is cancelled.
bool studio_report(studio *in, const char *step, double fraction, dp_error *error);

void scene_info_release(dp_scene_info *info);
