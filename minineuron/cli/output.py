"""Write to a standard output that may be missing, closed, inside IDLE, or limited to ASCII."""

import codecs
import errno
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import batched
from typing import TextIO

from ..i18n.messages import Message
from ..serialization.atomic_write import Content, check_writable, write_atomically
from .console import is_terminal

MAX_LINES_PER_WRITE = 20  # IDLE collapses a write of 50 lines into a button.


class _PortableStream:
    """A wrapper that makes standard output or standard error behave alike on every platform."""

    def __init__(self, stream: TextIO | None):
        self._stream = stream or io.StringIO()  # Under pythonw the standard streams are None.
        self.ignores_closed_pipe = False

    def write(self, text: str) -> int:
        with self._handle_closed_pipe():
            if isinstance(self._stream, io.TextIOWrapper):
                return self._stream.write(text)
            for lines in batched(text.splitlines(keepends=True), MAX_LINES_PER_WRITE):
                self._stream.write("".join(lines))
        return len(text)

    def flush(self) -> None:
        with self._handle_closed_pipe():
            self._stream.flush()

    @contextmanager
    def _handle_closed_pipe(self) -> Iterator[None]:
        try:
            with _normalize_pipe_error():
                yield
        except BrokenPipeError:
            if not self.ignores_closed_pipe:
                raise
            discard_output(self._stream)

    def __getattr__(self, name: str) -> object:
        return getattr(self._stream, name)


@contextmanager
def _normalize_pipe_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL:  # Windows reports a closed pipe with this code.
            raise BrokenPipeError from None
        raise


@contextmanager
def wrap_streams() -> Iterator[None]:
    """Wrap standard output and standard error for the duration of a command."""
    originals = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = map(_PortableStream, originals)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = originals


def ignore_closed_pipe() -> None:
    """Let the command continue after its output's consumer exits, as in `| head`."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, _PortableStream):
            stream.ignores_closed_pipe = True


def discard_output(stream: TextIO) -> None:
    """Redirect `stream` to the null device. After `| head`, the final flush would fail."""
    if sys.__stdout__ and isinstance(getattr(stream, "buffer", None), io.IOBase):
        with open(os.devnull, "wb") as devnull:
            os.dup2(devnull.fileno(), stream.fileno())


def strip_unencodable_accents() -> None:
    """On a console with no é, write e. An escape such as \\xe9 would misalign a table."""

    def strip_accents(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)  # These streams are only written to.
        letters = unicodedata.normalize("NFKD", error.object[error.start : error.end])
        letters = re.sub("[\u0300-\u036f\xa1\xbf]", "", letters)  # accents, and opening ! and ?
        letters = re.sub("[\xab\xbb]", '"', letters)  # angled quotation marks
        return letters.encode("ascii", "backslashreplace").decode(), error.end

    codecs.register_error("strip-accents", strip_accents)
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="strip-accents")


def check_output_file(path: str, input_paths: Iterable[str | None], force: bool) -> None:
    """Raise an error if `path` cannot be written, or is one of `input_paths`, even with `force`."""
    check_writable(path, force)
    for input_path in filter(None, input_paths):
        if (
            os.path.exists(path)
            and os.path.exists(input_path)
            and os.path.samefile(path, input_path)
        ):
            raise ValueError(Message("{path} is an input file: choose another name", path=path))


def write_output(text: Content, path: str | None, force: bool) -> None:
    """Write `text` as UTF-8, or bytes unchanged, to `path` or else to standard output.

    A stream that accepts only text, as in IDLE, receives bytes decoded as UTF-8.
    """
    if path is not None:
        write_atomically(path, text, force)
    elif not isinstance(text, bytes):
        if hasattr(sys.stdout, "reconfigure") and not is_terminal(sys.stdout):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        for chunk in [text] if isinstance(text, str) else text:
            sys.stdout.write(chunk)
    elif hasattr(sys.stdout, "buffer"):
        sys.stdout.flush()
        with _normalize_pipe_error():
            sys.stdout.buffer.write(text)
    else:
        sys.stdout.write(text.decode("utf-8", "backslashreplace"))
