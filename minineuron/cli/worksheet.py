"""An exercise to do by hand. One seed always gives one sheet, which `grade` scores.

examples:
  python -m minineuron worksheet --seed 1352
  python -m minineuron worksheet --seed 1352 --answers
  python -m minineuron worksheet --kind perceptron --seeds 1-60 --out sheets
  python -m minineuron worksheet --weights 0.1,0.5,-0.7,0.3,0.2,0.4 --input 1,1 --rate 0.5
"""

import os
import re
import sys
from argparse import Namespace

from ..i18n.messages import Argument, gettext
from ..render.text import format_fields
from ..serialization.atomic_write import is_nonempty_file, write_atomically
from ..validation import validate_integer
from ..worksheets.generation import Exercise, create_sheet
from . import console
from .options import OptionValueError, Parser, collect_options, parse_integer
from .textbook_options import add_textbook_options
lazy from ..reports.grades import format_roster_layout
lazy from ..worksheets.roster import Roster

MAX_SHEETS, MAX_FILE_STEM_LENGTH, SHEET_WIDTH = 10_000, 60, 80


def add_options(parser: Parser) -> None:
    """Add the arguments of `worksheet`."""
    text = "the sheet's seed, or with --roster, the assignment's number (default: 0)"
    parser.add_option("--seed", parse_integer, "N", text)
    parser.add_option("--seeds", _parse_seeds, "1-60", "write a sheet for each seed to --out")
    parser.add_option("--roster", str, "FILE", "write a sheet for each student of a CSV class list")
    parser.add_option("--encoding", str, "NAME", "the roster's text encoding", default="utf-8")
    parser.add_option("--out", str, "DIRECTORY", "the output directory")
    parser.add_shared_options("--id-column", "--force")
    parser.add_option("--kind", str, "backprop|perceptron", "the exercise", default="backprop")
    add_textbook_options(parser)  # the net, its training example and the learning rate
    parser.add_switch("--answers", "print the answer key, with each step")
    parser.add_switch("--json", "print each blank's answer as one JSON object instead")


def run_command(args: Namespace) -> None:
    """Print one sheet, or write one for each seed or student."""
    if args.seeds and (args.out is None or args.seed is not None):
        raise ValueError(gettext("--seeds requires --out DIRECTORY, and replaces --seed"))
    if args.roster is not None and (args.out is None or args.seeds):
        raise ValueError(gettext("--roster requires --out DIRECTORY, and replaces --seeds"))
    exercise = collect_options(Exercise, args)._replace(seed=args.seed or 0)
    roster, width = read_roster(args, "id_column"), console.detect_screen().width
    if args.out is None:
        sheet = create_sheet(exercise, args.answers, min(width, SHEET_WIDTH))
        record = {"seed": exercise.seed, "answers": sheet.get_answers()}
        print(console.format_json(record) if args.json else sheet.text)
    elif roster:
        print(format_roster_layout(roster, width), file=sys.stderr if args.json else sys.stdout)
        _write_sheets(exercise, roster.create_seeds(exercise.seed), args)
    else:
        _write_sheets(exercise, dict.fromkeys(args.seeds or [exercise.seed], ""), args)


def read_roster(args: Namespace, *dependent_options: str) -> Roster | None:
    """Read --roster. Without it, raise ValueError if any of `dependent_options` is set."""
    if args.roster is not None:
        return Roster(args.roster, args.encoding, args.id_column)
    for name in dependent_options:
        if getattr(args, name) is not None:
            raise ValueError(gettext("{option} requires --roster", option=Argument(name)))
    return None


def _parse_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,15})(?:-([0-9]{1,15}))?\s*", part)
        seed_range = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(seed_range) <= MAX_SHEETS - len(seeds):
            raise OptionValueError(f"expected up to {MAX_SHEETS:,} seeds, as in 1-60 or 3,8,20-25")
        seeds += seed_range
    return list(dict.fromkeys(seeds))


def _format_file_stem(student_id: str, seed: int) -> str:
    """Return the ID if it is a portable file name. A sanitized ID needs the seed to be unique."""
    if not student_id:
        return f"{seed:02}"
    sanitized = re.sub(r"[^a-z0-9@.-]+", "-", student_id.lower())[:MAX_FILE_STEM_LENGTH]
    return student_id if sanitized == student_id else f"{sanitized}-{seed}"


def _write_sheets(exercise: Exercise, student_ids: dict[int, str], args: Namespace) -> None:
    """`student_ids` has an ID, or an empty string, for each seed."""
    validate_integer("the number of sheets", len(student_ids), maximum=MAX_SHEETS)
    sheets = {
        seed: create_sheet(exercise._replace(seed=seed), args.answers, SHEET_WIDTH, student_id)
        for seed, student_id in student_ids.items()
    }
    os.makedirs(args.out, exist_ok=True)
    written_paths, skipped_paths = [], []
    for seed, sheet in sheets.items():
        stem = _format_file_stem(student_ids[seed], seed)
        path = os.path.join(args.out, f"{'key' if args.answers else 'sheet'}-{stem}.txt")
        if is_nonempty_file(path) and not args.force:
            skipped_paths.append(path)
        else:
            write_atomically(path, f"{sheet.text}\n", args.force)
            written_paths.append(path)
    if args.json:
        answers = {seed: sheet.get_answers() for seed, sheet in sheets.items()}
        console.print_json({"answers": answers, "written": written_paths, "kept": skipped_paths})
        return
    summary = gettext("{n} in {directory}", n=len(written_paths), directory=args.out)
    fields = [(gettext("written"), summary)]
    if skipped_paths:
        summary = gettext("{n} that already exist, unchanged", n=len(skipped_paths))
        fields.append((gettext("kept"), summary))
    print(format_fields(fields, console.detect_screen().width))
