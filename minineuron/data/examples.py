"""Select the rows of a table that are examples: they have a target, and are not summaries."""

import re
from collections import Counter
from collections.abc import Callable, Sequence, Set
from functools import partial
from itertools import filterfalse, pairwise
from math import isclose, isnan, sqrt
from statistics import fmean, median, pstdev, stdev

from ..i18n.formatting import format_list
from ..i18n.messages import Argument, Message, join_messages
from .cells import Cell, is_missing_label, is_missing_number, quote_text
from .columns import Values
from .table import AmbiguousDataError, Table

type Statistic = Callable[[Sequence[float]], float]

MAX_SUMMARY_ROWS = 5  # at the end of a table, where they need no label
MAX_GROUPS = 50  # A sample of this size tells subtotals from a category.
_WORDS_BY_STATISTIC: dict[Statistic, str] = {  # in English and Spanish
    sum: "total totals totales subtotal sum suma result resultado",
    fmean: "average averages avg mean overall all promedio media",
    median: "median mediana",
    min: "min minimum low lowest mín mínimo",
    max: "max maximum high highest máx máximo",
    **dict.fromkeys([stdev, pstdev], "sd std stdev stddev deviation desviación"),
    len: "count n recuento",
}
_STATISTIC_WORD = re.compile(rf"\b({'|'.join(' '.join(_WORDS_BY_STATISTIC.values()).split())})\b")
_TOTAL_NAME = re.compile(r"(?i)(grand |sub-?)?total(e?s)?( general)?:?")
_STATISTIC_NAME = re.compile(
    rf"{_TOTAL_NAME.pattern}|(suma?|average|avg|mean|promedio|media(na?)?|m(in|ax)imum|m(ín|áx)imo"
    r"|(std\.?|standard) ?dev(iation)?|desviación \w+)[:.]?"
)


def select_examples(
    table: Table, target: int, numbers: Values, notes: list[str], classes: Sequence[str] = ()
) -> list[int]:
    """Return the indices of the rows that have a target, and that precede any summary rows.

    `numbers` are the parsed numeric columns. Messages about excluded rows are added to `notes`.
    A target that is one of the `classes` from training, such as NA, is not missing.
    """
    end, first_cells = find_summary_start(numbers, len(table)), table.columns[0]
    if summary := [
        join_messages(" ", [table.describe_row(row), f"({quote_text(first_cells[row])})"])
        for row in range(end, len(table))
    ]:
        template = (
            "excluded as a summary, as one of them sums or averages the rows above: {rows}. If "
            "they are examples, move them to the top of the table"
        )
        notes.append(Message(template, rows=join_messages(", ", summary)))
    cells = table.columns[target][:end]
    is_missing = is_missing_number if table.is_numeric(target) else is_missing_label
    missing = {""} if target in table.verbatim_columns else set(filter(is_missing, set(cells)))
    if not (rows := [i for i, x in enumerate(cells) if x not in missing or x in classes]):
        problem = Message("the column has no values: choose another {x}", x=Argument("target"))
        raise ValueError(table.prefix_location(None, target, problem))
    if len(rows) < end:
        notes.append(Message("rows excluded for having no target: {n:,}", n=end - len(rows)))
    return rows


def reject_summary_labels(
    table: Table, numbers: Values, label_indices: Set[int], parameter: str = ""
) -> None:
    """Raise an error for the rows that a column in `label_indices` marks as summaries.

    The error suggests `parameter`, if given, to exempt that column. ARFF labels are exempt.
    """
    for index in sorted(label_indices - table.verbatim_columns):
        cells = table.columns[index]
        rows = _find_group_summaries(cells, numbers)
        # In the first column, a label that is only a statistic's name needs no confirmation.
        for cell, count in Counter(() if index else cells).items():
            # A name that recurs is more likely a category, as in Poor, Average and Good.
            if (_STATISTIC_NAME if count == 1 else _TOTAL_NAME).fullmatch(str(cell)):
                rows.append(cells.index(cell))
        if rows:
            template = "{labels} could summarize other rows: delete each such row, or rename it."
            labels = dict.fromkeys(quote_text(cells[row]) for row in sorted(rows))
            problem, suggestions = Message(template, labels=format_list([*labels])), []
            if parameter:
                problem = join_messages(" ", [problem, Message("Or is it a category?")])
                suggestions.append(table.create_column_argument(parameter, index))
            raise AmbiguousDataError(table.prefix_location(min(rows), None, problem), *suggestions)


