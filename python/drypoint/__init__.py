"""Line drawings from 3D models.

model = drypoint.load("bunny.ply")          # or drypoint.Model(vertices, faces)
drawing = model.draw(view=(30, 15), lines=["contour", "pel"])
drawing.strokes[0].xy                       # a NumPy array
drawing.save("bunny.svg")

`Options` lists the keywords, and `drypoint draw --help` explains them.
"""

from ._animation import Animation, save_film
from ._batch import BatchOptions, BatchResult, batch
from ._camera import Camera
from ._documents import Annotation
from ._drawing import Drawing, Points, Stroke, Strokes
from ._errors import DeviceError, Error, InputError, MissingFileError, OptionError, OutOfMemoryError, OutputError
from ._keywords import VERSION, Options
from ._maps import Maps
from ._model import Model, load
from ._page import Sheet

__version__ = VERSION
__all__ = [
    "Animation",
    "Annotation",
    "BatchOptions",
    "BatchResult",
    "Camera",
    "DeviceError",
    "Drawing",
    "Error",
    "InputError",
    "Maps",
    "MissingFileError",
    "Model",
    "OptionError",
    "Options",
    "OutOfMemoryError",
    "OutputError",
    "Points",
    "Sheet",
    "Stroke",
    "Strokes",
    "batch",
    "load",
    "save_film",
]
