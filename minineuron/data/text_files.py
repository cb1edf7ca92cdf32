"""Read a text file, up to a size limit."""

import os
from contextlib import suppress
from typing import IO

from ..i18n.formatting import escape_text
from ..i18n.messages import Message

type FilePath = str | os.PathLike[str]


def read_text(path: FilePath, max_bytes: int, encoding: str = "utf-8", error_hint: str = "") -> str:
    """Return the text of a file of up to `max_bytes` bytes, as `normalize_text` gives it."""
    with open(path, "rb") as file:
        text = decode_file(file, escape_text(str(path)), max_bytes, encoding, error_hint)
        return normalize_text(text)


def decode_file(
    file: IO[bytes],
    name: str,
    max_bytes: int,
    encoding: str,
    error_hint: str,
    errors: str = "strict",
) -> str:
    """Return the exact text of `file`. If it is not text, the error has `name` and `error_hint`."""
    if len(content := file.read(max_bytes + 1)) > max_bytes:
        template = "{name} is too large: the limit is {n} MB"
        raise ValueError(Message(template, name=name, n=max_bytes // 10**6))
    try:
        with suppress(UnicodeError):
            if "\0" not in (text := content.decode(encoding, errors)):
                return text
    except LookupError:
        raise ValueError(Message("unknown text encoding {name}", name=repr(encoding))) from None
    template = "{name} is not {encoding} text: {error_hint}"
    raise ValueError(Message(template, name=name, encoding=encoding.upper(), error_hint=error_hint))


def normalize_text(text: str) -> str:
    """Return `text` without a byte order mark, and with a line feed as every line ending."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
