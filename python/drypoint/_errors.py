"""The library's failures as exceptions, each of which is also the built-in one that Python code expects."""


class Error(Exception):
    """Something that drypoint could not do. The message names the file, the place and the cause."""


class InputError(Error, ValueError):
    """A file, mesh or camera that cannot be used."""


class MissingFileError(InputError, FileNotFoundError):
    """A model or a document that is not there."""


class OptionError(Error, ValueError):
    """A value that an option does not take, or an unknown output format."""


class OutputError(Error, OSError):
    """A file that cannot be written."""


class OutOfMemoryError(Error, MemoryError):
    """The work needs more memory than there is. The model can still be used."""


class DeviceError(Error, RuntimeError):
    """There is no OpenCL device, or it failed."""
