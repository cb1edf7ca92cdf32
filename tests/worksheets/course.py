"""Sample rosters, and a base class for grading tests.

A sheet (worksheet) is a text exercise, generated from a seed, that a student solves by hand. A
roster is a CSV file of students. A download is a directory or zip archive of submitted sheets.
Moodle and Canvas are learning management systems.
"""

import csv
import io
import re
import tempfile
import zipfile
from pathlib import Path

from ..helpers import TestCase

TWO_COLUMN_ROSTER = "ID,name\n007,Eva Marín\n008,Tom Berg\n009,Yu Chen\n"
# In each of the next three rosters, two students have the same name. Canvas's SIS is the school's
# student information system.
MOODLE_ROSTER = (
    '\ufeffIdentifier,"Full name","Email address",Grade,"Maximum grade",'
    '"Last modified (grade)","Feedback comments"\n'
    '"Participant 31","Eva Marín",eva@example.org,,100.00,-,\n'
    '"Participant 32","Tom Berg",tom@example.org,,100.00,-,\n'
    '"Participant 33","Tom Berg",berg@example.org,55.00,100.00,-,"Oral\xa0exam:\tpassed"\n'
)
MOODLE_GRADEBOOK = (
    '"First name","Last name","ID number","Email address","Assignment: HW (Real)"\n'
    "Eva,Marín,,eva@example.org,-\nTom,Berg,,tom@example.org,-\nTom,Berg,,berg@example.org,-\n"
)
CANVAS_GRADEBOOK = (
    "\ufeffStudent,ID,SIS Login ID,Section,HW (88),Final Score\n"
    ",,,,Manual Posting,\n"
    "    Points Possible,,,,20.00,(read only)\n"
    '"Marín, Eva",5101,emarin,A,,0.00\n'
    '"Berg, Tom",5102,tberg,A,,0.00\n'
    '"Berg, Tom",5103,tberg2,A,,0.00\n'
)


def parse_csv(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), ""), delimiter=delimiter))


class CourseCase(TestCase):
    def create_directory(self):
        return Path(tempfile.mkdtemp(dir=self.directory))

    def issue_sheets(self, roster, *options, encoding="utf-8"):
        """Write `self.roster` and `self.issued_directory`, and return the sheets by ID."""
        self.roster = self.write_file(roster, "roster.csv", encoding)
        self.issued_directory = self.create_directory()
        options = "--roster", self.roster, "--encoding", encoding, *options
        self.output = self.run_successfully("worksheet", "--out", self.issued_directory, *options)
        texts = [path.read_text("utf-8") for path in self.issued_directory.iterdir()]
        return {re.search("\nID: (.*)", text)[1]: text for text in texts}

    def write_download(self, files, name="download"):
        """Return a new directory or zip archive with `files`, which maps paths to their text."""
        download = self.create_directory() / name
        if name.endswith(".zip"):
            with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
                for path, text in files.items():
                    archive.writestr(path, text)
            return download
        for path, text in files.items():
            (download / path).parent.mkdir(parents=True, exist_ok=True)
            (download / path).write_text(text, "utf-8")
        return download

    def grade_to_bytes(self, files, *options, name="download"):
        """Return the graded roster, and store the unwrapped summary in `self.output`."""
        download, path = self.write_download(files, name), self.create_directory() / "scores.csv"
        options = "--roster", self.roster, "--out", path, *options
        self.output = " ".join(self.run_successfully("grade", download, *options).split())
        return path.read_bytes()

    def grade_to_results(self, files, *options, name="download"):
        """Return each student's score and problem, which is a message such as "missing: ..."."""
        download = self.write_download(files, name)
        record = self.run_json("grade", download, "--roster", self.roster, *options)
        return [(student["mark"], student["problem"]) for student in record["students"]]

    def assert_results(self, results, *expected):
        """Each item of `expected` is (score, regex for the problem), or a score with no problem."""
        self.assertEqual(len(results), len(expected))
        for (score, problem), item in zip(results, expected):
            expected_score, pattern = (item, "^$") if isinstance(item, str) else item
            self.assertEqual(score, expected_score, results)
            self.assertRegex(problem, pattern)
