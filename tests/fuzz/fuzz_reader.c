// A libFuzzer target for the reader of files that end in EXTENSION.
#include "import/contract.h"
#include "import/samples.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sample_bytes file = {(char *)data, size}, archive = {0};
    if (memmem(data, size, "draco", 5)) return 0; // that is assimp's to read
    // Few changes to an archive pass its checksums, so bare XML is packed first.
    if (!strcmp(EXTENSION, "3mf") && size && *data == '<') file = archive = sample_3mf_archive(file.bytes, size, NULL);
    dp_error error;
    dp_scene *scene = load_under_contract("no-such-folder/input." EXTENSION, file.bytes, file.size, &error);
    if (scene) {
        const char *last = scene->nodes.items[scene->nodes.count - 1].name;
        dp_scene_select(scene, &(dp_selection){.hide = &last, .hide_count = 1}, NULL);
    }
    dp_scene_destroy(scene);
    free(archive.bytes);
    return 0;
}
