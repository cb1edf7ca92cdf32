"""Parse a sheet that a student has filled in. No part of it is executed."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import isnan, nan
from typing import Any, NamedTuple

from ..data.cells import ASCII_EQUIVALENTS, parse_float
from ..i18n.messages import gettext
from ..i18n.spanish import CATALOG
from ..symbolic.parser import parse
from .blanks import CONVERGENCE_BLANK_NAME, Blank
from .generation import OPTION_PREFIX, Exercise, Sheet

# The text for each blank's name, and the names whose line is followed by unassigned numbers.
type ExtractedAnswers = tuple[dict[str, str], set[str]]

MAX_LINE_LENGTH = 2000
# These match English and Spanish, even if a wrong encoding has replaced the accented letters.
_TITLE = re.compile(r"(?:Worksheet|Hoja) (-?\d{1,16}):[^:]{0,40}?(perceptr|propaga)")
_NAME = re.compile(r"(?:Name|Nombre):(.{0,100})")
_KEY = re.compile(r"(perceptr|propaga)\S*\s+(KEY|SOLUCI.{1,2}N)\s")
_OPTIONS = re.compile(rf"{OPTION_PREFIX}layers=.*?(?=\n\s*\n|\Z)", re.DOTALL)
_LAYER_TITLES = "hidden|oculta", "output|salida"
_ENGLISH_ACTIVATIONS = {CATALOG[name]: name for name in ("sigmoid", "linear")}
_DASH = re.compile("[\u2010-\u2015\ufe63]")
# A line continues an equation if it starts with = or an indented operator, or is only a number.
_CONTINUATION = re.compile(r"\s*=(?!=)|\s{6,}[-+] \S*[\d(]|[\s_]*-?[\d.,]+[\s_]*$")
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)"
# An answer is a decimal, a fraction or scientific notation. An unevaluated sum is not.
_ANSWER = re.compile(
    rf"[-+]? ?{_DECIMAL}(?:[eE][-+]?\d+| ?/ ?{_DECIMAL}| ?\* ?10 ?(?:\^|\*\*) ?\(?[-+]?\d+\)?)?",
    re.ASCII,
)
# A comment is parenthesized text that contains a word or =, or the words after the number.
_COMMENT = re.compile(r"(?<!\S)\([^()]*([^\W\d_]{2}|=)[^()]*\)|(?<=[\d)] )[^\W\d_]{2}\D*$")
# This side of an equation is a number and then prose, not a formula: "0.5 - as t" in "... t = 0".
_ANSWER_AND_PROSE = re.compile(
    r" ?-?[\d.,]*\d(.*[^\W\d]{2})?[,;:.]? (//|[^-+*/^(x\xd7\xb7\u2248~])"
)
_REPLY = re.compile(r"(?:epoch\s+needed|falta\s+otra\s+\S+poca) *[?:][\s_]*(.*)")
# It starts the reply or ends a clause. In Spanish, "si" may mean "if", and "y" means "and".
_YES_OR_NO = re.compile(r"^\W*(no|yes|sí|[nsy](?! *[\w=/]))\b|\b(no|yes|s[ií])(?! *\w)")


class Answer(NamedTuple):
    """The last side of a student's equation."""

    value: float | None  # None if the blank is empty, and nan if it is unreadable
    may_be_comment: bool = False  # An earlier number may be the answer, as in "0.5 because t = 0".


def parse_exercise(text: str) -> Exercise:
    """Return a sheet's exercise, from its title and its options line, diagram or formulas."""
    unwrapped = " ".join(text.split())
    if not (title := _TITLE.search(unwrapped)):
        raise ValueError(gettext("it is not a worksheet: its title, with the seed, is missing"))
    seed, kind = int(title[1]), "perceptron" if title[2] == "perceptr" else "backprop"
    if options := _OPTIONS.search(text):
        return Exercise(seed, kind, **_parse_options("".join(options[0].split())))
    # The diagram is preferred, because students may type over the formulas.
    diagram = _extract_diagram(text)  # X1 is an input, H1 a hidden neuron and O1 an output.
    input_count, hidden_count, output_count = (
        max(map(int, re.findall(rf"\b{x}(\d{{1,2}})\b", diagram)), default=0) for x in "XHO"
    )
    if kind == "perceptron":
        return Exercise(seed, kind, [input_count or 2, 1])
    sizes = _parse_layer_sizes(unwrapped) if input_count else [2, 2, 1]
    if input_count and len(sizes) <= 3:
        sizes = [input_count, *filter(None, [hidden_count]), output_count]
    titles = [re.search(rf"(?:{x}) \(([a-z-]+)\)", text) for x in _LAYER_TITLES]
    names = [x and _ENGLISH_ACTIVATIONS.get(x[1], x[1]) for x in titles]
    activation, output = names if any(names) else ("sigmoid", "sigmoid")
    return Exercise(seed, kind, sizes, activation, output)


