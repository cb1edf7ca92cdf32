"""Reading submitted sheets (worksheets), which are text exercises to solve by hand.

A roster is a CSV file of students. A download is a directory or zip archive of submitted sheets.
--sheets names the directory of the sheets that the teacher issued. A sheet has 31 points ("marks"
in JSON), which a roster scales to 10. The error pattern "step uphill" is gradient ascent.
"""

import os
from unittest import mock

from minineuron import worksheet
from minineuron.worksheets import submissions
from minineuron.worksheets.submissions import read_sheets

from ..student import solve_perceptron_sheet, solve_sheet
from .course import TWO_COLUMN_ROSTER, CourseCase

# Expected results, as (score, regex for the message about the submission).
OTHER_HOMEWORK = "", "another homework"
MISSING = "", "missing"


class IssuedSheets(CourseCase):
    def test_only_the_issued_exercise_gets_a_score(self):
        for options in (
            ["--seed", 1],
            ["--kind", "perceptron"],
            ["--rate", 0.3],
            ["--output", "tanh"],
        ):
            with self.subTest(options):
                others, sheets = (
                    self.issue_sheets(TWO_COLUMN_ROSTER, *options),
                    self.issue_sheets(TWO_COLUMN_ROSTER),
                )
                files = {"a": others["007"], "b": others["008"], "c": solve_sheet(sheets["009"])}
                results = self.grade_to_results(files, "--sheets", self.issued_directory)
                self.assert_results(results, OTHER_HOMEWORK, OTHER_HOMEWORK, "10")

    def test_a_sheet_of_another_kind_has_no_score_even_as_the_only_submission(self):
        table, _ = solve_perceptron_sheet(
            self.issue_sheets(TWO_COLUMN_ROSTER, "--kind", "perceptron")["007"]
        )
        self.issue_sheets(TWO_COLUMN_ROSTER)
        results = self.grade_to_results({"a": table}, "--sheets", self.issued_directory)
        self.assert_results(results, OTHER_HOMEWORK, MISSING, MISSING)

    def test_an_old_sheet_does_not_invalidate_the_same_students_new_one(self):
        old, new = (self.issue_sheets(TWO_COLUMN_ROSTER, "--seed", seed)["007"] for seed in (1, 2))
        files = {"a": solve_sheet(old), "b": solve_sheet(new, error="step uphill")}
        results = self.grade_to_results(files, "--sheets", self.issued_directory)
        self.assert_results(results, ("9.68", "^a: .*another homework"), MISSING, MISSING)

    def test_the_issued_sheets_apply_without_a_roster(self):
        issued = self.write_download({"1.txt": worksheet(1), "notes.txt": "due on Monday"})
        download = self.write_download({f"{i}.txt": solve_sheet(worksheet(i)) for i in (1, 2)})
        rows = self.run_json("grade", download, "--sheets", issued)["sheets"]
        self.assertEqual([row["marks"] for row in rows], [31, None])

    def test_the_issued_sheets_must_be_from_one_assignment(self):
        # A sheet's assignment number is its seed // 10**9.
        for files in {"a": "notes"}, {"a": worksheet(1), "b": worksheet(10**9 + 1)}:
            with self.subTest(file_count=len(files)):
                directory = self.write_download(files)
                arguments = "grade", directory, "--sheets", directory
                self.assert_command_fails("exactly one homework", *arguments)


class AnswerKeys(CourseCase):
    def test_a_submitted_answer_key_is_reported_and_has_no_score(self):
        for language in "en", "es":
            with self.subTest(language):
                keys = self.issue_sheets(TWO_COLUMN_ROSTER, "--answers", "--lang", language)
                results = self.grade_to_results({"a": keys["007"], "b": keys["008"] + "Name: Tom"})
                self.assert_results(results, ("", "answer key"), ("", "answer key"), MISSING)

    def test_without_a_roster_answer_keys_are_graded_unless_mixed_with_sheets(self):
        keys = {"a.txt": worksheet(1, answers=True)}
        for files, expected in (keys, [31]), (keys | {"b.txt": worksheet(2)}, [None, 0]):
            with self.subTest(expected):
                rows = self.run_json("grade", self.write_download(files))["sheets"]
                self.assertEqual([row["marks"] for row in rows], expected)


