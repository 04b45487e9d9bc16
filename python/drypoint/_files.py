"""Where the package's library, command and font are."""

import importlib.util
import os

# After `pip install -e`, the package has two folders: its sources, and what was built.
_PACKAGE = importlib.util.find_spec("drypoint")
assert _PACKAGE and _PACKAGE.submodule_search_locations
_NATIVE = max((os.path.abspath(f"{each}/native") for each in _PACKAGE.submodule_search_locations), key=os.path.isdir)
LIBRARY = os.path.join(_NATIVE, "libdrypoint.so")
COMMAND = os.path.join(_NATIVE, "drypoint")

# A self-contained wheel has a font for labels, for systems without fontconfig, such as slim containers.
_FONTS = os.path.join(_NATIVE, "fonts.conf")
if os.path.exists(_FONTS) and not os.path.exists("/etc/fonts/fonts.conf"):
    os.environ.setdefault("FONTCONFIG_FILE", _FONTS)
