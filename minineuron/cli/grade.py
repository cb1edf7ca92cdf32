"""Grade worksheets. One sheet gets feedback; several give a CSV table of scores.

examples:
  python -m minineuron worksheet --seeds 1-3 --out sheets
  python -m minineuron grade sheets/sheet-01.txt
  python -m minineuron grade sheets --out scores.csv
"""

import sys
from argparse import Namespace
from contextlib import nullcontext

from ..i18n.messages import gettext, use_locale
from ..reports import grades
from ..serialization.csv_output import format_csv
from ..validation import validate_positive
from ..worksheets.gradebook import Gradebook, validate_single_assignment
from ..worksheets.submissions import Submission, grade_files, read_issued_exercises
from . import console
from .options import Parser, parse_number
from .output import check_output_file, write_output
from .worksheet import read_roster


def add_options(parser: Parser) -> None:
    """Add the arguments of `grade`."""
    parser.add_positional_arg("files", "FILE...", "sheets, directories or zip archives", nargs="+")
    parser.add_option("--sheets", str, "DIRECTORY", "the issued sheets; no others are scored")
    parser.add_option("--roster", str, "FILE", "add each student's score to this CSV class list")
    parser.add_shared_options("--id-column")
    parser.add_option("--grade-column", str, "NAME", "the roster's existing column for scores")
    parser.add_option("--feedback-column", str, "NAME", "the roster's existing column for feedback")
    parser.add_option("--out-of", parse_number, "X", "the roster's maximum score (default: 10)")
    parser.add_option("--encoding", str, "NAME", "of --roster, if given, or of the sheets", "utf-8")
    parser.add_shared_options("--out", "--force", "--json")


def run_command(args: Namespace) -> None:
    """Grade the files, and write the feedback, the CSV table or the JSON record."""
    if args.out is not None:
        check_output_file(args.out, args.files, args.force)
    roster = read_roster(args, "id_column", "grade_column", "feedback_column", "out_of")
    names = args.grade_column, args.feedback_column
    columns = [roster.find_column(x) if roster and x is not None else None for x in names]
    if roster and (roster.id_index in columns or columns[0] == columns[1] is not None):
        raise ValueError(gettext("the ID, grade and feedback columns must all differ"))
    max_score = validate_positive("--out-of", 10 if args.out_of is None else args.out_of)
    width = console.detect_screen().width

    with use_locale("en") if args.json else nullcontext():
        issued = None if args.sheets is None else read_issued_exercises(args.sheets)
        encoding = "utf-8" if roster else args.encoding
        submissions = grade_files(args.files, encoding, issued, has_roster=bool(roster))
        if roster and not issued:
            validate_single_assignment(submissions, roster)
        gradebook = Gradebook(roster, submissions, max_score) if roster else None
        _require_submission(submissions, gradebook)
        if args.json:
            record = grades.create_record(submissions, gradebook)
            write_output(console.format_json(record) + "\n", args.out, args.force)
            return
    if [x.path for x in submissions] == args.files[:1] and args.out is None and not roster:
        assert submissions[0].grade  # by _require_submission
        print(grades.format_feedback(submissions[0].grade, width))
        return
    summary = grades.format_summary(submissions, width)
    if gradebook:
        _write_roster(gradebook, columns, args)
        summary += f"\n\n{grades.format_roster_summary(gradebook, width)}"
    else:
        write_output(grades.format_submissions_csv(submissions), args.out, args.force)
    sys.stdout.flush()
    print(summary, file=sys.stderr if args.out is None else sys.stdout)  # separate from the CSV


def _require_submission(submissions: list[Submission], gradebook: Gradebook | None) -> None:
    """Raise ValueError if no file is graded or matches a student, as with a mistyped path."""
    has_student_file = gradebook and not all(x.is_missing for x in gradebook.results.values())
    if not has_student_file and not any(submission.grade for submission in submissions):
        raise ValueError(f"{submissions[0].path}: {submissions[0].problem}")


def _write_roster(gradebook: Gradebook, columns: list[int | None], args: Namespace) -> None:
    rows = grades.fill_roster(gradebook, columns)
    if args.out is None and console.is_terminal(sys.stdout):  # Control characters need escaping.
        write_output(format_csv(rows), None, args.force)
    else:
        write_output(gradebook.roster.encode_rows(rows), args.out, args.force)
