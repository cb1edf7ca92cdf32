"""Messages that are translated when they are displayed. spanish/ is the catalog.

>>> with use_locale("es"):
...     gettext("epoch {n}", n=3)
'época 3'

The library names a parameter with an `Argument`, which the CLI displays as its flag:

>>> Message("try {argument}", argument=Argument("epochs", 100))
'try epochs=100'
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import NamedTuple, Self

lazy from . import spanish

LANGUAGES = "en", "es"


class Argument(NamedTuple):
    """A parameter that a message names, and optionally the value that it recommends."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value!r}"


_LANGUAGE = ContextVar("language", default="en")
_ARGUMENT_FORMATTER = ContextVar[Callable[[Argument], str]]("argument_formatter", default=str)


class Message(str):
    """English text that retains its template and fields, so that `gettext` can translate it."""

    template: str
    fields: dict[str, object]

    def __new__(cls, template: str, /, **fields: object) -> Self:
        message = super().__new__(cls, template.format(**fields) if fields else template)
        message.template, message.fields = template, fields
        return message


def join_messages(separator: str, texts: Iterable[str | Argument]) -> Message:
    """Return separator.join(texts) as a Message, in which each of `texts` stays translatable."""
    fields = {f"text{i}": text for i, text in enumerate(texts)}
    return Message(separator.join(f"{{{name}}}" for name in fields), **fields)


def gettext(template: str, /, **fields: object) -> str:
    """Translate an English `template` or a Message, and substitute its `fields`."""
    if isinstance(template, Message):
        return gettext(template.template, **template.fields)
    if _LANGUAGE.get() == "es":
        template = spanish.CATALOG.get(template, template)
    if not fields:
        return template
    return template.format(**{name: _format_field(field) for name, field in fields.items()})


def _format_field(field: object) -> object:
    match field:
        case Message():
            return gettext(field)
        case Argument():
            return _ARGUMENT_FORMATTER.get()(field)
    return field


def use_locale(language: str) -> AbstractContextManager[object]:
    """Return a context in which `gettext` translates into `language`."""
    if language not in LANGUAGES:
        raise ValueError(f"unknown language {language!r}: choose from {', '.join(LANGUAGES)}")
    return _LANGUAGE.set(language)


def use_argument_formatter(formatter: Callable[[Argument], str]) -> AbstractContextManager[object]:
    """Return a context in which `gettext` displays each Argument with `formatter`."""
    return _ARGUMENT_FORMATTER.set(formatter)
