// Telling the user and asking: messages over the page, progress, and questions.
#pragma once

#include "stage.h"

void notices_init(void);

// These go away by themselves. The second has a button.
void notice(const char *text);
void notice_with(const char *text, const char *button, const char *action);

// It stays until it is dismissed, or the work goes on.
void notice_error(const char *text);

// Why the document cannot be drawn, with a button to undo; NULL once it can be again.
void notice_failure(const char *text);

// False if there was none.
bool notice_dismiss(void);

// While a stage opens or exports, its progress covers the window and nothing else can be done. NULL ends that.
void notices_wait_for(stage *busy);
stage *notices_awaited(void);

// Cancels the work whose progress is shown. False if there is none.
bool notices_cancel(void);

// Three buttons, of which the first is also Escape and the last also Enter. The second may be NULL.
typedef enum answer { ANSWER_CANCEL, ANSWER_DESTROY, ANSWER_ACCEPT } answer;
void ask(const char *question, const char *detail, const char *const buttons[3], void (*answered)(answer given));
