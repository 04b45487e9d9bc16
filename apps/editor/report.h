// The window's state as a JSON file, so that a script that drives it can wait for a state and find what to click.
#pragma once

void report_init(const char *path);
