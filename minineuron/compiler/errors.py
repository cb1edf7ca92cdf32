"""The reason that some code cannot be compiled, with the file and line that cause it."""

import os
from types import FrameType

PACKAGE = __name__.rsplit(".", 2)[0]
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_ENTRY_MODULES = f"{PACKAGE}.compiler.steps", f"{PACKAGE}.compiler.rows"  # A stack walk ends here.


class NotCompilableError(ValueError):
    """The code cannot be compiled. `reason` starts with its `location`, if that is known."""

    def __init__(self, reason: str, location: str = ""):
        self.reason = f"{location}: {reason}" if location else reason
        super().__init__(f"cannot compile: {self.reason}. It can still run eagerly")


def require(condition: bool, reason: str) -> None:
    """Raise NotCompilableError(reason) unless `condition` holds."""
    if not condition:
        raise NotCompilableError(reason)


def is_package_code(frame: FrameType) -> bool:
    """Return whether `frame` runs the package's own code."""
    return _get_module_name(frame).startswith(f"{PACKAGE}.")


def find_location(frame: FrameType | None) -> str:
    """Return the file and line of the innermost frame of the user's code.

    If there is none, return those of the innermost frame of the package outside compiler/.
    """
    package_location = ""
    while frame and _get_module_name(frame) not in _ENTRY_MODULES:
        location = f"{frame.f_code.co_filename}, line {frame.f_lineno}"
        if not is_package_code(frame):
            if not location.startswith((_STANDARD_LIBRARY, "<frozen")):
                return location
        elif not _get_module_name(frame).startswith(f"{PACKAGE}.compiler"):
            package_location = package_location or location
        frame = frame.f_back
    return package_location


def _get_module_name(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))
