"""Parse Weka's ARFF: a list of attributes, the line @data, and then the rows."""

import re
from collections.abc import Iterator

from .cells import quote_text
from .delimited import UNCLOSED_QUOTE, NumberedRow, Row, create_line_error, iterate_lines

type Token = re.Match[str]

# Commas and spaces only separate tokens. Outside quotes, % starts a comment.
_TOKEN = r"""%.*|'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|[^\s,{}%'"][^\s,{}%]*|[^\s,]"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(text: str) -> bool:
    """Return whether the first line that is not a comment is an ARFF declaration."""
    first_line = re.search(r"(?m)^[ \t]*([^%\s].*)", text)
    return bool(first_line and re.match(r"(?i)@(relation|attribute)\s", first_line[1]))


def parse_arff(text: str, source: str) -> tuple[Row, set[int], Iterator[NumberedRow]]:
    """Return the column names, the indices of the nominal columns, and the rows."""
    tokenized = enumerate(map(_tokenize, iterate_lines(text)), 1)
    lines = ((line, tokens) for line, tokens in tokenized if tokens)
    names: Row = []
    labels: dict[int, set[str]] = {}  # the valid cells of each nominal column

    def parse_row(line: int, tokens: list[Token]) -> NumberedRow:
        if any(token[0] == "{" for token in tokens):
            feature = "sparse rows" if tokens[0][0] == "{" else "row weights"
            raise create_line_error(source, line, f"ARFF's {feature} are not supported")
        if any(token[0] in "'\"" for token in tokens):
            raise create_line_error(source, line, UNCLOSED_QUOTE)
        row = ["" if token[0] == "?" else _unquote(token) for token in tokens]
        if len(row) != len(names):
            raise create_line_error(source, line, f"expected {len(names)} values, not {len(row)}")
        for index, declared in labels.items():
            if row[index] and row[index] not in declared:
                problem = f"{quote_text(row[index])} is not declared in its @attribute"
                raise create_line_error(source, line, problem, index + 1)
        return line, row

    for line, (keyword, *rest) in lines:
        if keyword[0].lower() == "@data" and names:
            return names, set(labels), (parse_row(*numbered) for numbered in lines)
        if keyword[0].lower() == "@attribute" and rest[1:] and rest[1][0].lower() != "relational":
            if rest[1][0] == "{":
                labels[len(names)] = set(map(_unquote, rest[2:]))
            names.append(_unquote(rest[0]))
        elif keyword[0].lower() != "@relation":
            raise create_line_error(source, line, "expected @data, or @attribute of a simple type")
    raise create_line_error(source, 1, "this ARFF file has no line @data")


def _tokenize(line: str) -> list[Token]:
    return [token for token in re.finditer(_TOKEN, line) if token[0][0] != "%"]


def _unquote(token: Token) -> str:
    if token.lastindex is None:
        return token[0]
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[token.lastindex])
