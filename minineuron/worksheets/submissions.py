"""Read and grade the submitted files, directories and zip archives, within size limits."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isnan
from pathlib import Path
lazy import zipfile

from ..data.text_files import decode_file, normalize_text
from ..i18n.messages import gettext
from .generation import Exercise
from .grading import Grade, grade_sheet
from .parsing import has_answer_key_heading, parse_exercise
from .roster import ID_HASH_MODULUS

MAX_SHEET_BYTES = 1_000_000
MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES = 100_000_000, 20_000
TEXT_SUFFIXES = "", ".txt", ".text", ".md"


@dataclass
class Submission:
    """A file and its grade. `problem` is why it has no grade, or a warning about the grade."""

    path: str
    relative_path: str  # within the submitted archive or directory, with forward slashes
    problem: str = ""
    text: str = ""
    grade: Grade | None = None
    id_hash: int = -1  # the hash of its owner's ID, from the seed; -1 if it is not a sheet


def grade_files(
    patterns: Iterable[str],
    encoding: str = "utf-8",
    issued_by_hash: Mapping[int, Exercise] | None = None,
    has_roster: bool = False,
) -> list[Submission]:
    """Grade each file once. `issued_by_hash` is the result of `read_issued_exercises`.

    Answer keys are graded only if every file is one, and there is no roster or `issued_by_hash`.
    """
    by_path = {x.path: x for pattern in patterns for x in read_sheets(pattern, encoding)}
    files = [x for x in by_path.values() if not x.problem]
    are_all_keys = all(has_answer_key_heading(x.text) for x in by_path.values())
    allows_answer_keys = are_all_keys and not has_roster and not issued_by_hash
    for file in files:
        try:
            grade = grade_sheet(file.text)
        except (ValueError, TypeError, ArithmeticError) as error:
            file.problem = str(error)
            continue
        file.id_hash = grade.exercise.seed % ID_HASH_MODULUS
        if has_answer_key_heading(file.text) and not allows_answer_keys:
            file.problem = gettext("it is an answer key")
        elif issued_by_hash and issued_by_hash.get(file.id_hash) != grade.exercise:
            file.problem = gettext("it is from another homework: it is not among the issued sheets")
        else:
            file.grade, file.problem = grade, _format_warnings(file.text, grade, encoding)
    return list(by_path.values())


def read_issued_exercises(directory: str) -> dict[int, Exercise]:
    """Return the exercise of each sheet that the teacher distributed, by its seed's ID hash."""
    exercises = []
    for file in read_sheets(directory):
        with suppress(ValueError):  # The directory may also contain the roster, or notes.
            exercises.append(parse_exercise(file.text))
    by_hash = {exercise.seed % ID_HASH_MODULUS: exercise for exercise in exercises}
    if not by_hash or any(by_hash[x.seed % ID_HASH_MODULUS] != x for x in exercises):
        template = "{path} must contain the issued sheets of exactly one homework"
        raise ValueError(gettext(template, path=directory))
    return by_hash


def _format_warnings(text: str, grade: Grade, encoding: str) -> str:
    warnings = []
    if "\ufffd" in text:
        template = "it is not {encoding}, so some characters were replaced"
        warnings.append(gettext(template, encoding=encoding.upper()))
    if unreadable_count := sum(isnan(mistake.answer or 0) for mistake in grade.mistakes):
        warnings.append(gettext("unreadable answers: {n}", n=unreadable_count))
    return "; ".join(warnings)


def read_sheets(pattern: str, encoding: str = "utf-8") -> Iterator[Submission]:
    """Yield each file that `pattern` names or contains. Windows shells do not expand a glob."""
    for path in [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern)) or [pattern]:
        if os.path.isdir(path):
            paths = [os.path.join(root, name) for root, _, names in os.walk(path) for name in names]
            if not paths:
                yield Submission(path, "", gettext("it is an empty directory"))
            for child in sorted(paths):
                relative_path = Path(Path(path).name, os.path.relpath(child, path)).as_posix()
                yield _read_sheet(child, relative_path, encoding)
        elif path.lower().endswith(".zip"):
            yield from _read_archive(path, encoding)
        else:
            yield _read_sheet(path, Path(path).as_posix(), encoding)


def _read_archive(path: str, encoding: str) -> Iterator[Submission]:
    template = "{path}: a zip archive needs 1 to {count:,} files, of up to {n} MB in all"
    message = gettext(template, path=path, count=MAX_ARCHIVE_FILES, n=MAX_ARCHIVE_BYTES // 10**6)
    if os.path.getsize(path) > MAX_ARCHIVE_BYTES:
        raise ValueError(message)
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile, NotImplementedError, UnicodeError:
        raise ValueError(gettext("{path} is not a valid zip archive", path=path)) from None
    with archive:
        names = [x for x in archive.namelist() if not x.endswith("/") and "__MACOSX/" not in x]
        size = sum(min(archive.getinfo(name).file_size, MAX_SHEET_BYTES) for name in names)
        if not 0 < len(names) <= MAX_ARCHIVE_FILES or size > MAX_ARCHIVE_BYTES:
            raise ValueError(message)
        for name in sorted(names):
            yield _read_sheet(f"{path}/{name}", name, encoding, archive)


def _read_sheet(
    path: str, relative_path: str, encoding: str, archive: zipfile.ZipFile | None = None
) -> Submission:
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".html":  # Moodle's "online text" is typed in the browser.
        problem = gettext("it is online text, not plain text: submit the sheet as a .txt file")
    elif suffix not in TEXT_SUFFIXES:
        problem = gettext("it is not plain text: save it as .txt")
    else:  # Errors call the file "it", because they are printed beside its path.
        name, advice = gettext("it"), gettext("save it as plain text in that encoding")
        try:
            with archive.open(relative_path) if archive else open(path, "rb") as file:
                text = decode_file(file, name, MAX_SHEET_BYTES, encoding, advice, errors="replace")
            return Submission(path, relative_path, text=normalize_text(text))
        except ValueError as error:
            problem = gettext(error.args[0])
        except FileNotFoundError:
            problem = gettext("it cannot be opened: no such file")
        except Exception:  # Each decompressor has its own exception type for a damaged member.
            problem = gettext("it cannot be opened")
    return Submission(path, relative_path, problem)