def _find_group_summaries(cells: Sequence[Cell], numbers: Values) -> list[int]:
    """Return the rows whose label mentions a statistic, if their `numbers` confirm it.

    The rows of one statistic divide the table into groups. Most must equal that statistic of the
    group above, or most of the group below. "East Total" passes, and "Total Recall" does not.
    """
    matches = ((cell, _STATISTIC_WORD.search(str(cell).lower())) for cell in set(cells))
    word_by_cell, summary_rows = {cell: match[0] for cell, match in matches if match}, []
    for statistic, words in _WORDS_BY_STATISTIC.items():
        if not (labels := {cell for cell, word in word_by_cell.items() if word in words.split()}):
            continue
        rows = [row for row, cell in enumerate(cells) if cell in labels]
        bounds = [-1, *rows, len(cells)][: MAX_GROUPS + 2]
        groups = [range(start + 1, end) for start, end in pairwise(bounds)]
        # Another label with such a word may be a summary too, or an example, such as "Max Weber".
        filtered = [[row for row in xs if cells[row] not in word_by_cell] for xs in groups]
        is_summary, sample = partial(_is_summary, numbers, statistic), rows[:MAX_GROUPS]
        candidates = groups, groups[1:], filtered, filtered[1:]
        if any(2 * sum(map(is_summary, sample, xs)) > len(sample) for xs in candidates):
            summary_rows += rows
    return summary_rows


def find_summary_start(numbers: Values, row_count: int) -> int:
    """Return the `start` for which a last row sums or averages rows[:start], or else `row_count`.

    Such a row needs no label, if one of its matching numbers is unlike those above it.
    """
    first = max(4, row_count - MAX_SUMMARY_ROWS)
    for row in range(first, row_count):
        atypical = [xs for xs in numbers if abs(xs[row]) > 0 and _is_atypical(xs, row)]
        for start in range(row, first - 1, -1):
            has_match = any(_is_summary([xs], sum, row, range(start)) for xs in atypical)
            if has_match and _is_summary(numbers, sum, row, range(start)):
                return start
    return row_count


def _is_atypical(xs: Sequence[float], row: int) -> bool:
    """Return whether xs[row] is over three times all above it, or is unique with more decimals."""
    x, precision = xs[row], _get_precision([xs[row]])
    is_outlier = all(3 * abs(y) < abs(x) for y in filterfalse(isnan, xs[:row]))
    has_more_decimals = all(_get_precision([y]) > precision for y in filterfalse(isnan, xs[:row]))
    return is_outlier or (has_more_decimals and xs.count(x) == 1)


def _is_summary(numbers: Values, statistic: Statistic, row: int, group: Sequence[int]) -> bool:
    """Return whether most numbers in `row` are the rounded `statistic`, sum or mean of `group`."""
    matches = []
    for xs in numbers:
        x, terms = xs[row], [xs[i] for i in group if not isnan(xs[i])]
        if len(terms) < 2 or not abs(x) > 0:  # NaN and 0 are no evidence.
            continue
        precision, term_precision = _get_precision([x]), _get_precision(terms)
        # The rounding errors of the terms accumulate in their sum.
        error = min(term_precision * sqrt(len(terms)), 0.05 * abs(x))
        estimates = (statistic(terms), 0), (sum(terms), error), (fmean(terms), 0)
        is_match = any(isclose(x, y, abs_tol=0.501 * precision + e) for y, e in estimates)
        # An example is likely to match in a range of few values, such as 1 to 5.
        is_likely = max(x, *terms) - min(x, *terms) <= 10 * precision
        if not (is_match and is_likely and precision >= term_precision):
            matches.append(is_match)
    return 2 * sum(matches) > len(matches)


def _get_precision(xs: Sequence[float]) -> float:
    """Return the unit of the last decimal of `xs`, such as 0.01, or 0 if they are not rounded."""
    return next((10.0**-n for n in range(10) if all(round(x, n) == x for x in xs)), 0.0)
