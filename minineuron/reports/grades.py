"""The reports of `grade`: feedback on one sheet, a table of many, and a roster with its scores.

A sheet is one student's worksheet, generated from its seed. A problem is a submission error, such
as a missing file. An error pattern is the likely cause of a mistake, such as a flipped sign.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import isnan

from ..i18n.formatting import escape_text, format_list, format_short
from ..i18n.messages import gettext
from ..render.text import format_fields, format_table, wrap_equation, wrap_text
from ..serialization.csv_output import format_csv
from ..worksheets.blanks import CONVERGENCE_BLANK_NAME, ErrorPattern
from ..worksheets.gradebook import Gradebook, StudentResult
from ..worksheets.grading import MAX_PENALTY_PER_PATTERN, Grade, Mistake
from ..worksheets.roster import Roster
from ..worksheets.submissions import Submission

MAX_LISTED_MISTAKES = 12
# These names are documented: mark and marks are the score, out_of its maximum, first_wrong the
# first incorrect answer, and slip its error pattern.
CSV_HEADER = "file,name,seed,marks,out_of,first_wrong,slip,problem"


def format_feedback(grade: Grade, width: int) -> str:
    """Return the score and the mistakes, with the explanation of the first."""
    margin = max(9, len(gettext("first")))

    def format_line(label: str, text: str) -> str:
        return format_fields([(label.ljust(margin), text)], width)

    points = f"{_format_score_with_seed(grade)} {grade.student_name}".strip()
    lines = [format_line(gettext("points"), points)]
    for i, mistake in enumerate(grade.mistakes[:MAX_LISTED_MISTAKES]):
        lines.append(format_line(gettext("also" if i else "first"), _describe_mistake(mistake)))
        if i == 0:
            lines.append(wrap_equation(f" {'':{margin}} {mistake.explanation}", width))
    if (unlisted_count := len(grade.mistakes) - MAX_LISTED_MISTAKES) > 0:
        lines.append(format_line("", gettext("and {n} more", n=unlisted_count)))
    if grade.score + len(grade.mistakes) > grade.max_score:
        note = gettext("A repeated error costs at most {n} points.", n=MAX_PENALTY_PER_PATTERN)
        lines.append(format_line("", note))
    return "\n".join(lines)


def create_record(
    submissions: Sequence[Submission], gradebook: Gradebook | None
) -> dict[str, object]:
    """Return the object that --json prints."""
    rows = [dict(zip(CSV_HEADER.split(","), _create_row(x))) for x in submissions]
    record: dict[str, object] = {"sheets": rows, "slips": dict(_count_error_patterns(submissions))}
    if gradebook:
        student_ids = gradebook.roster.student_ids
        record["students"] = [
            {"id": student_ids[row], "mark": _format_score(x), "problem": _join_problems(x)}
            for row, x in gradebook.results.items()
        ]
    return record


def format_submissions_csv(submissions: Sequence[Submission]) -> str:
    """Return a CSV table with a row for each file."""
    rows = [["" if x is None else x for x in _create_row(submission)] for submission in submissions]
    return format_csv([gettext(CSV_HEADER).split(","), *rows])


def format_summary(submissions: Sequence[Submission], width: int) -> str:
    """Return the mean score, and the number of sheets that have each error pattern."""
    fractions = [x.grade.score / x.grade.max_score for x in submissions if x.grade]
    template = "{n} of {count} sheets graded, with a mean of {mean:.0%}."
    mean = sum(fractions) / max(1, len(fractions))
    heading = gettext(template, n=len(fractions), count=len(submissions), mean=mean)
    rows = [(name, str(count)) for name, count in _count_error_patterns(submissions)]
    header = gettext("most common errors"), gettext("sheets")
    table = format_table([header, *rows], width, left_columns=1) if rows else ""
    return f"\n{wrap_text(heading, width, ' ')}\n{table}".rstrip()


def fill_roster(gradebook: Gradebook, columns: Sequence[int | None]) -> list[list[str]]:
    """Return the roster's rows with the score and the feedback in `columns`.

    A cell with no new value is unchanged. If both indices are None, two columns are added.
    """
    roster, format_text = gradebook.roster, _format_comment
    rows, separator = [list(row) for row in roster.rows], roster.detect_decimal_separator()
    if columns == [None, None]:
        width = max(map(len, rows))
        columns, format_text = [width, width + 1], _join_problems
        for i, row in enumerate(rows):
            if len(row) > 1 or i in gradebook.results or roster.rows[i] is roster.header:
                row += [""] * (width + 2 - len(row))  # Blank lines and footnotes are not padded.
        if roster.header:
            rows[roster.body_start - 1][width:] = gettext("mark"), gettext("problem")
    for i, result in gradebook.results.items():
        cells = _format_score(result, separator), escape_text(format_text(result))
        for column, cell in zip(columns, cells):
            if cell and column is not None:
                rows[i] += [""] * (column + 1 - len(rows[i]))
                rows[i][column] = cell
    return rows


def format_roster_layout(roster: Roster, width: int) -> str:
    """Return the header and the ID column that are used, and the rows that are not students."""
    column, header, student_ids = roster.id_index, roster.header, [*roster.student_ids.values()]
    text = gettext("It has no header.")
    if header:
        template = "The header is row {n} ({names}), which gets no sheet."
        text = gettext(template, n=roster.body_start, names=format_list(header, 4))
    template = "The IDs are in column {column}, from {first!r} to {last!r}."
    name = repr(header[column]) if header else column + 1
    text += " " + gettext(template, column=name, first=student_ids[0], last=student_ids[-1])
    other_rows = [
        f"{i + 1} ({cell})"
        for i, row in enumerate(roster.rows)
        if row is not header and i not in roster.student_ids
        if (cell := next(filter(None, map(str.strip, row)), ""))
    ]
    if other_rows:
        text += " " + gettext("These rows are not students: {rows}.", rows=format_list(other_rows))
    return format_fields([(gettext("roster"), text)], width)


def format_roster_summary(gradebook: Gradebook, width: int) -> str:
    """Return the roster's layout, the counts of scores and problems, and each problem."""
    results, student_ids = gradebook.results, gradebook.roster.student_ids
    problems = [(student_ids[row], _join_problems(x)) for row, x in results.items() if x.problems]
    score_count = sum(result.score is not None for result in results.values())
    template = "Of {n} students, {scores} have a score and {problems} have a problem."
    lines = [gettext(template, n=len(results), scores=score_count, problems=len(problems))]
    lines[0] += " " + gettext("The maximum score is {x:g} (--out-of).", x=gradebook.max_score)
    lines += [f"{name}: {text}" for name, text in [*problems, *gradebook.unmatched.items()]]
    wrapped = (wrap_text(escape_text(line), width, " ", "   ") for line in lines)
    return "\n".join([format_roster_layout(gradebook.roster, width), *wrapped])


