"""The `grade` command, which scores submitted worksheets.

A sheet (worksheet) is a text exercise, generated from a seed, that a student solves by hand. It has
31 points, which a roster (a CSV file of students) scales to its maximum grade, by default 10. A
download is a directory or zip archive of submitted sheets. Moodle and Canvas are learning
management systems. In JSON, "mark" and "marks" are scores, a "problem" is an issue with a
submission, "first_wrong" names the first incorrect answer, and a "slip" is an error pattern, such
as "step uphill" (gradient ascent). CATALOG maps English messages to Spanish.
"""

import json
import re
import shlex
import zipfile
from collections import Counter
from contextlib import chdir
from pathlib import Path
from unittest import mock

from minineuron import worksheet
from minineuron.i18n.spanish import CATALOG

from ..helpers import ROOT, run_command
from ..student import RECOMMENDED_SEED, solve_sheet
from ..worksheets.course import (
    CANVAS_GRADEBOOK,
    MOODLE_ROSTER,
    TWO_COLUMN_ROSTER,
    CourseCase,
    parse_csv,
)

NAME_BLANK = "_" * 16  # the field for the student's name on a sheet


class Files(CourseCase):
    def test_a_missing_directory_leaves_the_output_file_unchanged(self):
        scores, roster = (
            self.write_file("ana,9\n"),
            self.write_file(TWO_COLUMN_ROSTER, "roster.csv"),
        )
        for options in [], ["--roster", roster]:
            with self.subTest(options):
                arguments = "grade", "typo", "typo2", "--out", scores, "--force", *options
                self.assert_command_fails("no such file", *arguments)
                self.assertEqual(scores.read_text(), "ana,9\n")

    def test_a_sheet_is_not_overwritten_by_its_scores(self):
        path = self.write_file(worksheet(1), "sheet.txt")
        self.assert_command_fails("is an input file", "grade", path, "--out", path, "--force")

    def test_a_single_file_that_is_not_a_sheet_is_an_error(self):
        self.assert_command_fails("not a worksheet", "grade", self.write_file("text", "essay.txt"))

    def test_every_file_has_a_row_with_its_score_or_its_problem(self):
        text = solve_sheet(worksheet(RECOMMENDED_SEED)).replace(NAME_BLANK, "Íñigo", 1)
        download = self.write_download(
            dict.fromkeys(["a/s.txt", "b/c/s.md", "d.rtf", "e.docx"], text)
        )
        (download / "f.txt").write_text(text, "cp1252")
        rows = self.run_json("grade", download, download / "f.txt")["sheets"]
        results = [(str(row["marks"]), row["problem"] or "") for row in rows]
        not_text = "None", "plain text"
        self.assert_results(results, "31", "31", not_text, not_text, ("31", "not UTF-8"))

    def write_60_submissions(self, language):
        directory = self.directory / language
        self.run_successfully(
            "worksheet", "--seeds", "1-60", "--out", directory, "--lang", language
        )
        for i, path in enumerate(sorted(directory.iterdir())):
            error = [None, "step uphill", "forgotten bias"][i % 3]
            text = solve_sheet(path.read_text("utf-8"), error).replace(
                NAME_BLANK, "=1+1 Íñigo\x1b", 1
            )
            path.write_text(text, "cp1252" if i % 2 else "utf-8-sig", newline="\r\n")
        (directory / "photo.txt").write_bytes(b"\x00\xff")
        (directory / "essay.txt").write_text("__import__('os')")
        return directory

    def test_60_submissions_are_graded_in_either_language(self):
        for language in "en", "es":
            with self.subTest(language):
                directory = self.write_60_submissions(language)
                status, out, err = run_command("grade", directory, "--lang", language)
                _, *rows = parse_csv(out)
                scores = Counter(row[3] for row in rows)
                self.assertEqual((status, scores), (0, {"31": 20, "30": 40, "": 2}))
                self.assertEqual(rows[2][1], "'=1+1 Íñigo\\x1b")
                for error in "step uphill", "forgotten bias":
                    self.assertRegex(err, f"{CATALOG[error] if language == 'es' else error} +20")
                record = self.run_json("grade", directory / "sheet-0[12].txt", "--lang", language)
                actual = [
                    (row["seed"], row["first_wrong"], row["slip"]) for row in record["sheets"]
                ]
                self.assertEqual(actual, [(1, None, None), (2, "b3", "step uphill")])
                self.assertEqual(record["slips"], {"step uphill": 1})


