"""The `worksheet` command, which generates sheets: text exercises to solve by hand.

A roster is a CSV file of students, and `issue_sheets` writes a sheet for each of them.
CANVAS_GRADEBOOK is a roster from Canvas, a learning management system. Its rows 2 and 3 are
not students.
"""

from minineuron import worksheet

from ..worksheets.course import CANVAS_GRADEBOOK, CourseCase


class Worksheet(CourseCase):
    def test_existing_files_are_kept(self):
        directory = self.directory / "class"
        self.run_successfully("worksheet", "--seed", 2, "--out", directory)
        (directory / "sheet-02.txt").write_text("submitted")
        output = self.run_successfully("worksheet", "--seeds", "1-3,7", "--out", directory)
        self.assertRegex(output, "3 in(.|\n)*\n kept +1")
        self.assertEqual((directory / "sheet-02.txt").read_text(), "submitted")
        self.assertEqual((directory / "sheet-07.txt").read_text(), worksheet(7) + "\n")

    def test_too_many_seeds_are_rejected(self):
        arguments = "worksheet", "--seeds", "1-999999", "--out", self.directory
        self.assert_command_fails("up to 10,000 seeds", *arguments)

    def test_explicit_weights_and_inputs_determine_the_answers(self):
        options = "--weights", "0.1,0.5,-0.7,0.3,0.2,0.4", "--input", "0,1", "--rate", 0.25
        answers = self.run_json("worksheet", *options)["answers"]
        self.assertEqual((answers["o1"], answers["w5"], "b1" in answers), (0.5735, 0.2087, False))

    def test_an_id_becomes_a_distinct_file_name_inside_the_directory(self):
        self.issue_sheets("ID,name\n../a,Ana\nA,Li\na,Omar\n")
        self.assertEqual(len({path.name.lower() for path in self.issued_directory.iterdir()}), 3)

    def test_the_header_and_the_id_column_are_printed(self):
        for roster, options, expected in [
            (
                "Name\nEva M\nTom B\n",
                [],
                "row 1 (Name), which gets no sheet. The IDs are in column 'Name', from 'Eva M'",
            ),
            ("007,Eva\n008,Tom\n", [], "no header. The IDs are in column 1, from '007' to '008'."),
            (CANVAS_GRADEBOOK, ["--id-column", "ID"], "2 (Manual Posting), 3 (Points Possible)."),
        ]:
            with self.subTest(expected):
                self.issue_sheets(roster, *options)
                self.assertIn(expected, " ".join(self.output.split()))

    def test_an_unusable_roster_names_the_flag_and_writes_nothing(self):
        directory, roster = self.directory / "sheets", self.write_file(CANVAS_GRADEBOOK)
        arguments = "worksheet", "--roster", roster, "--out", directory
        self.assert_command_fails("Add --id-column NAME; the usable columns are 'ID'", *arguments)
        self.assertFalse(directory.exists())