class Encodings(CourseCase):
    def test_the_rosters_encoding_does_not_apply_to_the_sheets(self):
        sheet = self.issue_sheets(TWO_COLUMN_ROSTER, encoding="cp1252")["007"]
        text = solve_sheet(sheet).replace("= -", "= \u2212")
        results = self.grade_to_results({"a.txt": text}, "--encoding", "cp1252")
        self.assert_results(results, "10", MISSING, MISSING)

    def test_without_a_roster_the_encoding_applies_to_the_sheets(self):
        path = self.write_file(solve_sheet(worksheet(1)), "a.txt", encoding="utf-16")
        self.assertIn("31 of 31", self.run_successfully("grade", path, "--encoding", "utf-16"))


class Archives(CourseCase):
    def read_archive(self, members):
        return list(read_sheets(str(self.write_download(members, "download.zip"))))

    def test_members_are_read_without_extracting_them(self):
        members = {"b/": "", "b/s.txt": "x\r\ny", "../a.txt": "ñ", "__MACOSX/b/._s.txt": "\0"}
        actual = [(file.relative_path, file.text) for file in self.read_archive(members)]
        self.assertEqual(actual, [("../a.txt", "ñ"), ("b/s.txt", "x\ny")])
        names = [path.name for path in self.directory.rglob("*") if path.is_file()]
        self.assertEqual(names, ["download.zip"])

    def test_an_unreadable_member_affects_no_other(self):
        members = {"a.txt": "x" * 1_000_001, "b.txt": "x" * 1_000_000, "c.zip": "", "d.txt": "\0"}
        problems = [file.problem for file in self.read_archive(members)]
        self.assertRegex("|".join(problems), r"limit is 1 MB\|\|it is not plain.*\|it is not UTF-8")

    def test_a_corrupt_member_is_reported(self):
        path = self.write_download({"a.txt": "abc" * 50, "b.txt": "b"}, "download.zip")
        content = bytearray(path.read_bytes())
        content[35:39] = b"\xff" * 4  # the first compressed bytes, after the local header
        path.write_bytes(content)
        actual = [(file.text, file.problem) for file in read_sheets(str(path))]
        self.assertEqual(actual, [("", "it cannot be opened"), ("b", "")])

    def test_an_archive_beyond_a_limit_is_rejected(self):
        for name, limit, members in [
            ("MAX_ARCHIVE_FILES", 2, dict.fromkeys("abc", "")),
            ("MAX_ARCHIVE_FILES", 2, {}),
            ("MAX_ARCHIVE_BYTES", 1000, dict.fromkeys("ab", "x" * 501)),  # when decompressed
            ("MAX_ARCHIVE_BYTES", 1000, {"x" * 600: ""}),  # on disk
        ]:
            with (
                self.subTest(name, count=len(members)),
                mock.patch.object(submissions, name, limit),
            ):
                self.assertRaisesRegex(ValueError, "needs 1 to", self.read_archive, members)

    def test_an_invalid_archive_is_rejected(self):
        self.assert_command_fails(
            "a.zip is not a valid zip", "grade", self.write_file("x", "a.zip")
        )


class Directories(CourseCase):
    def test_a_relative_path_starts_at_the_directory_argument(self):
        download = self.write_download({"a/s.txt": ""})
        for pattern, expected in [
            (str(download), "download/a/s.txt"),
            (f"{download}{os.sep}", "download/a/s.txt"),
            (str(download / "*"), "a/s.txt"),
        ]:
            with self.subTest(pattern):
                self.assertEqual([file.relative_path for file in read_sheets(pattern)], [expected])

    def test_an_empty_directory_is_rejected(self):
        self.assert_command_fails("it is an empty directory", "grade", self.directory)
