"""Where the package's library, command and font are."""

import os

_NATIVE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "native")
LIBRARY = os.path.join(_NATIVE, "libdrypoint.so")
COMMAND = os.path.join(_NATIVE, "drypoint")

# A self-contained wheel has a font for labels, for systems without fontconfig, such as slim containers.
_FONTS = os.path.join(_NATIVE, "fonts.conf")
if os.path.exists(_FONTS) and not os.path.exists("/etc/fonts/fonts.conf"):
    os.environ.setdefault("FONTCONFIG_FILE", _FONTS)
