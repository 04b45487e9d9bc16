"""python -m drypoint: becomes the drypoint command. It is also run as a plain file, so it imports nothing of ours."""

import os
import runpy
import signal
import sys

if __name__ == "__main__":
    command = runpy.run_path(os.path.join(os.path.dirname(__file__), "_files.py"))["COMMAND"]
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execv(command, [command, *sys.argv[1:]])