def validate_given_values(text: str, original: str) -> None:
    """Raise ValueError if the values printed in `text` differ from those in `original`."""
    expected = _parse_given_values(original)
    if any(expected.get(name, x) != x for name, x in _parse_given_values(text).items()):
        raise ValueError(gettext("the sheet's numbers are not those of the seed in its title"))


def has_answer_key_heading(text: str) -> bool:
    """Return whether the sheet `text` has an answer key's heading instead of a name field."""
    return bool(_KEY.search(text))


def parse_student_name(text: str) -> str:
    """Return what the student typed in the name field."""
    match = _NAME.search(text)
    return " ".join(match[1].replace("_", " ").split()) if match else ""


def parse_student_id(text: str) -> str:
    """Return the ID that is printed on a sheet from a roster, or an empty string."""
    match = re.search(r"(?m)^ID: (.{1,100})", text)
    return match[1].strip() if match else ""


def parse_answers(text: str, sheet: Sheet) -> dict[str, Answer]:
    """Return each blank's answer by name. `text` is a filled-in copy of `sheet`."""
    blanks = sheet.blanks
    text = re.sub(r"(?<=\d)['\u2019](?=\d)", ".", _DASH.sub("-", text.translate(ASCII_EQUIVALENTS)))
    lines = [line[:MAX_LINE_LENGTH] for line in text.split("\n")]
    is_table = blanks[-1].name == CONVERGENCE_BLANK_NAME  # a perceptron sheet's yes/no question
    extract_answers = _extract_table_cells if is_table else _extract_equations
    texts, misplaced_names = extract_answers(lines, blanks)
    if not is_table and _find_diagram_decimals(text) - _find_diagram_decimals(sheet.text):
        misplaced_names |= {x.name for x in blanks if x.name[0] in "ho"}  # the neurons' outputs
    # An answer is unreadable, not empty, if its line is gone or it may be elsewhere.
    answers = {x.name: _parse_answer(texts.get(x.name, "?")) for x in blanks}
    return answers | {x: Answer(nan) for x in misplaced_names if answers[x].value is None}


def _parse_layer_sizes(text: str) -> list[int]:
    """Count the weighted sums in `text`. Those of one layer have the same first input."""
    sums = re.findall(r"= w\d+\*([xh]\d+)((?: \+ w\d+\*[xh]\d+){0,99}) \+ b(\d+)", text)
    sizes = Counter(first for first, _ in dict.fromkeys((first, bias) for first, _, bias in sums))
    return [1 + sums[0][1].count("+"), *sizes.values()] if sums else []


