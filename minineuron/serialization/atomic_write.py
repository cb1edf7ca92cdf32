"""Write a file completely or not at all, through a temporary file in the same directory."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ..data.text_files import FilePath
from ..i18n.messages import Argument, gettext

type Content = str | bytes | Iterable[str]  # An iterable is written chunk by chunk.


def is_nonempty_file(path: FilePath) -> bool:
    """Return whether `path` is a regular file that is not empty."""
    return os.path.isfile(path) and os.path.getsize(path) > 0


def check_writable(path: FilePath, force: bool) -> None:
    """Raise the OSError that `write_atomically` would raise for `path`, without writing it."""
    with _create_temporary_file(path, force):
        pass


def write_atomically(path: FilePath, content: Content, force: bool) -> None:
    """Write text as UTF-8, or bytes unchanged. Replacing a nonempty file requires `force`."""
    mode, encoding = ("wb", None) if isinstance(content, bytes) else ("w", "utf-8")
    with _create_temporary_file(path, force) as temporary_path:
        with open(temporary_path, mode, encoding=encoding) as file:
            file.writelines([content] if isinstance(content, str | bytes) else content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary_path, os.path.realpath(path))


@contextmanager
def _create_temporary_file(path: FilePath, force: bool) -> Iterator[str]:
    """Yield the path of an empty file in the directory of `path`. It is removed unless renamed."""
    real_path = os.path.realpath(path)
    temporary_path = os.path.join(os.path.dirname(real_path), f".minineuron-{os.urandom(6).hex()}")
    try:
        with suppress(FileNotFoundError):
            os.stat(real_path)  # It raises for a name that the file system does not allow.
        exists = os.path.exists(real_path)
        if (exists and not os.path.isfile(real_path)) or not os.path.basename(path):
            raise OSError(errno.EISDIR, gettext("it is not a regular file"))
        if exists and not os.access(real_path, os.W_OK):
            raise OSError(errno.EACCES, gettext("the file is read-only"))
        if is_nonempty_file(real_path) and not force:
            argument = Argument("force", True)  # displayed as force=True, or as a flag in the CLI
            reason = gettext("the file already exists. Add {force} to replace it", force=argument)
            raise OSError(errno.EEXIST, reason)
        open(temporary_path, "x").close()
        if exists:
            os.chmod(temporary_path, os.stat(real_path).st_mode)
        yield temporary_path
    except OSError as error:
        message = gettext("cannot save here: {reason}", reason=error.strerror)
        raise OSError(error.errno, message, os.fspath(path)) from None
    finally:
        if os.path.exists(temporary_path):
            os.remove(temporary_path)
