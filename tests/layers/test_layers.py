"""Includes follow the order of the folders in docs/architecture.md."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = re.findall(r"^\| `src/(\w+)` \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)


def layers_included_by(folder):
    for path in sorted(folder.rglob("*.[ch]")):
        for layer in set(re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)) & set(LAYERS):
            yield path.relative_to(ROOT), layer


def test_every_folder_is_listed():
    assert sorted(LAYERS) == sorted(path.name for path in (ROOT / "src").iterdir())


def test_a_layer_includes_only_those_above_it():
    for place, layer in enumerate(LAYERS):
        assert [pair for pair in layers_included_by(ROOT / "src" / layer) if LAYERS.index(pair[1]) > place] == []


def test_programs_and_public_headers_include_nothing_private():
    for folder in "apps", "include", "python":
        assert list(layers_included_by(ROOT / folder)) == []