def _parse_options(line: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    _, *parts = re.split(rf"{OPTION_PREFIX}([a-z][a-z-]*)=", line)
    for option, text in zip(parts[::2], parts[1::2]):
        name, numbers = option.replace("-", "_"), list(map(parse_float, text.split(",")))
        match name:
            case "activation" | "output" | "loss":
                options[name] = text
            case "learn_bias" | "signed":  # signed: -1 and 1 instead of 0 and 1
                options[name] = text == "True"
            case "weights" | "biases" | "input" | "target" | "rate" if None not in numbers:
                options[name] = numbers[0] if name == "rate" else numbers
            case "layers" if None not in numbers:
                options[name] = [int(x or 0) for x in numbers]
            case _:
                raise ValueError(gettext("its line of options is invalid"))
    return options


def _parse_given_values(text: str) -> dict[str, str]:
    """Return the diagram's parameters, and the first input in each row of a perceptron table."""
    diagram = _extract_diagram(text)
    parameters = re.findall(r"([wb]\d+) = +(-?\d+\.\d{4}) --", diagram)
    inputs = re.findall(r"(?m)^ +1 +([1-4]) +(-?\d) ", diagram)
    return dict(reversed(parameters + inputs))  # The first occurrence of a name takes precedence.


def _extract_diagram(text: str) -> str:
    """Return the text before the forward pass, whose first equation defines z1, h1 or o1."""
    return re.split(r"\n[^\S\n]*[zho]1\s*=", text)[0]


def _find_diagram_decimals(text: str) -> set[str]:
    return set(re.findall(r"\d[.,]\d+", _OPTIONS.sub("", _extract_diagram(text))))


def _parse_answer(text: str) -> Answer:
    text = re.sub(r"\([^()=]*=[^()]*\)", "", text)  # a comment such as (t = 0)
    text = " ".join(text.replace("_", " ").split()).rstrip("= ")
    return Answer(_parse_last_side(text), any(map(_ANSWER_AND_PROSE.match, text.split("=")[:-1])))


def _parse_last_side(text: str) -> float | None:
    sides = [side.strip() for side in re.split("[=\u2248~\u2192]|->", text)]
    last_side = next(filter(None, reversed(sides)), "")
    answer = re.sub("[x\xd7\xb7](?= ?10)", "*", _COMMENT.sub("", last_side))
    answer = re.sub(r"^\((.*)\)$", r"\1", answer.replace(",", ".").rstrip(". ").strip())
    if not _ANSWER.fullmatch(answer):
        return nan if last_side else None
    try:
        return parse_float(answer) or parse(answer).graph.data  # `parse` evaluates 1/2, but slowly.
    except ValueError:
        return nan


def _extract_equations(lines: list[str], blanks: Sequence[Blank]) -> ExtractedAnswers:
    """Return the text after each `name =`.

    Lines before the forward pass are skipped, because the diagram also contains `b1 =`.
    """
    blank_by_name = {blank.name.lower(): blank for blank in blanks}
    equations: list[tuple[Blank, list[str]]] = []
    is_in_equation, names_above_numbers = False, set[str]()
    for line in lines:
        name = "".join(line.partition("=")[0].split()).rstrip("'")
        blank = blank_by_name.get(name.lower()) if name != "e" else None  # e is not the loss E.
        if blank and (equations or blank.shows_formula):
            equations.append((blank, [line]))
            is_in_equation = True
        elif is_in_equation and (_CONTINUATION.match(line) or equations[-1][1][-1].endswith(",")):
            equations[-1][1].append(line)
        else:
            is_in_equation = False
            if equations and re.search(r"\d", line):
                names_above_numbers.add(equations[-1][0].name)
    best: dict[str, str] = {}
    for blank, parts in equations:
        _, *sides = " ".join(parts).split("=")
        # The constants in a printed formula are not an answer.
        printed = blank.formula.split() if blank.shows_formula else None
        text = "=".join("" if side.split() == printed else side for side in sides)
        if (earlier := best.get(blank.name)) is not None:
            # A tie goes to the first, but for an update to the last: it follows the old value.
            pair = (text, earlier) if blank.symbol.startswith("new_") else (earlier, text)
            text = max(pair, key=_rank_equation)
        best[blank.name] = text
    return best, names_above_numbers


def _rank_equation(text: str) -> tuple[bool, ...]:
    """A readable answer that follows a formula outranks a note, such as `w1 = 0.9`."""
    value, may_be_comment = _parse_answer(text)
    return (
        value is not None and not isnan(value),
        value is not None,
        "=" in text,
        not may_be_comment,
    )


def _extract_table_cells(lines: list[str], blanks: Sequence[Blank]) -> ExtractedAnswers:
    """Return a perceptron table's answers.

    A wide table is printed in several parts, each of which repeats the epoch and row columns.
    """
    tokens_by_row: dict[str, list[str]] = defaultdict(list)
    texts, names_above_numbers, label = dict[str, str](), set[str](), ""
    for line in lines:
        # Keep numbers and blanks. Drop comments, and intermediate steps such as "1+2 =".
        compact = re.sub(r" ?([/*^]) ?", r"\1", _COMMENT.sub("", line))
        tokens = [x for x in re.sub(r"\S+ ?=", " ", compact).split() if re.search(r"[\d_]|^-$", x)]
        if len(tokens) > 2 and tokens[0] in ("1", "2") and tokens[1] in ("1", "2", "3", "4"):
            tokens_by_row[label := f"{tokens[0]}.{tokens[1]}"] += tokens[2:]
        elif label and re.search(r"\b\d", line) and not re.match(" *(start|inicio)", line):
            names_above_numbers.update(x.name for x in blanks if x.name.startswith(label))
    for label, tokens in tokens_by_row.items():
        names = [blank.name for blank in blanks if blank.name.startswith(label)]
        input_count = len(names) - 3
        column_count = 2 * input_count + 4  # the inputs, sum, y, t, the weights and the bias
        # The remaining underscores of a blank may be a separate token from its answer.
        cells = [x for x in tokens if x.strip("_")] if len(tokens) > column_count else tokens
        # The row is complete, or ends at the target t. Otherwise its columns cannot be aligned.
        if len(cells) == column_count or len(tokens) == input_count + 3:
            del cells[input_count + 2 : input_count + 3]  # t is given.
            texts.update(zip(names, cells[input_count:]))
    if match := _REPLY.search("\n".join(lines)):
        reply = match[1].replace("_", " ").lower()
        answers = {"0" if "n" in x[0] else "1" for x in _YES_OR_NO.finditer(reply)}
        texts[CONVERGENCE_BLANK_NAME] = answers.pop() if len(answers) == 1 else reply and "?"
    return texts, names_above_numbers
