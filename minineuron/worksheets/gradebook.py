"""Assign submissions to the students of a roster.

A sheet's seed contains `id_hash`, the hash of its owner's ID. Its path in a Moodle or Canvas
download identifies its uploader. It is borrowed if the two differ, and doubled if submitted twice.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from ..i18n.messages import Argument, gettext
from .grading import Grade
from .parsing import parse_student_id
from .roster import ID_HASH_MODULUS, Roster
from .submissions import Submission

MAX_NAME_COLUMNS, MAX_NAME_WORDS = 8, 10
_MOODLE_PATH = re.compile(r"(?:^|/)([^/_]*)_(\d+)_assignsubmission_")
# "Participant 701" in any language, but not an ID such as "student7" or "CS701".
_MOODLE_IDENTIFIER = re.compile(r"[^\da-z][^\dA-Z]{2,}(\d+)")
_CANVAS_FILE = re.compile(r"(?!anon_)([^_]*)_(?:LATE_)?(\d+)_(?:\d+_|\w+\.html$)")


@dataclass
class StudentResult:
    """What one student submitted. `score` is None unless all of the `grades` give the same one."""

    grades: list[Grade] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    score: float | None = None
    is_missing: bool = False


class Gradebook:
    """The `results` by row index, scaled to `max_score`, and the `unmatched` files' problems."""

    def __init__(self, roster: Roster, submissions: Sequence[Submission], max_score: float):
        self.roster, self.max_score, self.unmatched = roster, max_score, dict[str, str]()
        self.results = {row: StudentResult() for row in roster.student_ids}
        self._row_by_unpadded_id = {x.lstrip("0"): row for row, x in roster.student_ids.items()}
        self._row_by_canvas_id = {x: row for row, x in roster.get_canvas_ids().items()}
        matches = {row: _MOODLE_IDENTIFIER.fullmatch(roster.rows[row][0]) for row in self.results}
        self._row_by_moodle_id = {match[1]: row for row, match in matches.items() if match}
        for submission in submissions:
            self._add_submission(submission)
        for result in self.results.values():
            scores = [round(max_score * x.score / x.max_score, 2) for x in result.grades]
            result.score = scores[0] if len(set(scores)) == 1 else None
            result.is_missing = not scores and not result.problems
            if result.is_missing:
                result.problems.append(gettext("missing: no sheet was found"))
            elif len(scores) > 1:
                text = ", ".join(f"{score:g}" for score in scores)
                result.problems.append(gettext("doubled: its copies score {scores}", scores=text))

    def _add_submission(self, submission: Submission) -> None:
        grade, problem = submission.grade, submission.problem
        owner = self.roster.row_by_id_hash.get(submission.id_hash)
        uploader = self._find_uploader(submission.relative_path)
        if grade and owner is None:
            sheet_id = parse_student_id(submission.text)
            problem = gettext("its seed matches no student ID in the roster")
            problem += f" (ID: {sheet_id})" if sheet_id else ""
            row = self._row_by_unpadded_id.get(sheet_id.lstrip("0")) if sheet_id else None
            if row is not None and (roster_id := self.roster.student_ids[row]) != sheet_id:
                template = "ID {id} is {other} in the roster: a spreadsheet dropped leading zeros"
                owner, problem = row, gettext(template, id=sheet_id, other=roster_id)
        elif grade and owner is not None and uploader in (None, owner):
            self.results[owner].grades.append(grade)
        elif grade and owner is not None:
            owner_id = self.roster.student_ids[owner]
            problem = gettext("borrowed: it is the sheet of {id}", id=owner_id)
        row = owner if uploader is None else uploader
        if problem and row in self.results:
            self.results[row].problems.append(f"{os.path.basename(submission.path)}: {problem}")
        elif problem:
            self.unmatched[submission.path] = problem

    def _find_uploader(self, path: str) -> int | None:
        """Return the index of the student whose numeric ID is in `path`, or else whose name is."""
        if match := _MOODLE_PATH.search(path):
            row = self._row_by_moodle_id.get(match[2])
        elif match := _CANVAS_FILE.match(os.path.basename(path)):
            row = self._row_by_canvas_id.get(match[2])
        else:
            return None
        return self._row_by_name.get(_normalize_name(match[1])) if row is None else row

    @cached_property
    def _row_by_name(self) -> dict[str, int]:
        """The row index of each normalized student name that is unique.

        A name may span one cell or two, with the surnames first or last.
        """
        rows_by_name = defaultdict(set)
        for row in self.results:
            cells = self.roster.rows[row][:MAX_NAME_COLUMNS]
            cell_words = [list(map(_normalize_name, x.split()[:MAX_NAME_WORDS])) for x in cells]
            for words in [*cell_words, *(a + b for a, b in combinations(cell_words, 2))]:
                for start in range(len(words)):
                    rows_by_name["".join(words[start:] + words[:start])].add(row)
        return {name: min(rows) for name, rows in rows_by_name.items() if name and len(rows) == 1}


def validate_single_assignment(submissions: Sequence[Submission], roster: Roster) -> None:
    """Raise ValueError if the students' sheets differ in their assignment number or exercise."""
    paths = {}
    for submission in submissions:
        if submission.grade and submission.id_hash in roster.row_by_id_hash:
            exercise = submission.grade.exercise
            paths[repr(exercise._replace(seed=exercise.seed // ID_HASH_MODULUS))] = submission.path
    if len(paths) > 1:
        template = "{a} and {b} are from different homework: add {argument}, the issued sheets"
        a, b, *_ = paths.values()
        raise ValueError(gettext(template, a=a, b=b, argument=Argument("sheets", "DIRECTORY")))


def _normalize_name(name: str) -> str:
    """Return `name` as Canvas writes it: "Pérez, Ana" gives "perezana"."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold()))
