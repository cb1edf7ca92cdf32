"""The output of the `grade` command: feedback on a worksheet, and a roster with scores.

A sheet (worksheet) is a text exercise, generated from a seed, that a student solves by hand. A
roster is a CSV file of students. Moodle and Canvas are learning management systems. Each `error`
names a mistake to inject: "step uphill" is gradient ascent, and "forgotten slope" omits the
activation's derivative. The CSV column "mark" is the score.
"""

from minineuron import worksheet

from ..student import (
    RECOMMENDED_SEED,
    compute_answers,
    fill_sheet,
    solve_perceptron_sheet,
    solve_sheet,
)
from ..worksheets.course import (
    CANVAS_GRADEBOOK,
    MOODLE_GRADEBOOK,
    MOODLE_ROSTER,
    CourseCase,
    parse_csv,
)

MOODLE_ID_OPTION = "--id-column", "Email address"


class Feedback(CourseCase):
    def test_the_first_mistake_is_explained_with_the_students_numbers(self):
        sheet = worksheet(RECOMMENDED_SEED)
        values = compute_answers(sheet, error="forgotten slope of the activation")
        path = self.write_file(fill_sheet(sheet, values), "sheet.txt")
        expected = values["dE/do1"] * values["o1"] * (1 - values["o1"])
        self.assertRegex(
            self.run_successfully("grade", path, columns=200),
            rf"(?s)30 of 31.*dE/dz3 is not.*forgotten slope.*{values['o1']}.* = {expected:.4f}",
        )

    def test_a_long_list_of_mistakes_is_truncated(self):
        output = self.run_successfully("grade", self.write_file(worksheet(1), "sheet.txt"))
        self.assertEqual(output.count("has no answer"), 12)
        self.assertIn("and 19 more", output)

    def test_feedback_in_spanish_has_no_english(self):
        sheet, perceptron_sheet = worksheet(RECOMMENDED_SEED), worksheet(3, kind="perceptron")
        for expected, text in {
            "primer fallo z1: has escrito 10; deber": fill_sheet(
                sheet, compute_answers(sheet) | {"z1": 10}
            ),
            "tasa*": solve_sheet(sheet, error="step uphill"),
            "suma =": solve_perceptron_sheet(perceptron_sheet, error="forgotten bias")[0],
            "otra época": solve_perceptron_sheet(perceptron_sheet)[0].replace("? no", "? yes"),
        }.items():
            with self.subTest(expected):
                path = self.write_file(text, "sheet.txt")
                output = self.run_successfully("grade", path, "--lang", "es")
                self.assertIn(expected, output)
                self.assertNotRegex(output, r"rate\b|sum =|epoch")


class AddedColumns(CourseCase):
    def test_a_spanish_spreadsheet_keeps_its_dialect(self):
        roster = "DNI;Nombre;P1\r\n0012;Núñez, Eva;7,5\r\n"
        sheet = self.issue_sheets(roster, encoding="cp1252")["0012"]
        files = {"a.txt": solve_sheet(sheet, error="step uphill")}
        content = self.grade_to_bytes(files, "--encoding", "cp1252", "--lang", "es")
        expected = "DNI;Nombre;P1;nota;problema\r\n0012;Núñez, Eva;7,5;9,68;\r\n"
        self.assertEqual(content, expected.encode("cp1252"))

    def test_every_row_is_kept_and_the_columns_stay_aligned(self):
        sheets = self.issue_sheets("\ufeffTerm 2;;\nID;a;b\n1;x\u200cy;-\n\n2\n;Yu;\nTotal: 2\n")
        expected = (
            "\ufeffTerm 2;;;;\nID;a;b;mark;problem\n1;x\u200cy;-;0;\n\n2;;;0;\n;Yu;;;\nTotal: 2\n"
        )
        self.assertEqual(self.grade_to_bytes(sheets).decode(), expected)
        self.assertIn("not students: 1 (Term 2), 6 (Yu), 7 (Total: 2).", self.output)

    def test_no_header_is_added_to_a_roster_without_one(self):
        sheets = self.issue_sheets("007,Eva\n008,Tom\n")
        self.assertEqual(self.grade_to_bytes(sheets), b"007,Eva,0,\n008,Tom,0,\n")

    def test_a_file_name_cannot_add_a_formula_or_a_control_character(self):
        self.roster = self.write_file("Student,ID\nEva,5\n", encoding="cp1252")
        files = {"=x_5_1_\x1b李.pdf": ""}
        content = self.grade_to_bytes(files, "--encoding", "cp1252", name="download.zip")
        self.assertIn(rb"Eva,5,,'=x_5_1_\x1b\u674e.pdf: it is not plain text", content)
        self.assertNotIn("\x1b", self.output)


class FilledColumns(CourseCase):
    def test_only_the_grade_cells_of_a_moodle_or_canvas_export_change(self):
        for roster, id_column, student_id, grade_column, index in [
            (MOODLE_ROSTER, "Email address", "eva@example.org", "Grade", (1, 3)),
            (MOODLE_GRADEBOOK, "Email address", "eva@example.org", "Assignment: HW (Real)", (1, 4)),
            (CANVAS_GRADEBOOK, "ID", "5101", "HW (88)", (3, 4)),
        ]:
            with self.subTest(grade_column):
                sheet = self.issue_sheets(roster, "--id-column", id_column)[student_id]
                options = "--id-column", id_column, "--grade-column", grade_column, "--out-of", 20
                files = {"a.txt": solve_sheet(sheet, error="step uphill")}
                content = self.grade_to_bytes(files, *options).decode()
                expected = parse_csv(roster)
                expected[index[0]][index[1]] = f"{20 * 30 / 31:.2f}"
                self.assertEqual(parse_csv(content), expected)
                self.assertEqual(content.startswith("\ufeff"), roster.startswith("\ufeff"))
                self.assertEqual(self.output.count("missing: no sheet"), 2)

    def test_the_feedback_column_explains_the_first_mistake_or_the_problem(self):
        sheet = self.issue_sheets(MOODLE_ROSTER, *MOODLE_ID_OPTION)["eva@example.org"]
        values = compute_answers(sheet, error="step uphill")
        online_text_path = "T_32_assignsubmission_onlinetext/onlinetext.html"
        files = {"a": fill_sheet(sheet, values), online_text_path: ""}
        columns = "--grade-column", "Grade", "--feedback-column", "Feedback comments"
        _, *rows = parse_csv(self.grade_to_bytes(files, *MOODLE_ID_OPTION, *columns).decode())
        expected = values["b3"] - values["rate"] * values["dE/db3"]
        self.assertRegex(rows[0][-1], rf"^30 of 31.*b3 is not.*step uphill.* = {expected:.4f}$")
        self.assertIn("online text", rows[1][-1])
        self.assertEqual(rows[2], parse_csv(MOODLE_ROSTER)[3])