class RosterOptions(CourseCase):
    def test_a_roster_option_requires_a_roster(self):
        for option in "--id-column", "--grade-column", "--feedback-column", "--out-of":
            with self.subTest(option):
                self.assert_command_fails(f"{option} requires --roster", "grade", "a", option, "5")

    def test_the_id_grade_and_feedback_columns_must_exist_and_differ(self):
        roster = self.write_file(TWO_COLUMN_ROSTER)
        for options, pattern in {
            "--grade-column Grade": "named 'Grade'.*The columns are: ID, name",
            "--grade-column ID": "must all differ",
            "--grade-column name --feedback-column name": "must all differ",
        }.items():
            with self.subTest(options):
                self.assert_command_fails(
                    pattern, "grade", "a", "--roster", roster, *options.split()
                )

    def test_json_is_in_english_with_a_decimal_point(self):
        sheets = self.issue_sheets("ID;P1\n1;7,5\n2;\n")
        path = self.write_file(solve_sheet(sheets["1"], error="step uphill"), "a.txt")
        output = self.run_successfully(
            "grade", path, "--roster", self.roster, "--json", "--lang", "es"
        )
        expected = [
            {"id": "1", "mark": "9.68", "problem": ""},
            {"id": "2", "mark": "", "problem": "missing: no sheet was found"},
        ]
        self.assertEqual(json.loads(output)["students"], expected)

    def test_control_characters_are_escaped_only_on_a_terminal(self):
        self.issue_sheets("ID,name\n1,\x1b[2J\n")
        for is_terminal, expected in (True, "1,\\x1b[2J,0,"), (False, "1,\x1b[2J,0,"):
            patch = mock.patch("minineuron.cli.console.is_terminal", return_value=is_terminal)
            with self.subTest(is_terminal=is_terminal), patch:
                arguments = "grade", self.issued_directory, "--roster", self.roster
                self.assertIn(expected, self.run_successfully(*arguments))


class DocumentedCommands(CourseCase):
    def test_the_moodle_and_canvas_commands_fill_the_grade_column(self):
        manual = (ROOT / "minineuron" / "docs" / "teachers.md").read_text("utf-8")
        canvas = CANVAS_GRADEBOOK.replace("HW (88)", "Week 1 (5501)")
        for name, roster, student_id, path, (row, column), expected in [
            (
                "moodle.csv",
                MOODLE_ROSTER,
                "eva@example.org",
                "E_31_assignsubmission_file/a",
                (1, 3),
                "100",
            ),
            ("canvas.csv", canvas, "5101", "marineva_5101_7_a.txt", (3, 4), "20"),
        ]:
            with self.subTest(name), chdir(self.create_directory()):
                lines = re.findall(rf"(?m)^python -m minineuron (.*{name}.*)", manual)
                issue_command, grade_command = map(shlex.split, lines)
                Path(name).write_text(roster, "utf-8")
                self.run_successfully(*issue_command)
                sheet = Path(f"issued/sheet-{student_id}.txt").read_text("utf-8")
                with zipfile.ZipFile("download.zip", "w") as archive:
                    archive.writestr(path, solve_sheet(sheet))
                self.run_successfully(*grade_command)
                rows = parse_csv(Path("upload.csv").read_text("utf-8"))
                self.assertEqual((rows[row][column], rows[0]), (expected, parse_csv(roster)[0]))
