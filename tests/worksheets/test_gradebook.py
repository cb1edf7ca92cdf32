"""Matching submitted worksheets to the students of a roster, which is a CSV file.

Moodle and Canvas are learning management systems. A download is their directory or zip archive of
submissions, whose paths identify each uploader. A sheet's owner is the student to whom it was
issued. A sheet is "borrowed" if its uploader is not its owner, and "doubled" if it was submitted
twice. The error pattern "step uphill" is gradient ascent.
"""

from itertools import product

from minineuron import worksheet

from ..student import solve_sheet
from .course import CANVAS_GRADEBOOK, MOODLE_ROSTER, TWO_COLUMN_ROSTER, CourseCase, parse_csv

FIRST_NAMES = "Ana", "Íñigo", "Li", "Omar", "Zoë", "Ruth"
LAST_NAMES = "Pérez", "Smith", "Okafor", "Kim", "Novak", "Haddad", "Costa", "Berg", "Wu", "Dubois"
STUDENTS = [[f"{i:03}", *names] for i, names in enumerate(product(FIRST_NAMES, LAST_NAMES))]
MISSING, BORROWED = ("", "missing"), ("", "borrowed")  # (score, regex for the message)


def format_moodle_path(number, first_name, last_name):
    return f"{first_name} {last_name}_9{number}_assignsubmission_file/homework.txt"


def format_canvas_path(number, first_name, last_name):
    name = f"{last_name}{first_name}".lower().translate(str.maketrans("éíñë", "eine"))
    return f"{name}_9{number}_77_homework.txt"


class Uploaders(CourseCase):
    def test_60_students_are_graded_with_missing_doubled_and_borrowed_sheets(self):
        for language, delimiter, format_path, score, problems in [
            ("en", ",", format_moodle_path, "9.68", ["missing", "doubled", "borrowed"]),
            ("es", ";", format_canvas_path, "9,68", ["sin entregar", "repetida", "prestada"]),
        ]:
            with self.subTest(language):
                roster = "\n".join(map(delimiter.join, [["ID", "First", "Last"], *STUDENTS]))
                sheets = self.issue_sheets(roster, "--lang", language)
                texts = [solve_sheet(sheets[student_id]) for student_id, *_ in STUDENTS]
                texts[2], texts[3] = texts[4], solve_sheet(sheets["003"], error="step uphill")
                files = {format_path(*STUDENTS[i]): texts[i] for i in range(1, 60)}
                content = self.grade_to_bytes(files | {"copy": sheets["001"]}, "--lang", language)
                _, *rows = parse_csv(content.decode(), delimiter)
                self.assertEqual([row[:3] for row in rows], STUDENTS)
                expected = [*(("", problem) for problem in problems), score, *["10"] * 56]
                self.assert_results([row[3:] for row in rows], *expected)

    def test_moodle_paths_identify_the_uploader_by_number(self):
        options = "--id-column", "Email address"
        for prefix, path in [
            ("Participant ", "Tom Berg_{}_assignsubmission_file/sheet.txt"),
            ("Participant ", "Tom Berg_{}_assignsubmission_file_/sheet.txt"),
            ("Participant ", "Tom Berg_{}_assignsubmission_file_sheet.txt"),
            ("Participant ", "Participant_{}_assignsubmission_file/marineva_31_1_sheet.txt"),
            ("Participante", "Participante_{}_assignsubmission_file/sheet.txt"),
        ]:
            with self.subTest(path):
                roster = MOODLE_ROSTER.replace("Participant ", prefix)
                text = solve_sheet(self.issue_sheets(roster, *options)["tom@example.org"])
                files = {path.format(32): text, path.format(33): text}
                results = self.grade_to_results(files, *options, name="download.zip")
                self.assert_results(results, MISSING, "10", BORROWED)

    def test_canvas_paths_identify_the_uploader_by_the_id_column(self):
        options = "--id-column", "SIS Login ID"
        text = solve_sheet(self.issue_sheets(CANVAS_GRADEBOOK, *options)["tberg"])
        files = {"bergtom_5102_70_sheet.txt": text, "bergtom_LATE_5103_71_sheet.txt": text}
        self.assert_results(self.grade_to_results(files, *options), MISSING, "10", BORROWED)

    def test_an_anonymous_canvas_path_identifies_no_uploader(self):
        sheets = self.issue_sheets(CANVAS_GRADEBOOK, "--id-column", "ID")
        files = {"anon_5103_70_s.txt": sheets["5101"], "LATE_anon_x7Kp2_71_s.txt": sheets["5102"]}
        self.assert_results(self.grade_to_results(files, "--id-column", "ID"), "0", "0", MISSING)

    def test_a_moodle_number_is_not_compared_with_the_rosters_own_ids(self):
        for prefix in "", "student", "CS":
            with self.subTest(prefix):
                sheets = self.issue_sheets(f"ID,name\n{prefix}1,Eva Marín\n{prefix}2,Tom Berg\n")
                files = {"Eva Marín_2_assignsubmission_file/s.txt": sheets[f"{prefix}1"]}
                self.assert_results(self.grade_to_results(files), "0", MISSING)

    def test_name_matching_ignores_only_case_accents_and_word_order(self):
        sheets = self.issue_sheets(TWO_COLUMN_ROSTER)
        files = {
            format_moodle_path(1, "MARIN,", "Eva"): sheets["009"],
            format_moodle_path(2, "Un", "Chey"): sheets["008"],  # an anagram of Yu Chen
        }
        self.assert_results(self.grade_to_results(files), BORROWED, "0", MISSING)

    def test_the_parent_directories_of_a_download_do_not_identify_the_uploader(self):
        files = {"bergtom_1_2_sheet.txt": self.issue_sheets(TWO_COLUMN_ROSTER)["007"]}
        for name in "hw1_2027_01_06", "hw1_2027_01_06/a", "Yu Chen_3_assignsubmission_file/a":
            with self.subTest(name):
                results = self.grade_to_results(files, name=name)
                self.assert_results(results, MISSING, BORROWED, MISSING)

    def test_online_text_is_reported_on_its_students_row(self):
        for roster, id_column, path in [
            (MOODLE_ROSTER, "Identifier", "T_33_assignsubmission_onlinetext/onlinetext.html"),
            (CANVAS_GRADEBOOK, "ID", "bergtom_5103_text.html"),
            (CANVAS_GRADEBOOK, "ID", "bergtom_LATE_5103_text.html"),
        ]:
            with self.subTest(path):
                self.roster = self.write_file(roster)
                results = self.grade_to_results({path: "<p>0.5</p>"}, "--id-column", id_column)
                self.assert_results(results, MISSING, MISSING, ("", "online text"))


