// Writing the drawing or its animation, and copying the command that would.
#pragma once

void export_init(void);

// The panel of formats and their options; and the next step, which asks for a file.
void export_show(void);
void export_choose_file(void);

void export_copy_command(void);