def _create_row(submission: Submission) -> list[object]:
    """Return the cells for the columns of CSV_HEADER."""
    cells: list[object] = [None] * 6
    if grade := submission.grade:
        cells[:4] = grade.student_name, grade.exercise.seed, grade.score, grade.max_score
        for first in grade.mistakes[:1]:
            cells[4:] = first.name, first.pattern and gettext(first.pattern)
    return [submission.path, *cells, submission.problem or None]


def _count_error_patterns(submissions: Sequence[Submission]) -> list[tuple[str, int]]:
    counts = Counter[str]()
    for grade in filter(None, (submission.grade for submission in submissions)):
        counts.update({gettext(x.pattern): 1 for x in grade.mistakes if x.pattern})
    return counts.most_common()


def _format_score_with_seed(grade: Grade) -> str:
    template = "{score} of {max_score}, on sheet {seed}"
    return gettext(template, score=grade.score, max_score=grade.max_score, seed=grade.exercise.seed)


def _format_score(result: StudentResult, decimal_separator: str = ".") -> str:
    return "" if result.score is None else f"{result.score:g}".replace(".", decimal_separator)


def _join_problems(result: StudentResult) -> str:
    return "; ".join(result.problems)


def _format_comment(result: StudentResult) -> str:
    """Return the text for --feedback-column, which is empty if nothing was submitted."""
    parts = [] if result.is_missing else [f"{problem}." for problem in result.problems]
    if result.score is not None:
        grade = result.grades[0]
        parts.append(f"{_format_score_with_seed(grade)}.")
        parts += [f"{_describe_mistake(x)} {x.explanation}" for x in grade.mistakes[:1]]
    return " ".join(parts)


def _describe_mistake(mistake: Mistake) -> str:
    name = gettext(mistake.name)
    if match := re.fullmatch(r"(\d)\.(\d) (\w+)", name):  # a cell of a perceptron table
        epoch, row = gettext("epoch {n}", n=match[1]), gettext("row {n}", n=match[2])
        name = f"{epoch}, {row}: {gettext(match[3])}"
    if mistake.answer is None:
        text = gettext("{name} has no answer.", name=name)
    elif isnan(mistake.answer):
        text = gettext("{name} is unreadable: write one number.", name=name)
    elif (
        mistake.pattern is ErrorPattern.NO_FOLLOW_THROUGH or mistake.name == CONVERGENCE_BLANK_NAME
    ):
        # Either the answer follows from earlier wrong ones but loses the usual credit for that, as
        # the sheet may be guessed; or it is the perceptron's yes-or-no question.
        text = gettext("{name} receives 0 points.", name=name)
    else:
        answer, expected = format_short(mistake.answer), format_short(mistake.expected)
        template = "{name} is not {answer}; it should be {expected}."
        text = gettext(template, name=name, answer=answer, expected=expected)
    if mistake.pattern:
        text += " " + gettext("The likely error: {pattern}.", pattern=gettext(mistake.pattern))
    return text