class Owners(CourseCase):
    def test_copies_with_equal_scores_keep_that_score(self):
        text = solve_sheet(self.issue_sheets(TWO_COLUMN_ROSTER)["007"])
        results = self.grade_to_results({"a": text, "b": text})
        self.assert_results(results, ("10", "doubled: its copies score 10, 10"), MISSING, MISSING)

    def test_a_sheet_that_matches_no_student_is_listed_in_the_summary(self):
        sheets = self.issue_sheets(TWO_COLUMN_ROSTER + "010,Li\n", "--seed", 2)
        self.roster = self.write_file(TWO_COLUMN_ROSTER)
        self.grade_to_bytes({"a": sheets["007"], "b": worksheet(5), "c": sheets["010"]})
        self.assertRegex(
            self.output, r"1 have a score.*b: its seed matches no student.*\(ID: 010\)"
        )

    def test_sheets_with_an_id_truncated_to_its_first_word_are_graded(self):
        sheets = self.issue_sheets("Name\nYu\nTom\n")  # Version 0.3.0 split the rows on spaces.
        self.roster = self.write_file("Name\nEva Marin\nYu Chen\nTom Berg\nTom Ray\n")
        results = self.grade_to_results({name: solve_sheet(text) for name, text in sheets.items()})
        self.assert_results(results, MISSING, "10", MISSING, MISSING)

    def test_sheets_that_version_0_3_0_issued_by_surname_are_graded(self):
        sheets = self.issue_sheets("Name\nvan Berg\n")  # Version 0.3.0 split the rows on commas.
        self.roster = self.write_file('Name\n"Marin, Eva"\n"van Berg, Tom"\n')
        results = self.grade_to_results({"a": solve_sheet(sheets["van Berg"])})
        self.assert_results(results, MISSING, "10")

    def test_dropped_leading_zeros_are_reported(self):
        sheets = self.issue_sheets("ID\n007\n000\n120\n")
        self.roster = self.write_file("ID\n7\n0\n120\n")
        expected = ("", "ID 007 is 7 in the roster.*leading zeros"), ("", "ID 000 is 0"), "0"
        self.assert_results(self.grade_to_results(sheets), *expected)

    def test_sheets_from_different_assignments_require_the_sheets_flag(self):
        # --sheets names the directory of issued sheets, which identifies the assignment.
        for options in ["--seed", 1], ["--kind", "perceptron"], ["--layers", "3,1"]:
            with self.subTest(options):
                other = self.issue_sheets(TWO_COLUMN_ROSTER, *options)["007"]
                download = self.write_download(
                    self.issue_sheets(TWO_COLUMN_ROSTER) | {"007": other}
                )
                pattern = "007 and .*009 are from different homework: add --sheets"
                self.assert_command_fails(pattern, "grade", download, "--roster", self.roster)
