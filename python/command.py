#!python
"""The drypoint command of the Python package. It does not import the package, which would wait for NumPy."""

import importlib.util
import os
import runpy

package = importlib.util.find_spec("drypoint")
assert package and package.origin
runpy.run_path(os.path.join(os.path.dirname(package.origin), "__main__.py"), run_name="__main__")
