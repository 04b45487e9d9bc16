// The table of commands.
#include "cli.h"

enum { DRAWS = TAKES_MODEL | TAKES_DRAWING | TAKES_SCALARS, AIMS = DRAWS | TAKES_PINHOLE };

static const command commands[] = {
    {"draw", "MODEL... -o OUT", "Make one drawing: .svg, .png, .pdf, .dxf, .hpgl, .gcode, .json or .drypoint.",
     AIMS | TAKES_OUTPUT | TAKES_MAPS, run_draw},
    {"animate", "MODEL... -o OUT",
     "Draw a clip or a turntable; OUT ends in .mp4, .webm or .gif, or is like frames/%04d.svg.",
     AIMS | TAKES_OUTPUT | TAKES_JSON, run_animate},
    {"compare", "MODEL... -o OUT", "Set line families (--lines) or shadings (--shading) side by side, at equal ink.",
     AIMS | TAKES_OUTPUT | TAKES_SHADINGS, run_compare},
    {"plate", "MODEL... -o OUT", "Set aligned views on one page at one scale, for a find or a part (--layout).",
     DRAWS | TAKES_OUTPUT | TAKES_LAYOUT, run_plate},
    {"batch", "INPUT... -o FOLDER", "Draw folders or lists of models from many views, with a manifest; it resumes.",
     TAKES_MODEL | TAKES_DRAWING | TAKES_PINHOLE | TAKES_JSON | TAKES_MAPS | TAKES_BATCH, run_batch},
    {"edit", "[MODEL|DOCUMENT]", "Open the editor, starting from the options given.", DRAWS, run_edit},
    {"info", "MODEL...", "Describe a model: triangles, bounds, objects and oddities.", TAKES_MODEL | TAKES_JSON,
     run_info},
    {"bench", "MODEL...", "Time loading, preparing and drawing, over an orbit of the model.",
     AIMS | TAKES_JSON | TAKES_VIEWS, run_bench},
    {"devices", "", "List the processor and the OpenCL devices that can find lines.", TAKES_JSON, run_devices},
};

const command *command_at(size_t index) {
    return index < sizeof commands / sizeof *commands ? &commands[index] : NULL;
}
