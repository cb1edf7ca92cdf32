"""Reading a roster: a CSV file of students. Moodle and Canvas are learning management systems."""

import csv
import io
from random import Random

from minineuron.worksheets.roster import Roster

from ..helpers import TestCase
from .course import CANVAS_GRADEBOOK, MOODLE_GRADEBOOK, MOODLE_ROSTER, parse_csv


class RosterCase(TestCase):
    def read_roster(self, text, id_column=None, encoding="utf-8"):
        return Roster(self.write_file(text, encoding=encoding), encoding, id_column)

    def assert_ids(self, text, expected, id_column=None):
        self.assertEqual([*self.read_roster(text, id_column).student_ids.values()], expected)

    def assert_rejected(self, text, pattern, id_column=None):
        self.assertRaisesRegex(ValueError, pattern, self.read_roster, text, id_column)


class Students(RosterCase):
    def test_a_single_column_is_not_split_at_spaces(self):
        self.assert_ids(
            "Name\nEva Marin\nTom Berg\nYu Chen\n", ["Eva Marin", "Tom Berg", "Yu Chen"]
        )

    def test_a_roster_without_a_header_keeps_its_first_student(self):
        for first_id in "007", "s7", "eva@example.org":
            with self.subTest(first_id):
                self.assert_ids(f"{first_id},Eva\n008,Tom\n", [first_id, "008"])

    def test_each_layout_has_the_same_student_ids(self):
        for name, text in {
            "semicolons and commas": "ID;Surname, name\n007;Marín, Eva\n008;Berg, Tom\n",
            "a comma in every line": "ID;a, b\n007;Marín, Eva\n008;Berg, Tom\nTotal: 2, of 3\n",
            "a semicolon in a cell": "ID,a;b\n007,Eva\n008,Tom\n",
            "tabs": "ID\tname\n007\tEva\n008\tTom",
            "spaces around cells": "ID , name\r 007 , Eva\r008, Tom\r",
            "a title and a total": "Term 2;\n\nID;name\n007;Eva\n008;Tom\nTotal: 2 students\n",
            "a title and no header": "Term 2,\n007,Eva\n008,Tom\n",
            "a space before a quote": 'ID, name\n007, "Marín, Eva"\n008, "Berg, Tom"\n',
            "a short row": "ID,name\n007,Eva\n008\n",
            "a row with no ID": "ID,name\n007,Eva\n,Yu\n-,Li\n008,Tom\n",
            "a repeated header": "ID,name\n007,Eva\nID,name\n008,Tom\n",
            "a line break in a cell": 'ID,note\n007,"a;\nb;\nc;\nd;"\n008,\n',
            "a digit in the header": "Student ID (2027),name\n007,Eva\n008,Tom\n",
            "a header in another language": "Matrikel,Vorname\n007,Eva\n008,Tom\n",
            "a second ID column": "login,ID\n007,1\n008,2\n",
        }.items():
            with self.subTest(name):
                self.assert_ids(text, ["007", "008"])

    def test_common_id_columns_need_no_id_column_argument(self):
        for name, ids in {
            "student_id": ["1", "2"],
            "StudentID": ["01", "02"],
            "Código": ["001", "002"],
            "NetID": ["lwu2", "bek3"],
            "Usuario": ["alu0101", "alu0102"],
        }.items():
            with self.subTest(name):
                self.assert_ids(f"{name},x\n{ids[0]},Eva\n{ids[1]},Tom\n", ids)

    def test_moodles_first_column_is_usable_without_id_column(self):
        self.assert_ids(MOODLE_ROSTER, ["Participant 31", "Participant 32", "Participant 33"])

    def test_id_column_skips_a_title_above_a_single_column(self):
        self.assert_ids("Class 3B\nName\nEva\nTom\n", ["Eva", "Tom"], id_column="Name")

    def test_id_column_selects_the_header_below_any_title(self):
        self.assert_ids("Course,AI\nTerm 2\nname,Id \nEva,007\n", ["007"], id_column="ID")

    def test_id_column_selects_the_students_of_a_moodle_or_canvas_export(self):
        emails = ["eva@example.org", "tom@example.org", "berg@example.org"]
        self.assert_ids(MOODLE_ROSTER, emails, id_column="Email address")
        self.assert_ids(MOODLE_GRADEBOOK, emails, id_column="Email address")
        self.assert_ids(CANVAS_GRADEBOOK, ["5101", "5102", "5103"], id_column="ID")


class Errors(RosterCase):
    def test_an_unusable_id_column_lists_the_usable_ones(self):
        canvas_semicolons = "Student;ID\n    Points Possible;\nMarín, Eva;5101\nBerg, Tom;5102\n"
        for text, id_column, pattern in [
            (MOODLE_GRADEBOOK, None, "rows 3 and 4 .'Tom', 'Tom'.* are 'Email address'$"),
            (MOODLE_GRADEBOOK, "ID number", "no row has an ID.* are 'Email address'$"),
            (CANVAS_GRADEBOOK, None, "different students.* are 'ID', 'SIS Login ID'"),
            (canvas_semicolons, None, "different students. Add id_column='NAME'.* are 'ID'$"),
        ]:
            with self.subTest(pattern):
                self.assert_rejected(text, pattern, id_column)

    def test_each_error_names_its_cause(self):
        for text, id_column, pattern in [
            ("ID,name\n1,Eva\n1,Tom\n", None, "each row needs an ID of its own"),
            ("ID,name\n1,Eva\n", "login", "one column named 'login', not 0.*: ID, name"),
            ("ID,id\n1,2\n", "ID", "one column named 'ID', not 2"),
            (
                "name,ID\nEva,1\nBerg, Tom,2\n",
                "ID",
                "row 3 has more cells than the header in row 1",
            ),
            ("Term 2\nID,name\n1,Eva\n", None, "row 1 .'Term 2'. could be a title.*id_column"),
            ("Student,,Scores\nID,name,HW\n1,Eva,2\n", None, "row 2 has more cells.*id_column"),
            ('ID,name\n1,"Eva\n2,Tom\n', None, "line 2 has an unbalanced quote"),
            ("ID,name\n", None, "no row has an ID"),
            ("\n", None, "table.csv: it is empty"),
            ("PK\3\4\0", None, "not UTF-8 text: save it as CSV"),
            ("x" * 10_000_001, None, "limit is 10 MB"),
        ]:
            with self.subTest(pattern):
                self.assert_rejected(text, pattern, id_column)

    def test_a_row_that_may_be_a_student_is_not_skipped_as_a_header(self):
        for text in (
            "Eva,007\nTom,008\n",
            "Eva,eva@example.org\nTom,\n",
            "007,\n008,Tom\n",
            "Eva Marin\nTom Berg\n",
            "Marin,Eva\nBerg,Tom\n",
            "1001 Eva Marin\n1002 Tom Berg\n",
            "AB 1001,Eva\nAB 1002,Tom\n",
            "Eva Marin,student\nTom Berg,student\n",
            "emarin,Eva Marin\ntberg2,Tom Berg\n",
            "CS101\nID,name\n007,Eva\n",
            "Class 3B\nName\nEva\nTom\n",
        ):
            with self.subTest(text):
                self.assert_rejected(
                    text, "row 1 .* could be a title, a header or a student.*id_column"
                )

    def test_row_numbers_are_ids_only_on_request(self):
        text = "No.,Student ID\n1,1001\n2,1002\n"
        self.assert_rejected(text, "numbers the rows.*usable columns are 'Student ID'")
        self.assert_ids(text, ["1", "2"], id_column="No.")

    def test_the_index_that_pandas_writes_is_not_the_id_column(self):
        self.assert_ids(",Name\ns1001,Eva\ns1002,Tom\n", ["s1001", "s1002"])
        for name, a, b in ("", 0, 1), (" ", 4, 9):
            with self.subTest(a=a, b=b):
                text = f"{name},ID,Name\n{a},007,Eva\n{b},008,Tom\n"
                self.assert_rejected(text, "numbers the rows.*usable columns are 'ID'")
                self.assert_ids(text, ["007", "008"], id_column="ID")

    def test_row_numbers_are_recognized_in_any_format_or_order(self):
        for a, b in ("01", "02"), ("1.", "2."), ("1", "4"), ("2", "1"):
            with self.subTest(a=a, b=b):
                self.assert_rejected(f"No.,Name\n{a},Eva\n{b},Tom\n", "numbers the rows")

    def test_id_column_accepts_a_header_that_contains_numbers(self):
        self.assert_ids("ID,1,2\n007,8,9\n", ["007"], id_column="ID")

    def test_a_wrong_or_unknown_encoding_is_rejected(self):
        path = self.write_file("ID,name\n1,Marín\n", encoding="cp1252")
        self.assertRaisesRegex(ValueError, "not UTF-8 text.*encoding=", Roster, path)
        self.assertRaisesRegex(ValueError, "unknown text encoding 'rot13'", Roster, path, "rot13")


class Dialect(RosterCase):
    def test_random_rosters_round_trip_byte_for_byte(self):
        rng = Random(24)
        cells = ["", "-", " a ", "ñ\xa0", "a\tb", "7,5", "a;b", 'a "b"', "a\nb", "a\r\nb", "-2.5"]
        for index in range(200):
            rows = [["ID", "a", "b"], *([f"0{i}", *rng.choices(cells, k=2)] for i in range(4))]
            encoding, bom = rng.choice(
                [("utf-8", ""), ("utf-8", "\ufeff"), ("cp1252", ""), ("utf-16", "")]
            )
            dialect = {
                "delimiter": rng.choice(",;\t"),
                "lineterminator": rng.choice(["\n", "\r\n"]),
            }
            csv.writer(output := io.StringIO(), **dialect).writerows(rows)
            with self.subTest(index=index, encoding=encoding, **dialect):
                roster = self.read_roster(bom + output.getvalue(), encoding=encoding)
                self.assertEqual(roster.rows, rows)
                expected = (bom + output.getvalue()).encode(encoding)
                self.assertEqual(roster.encode_rows(roster.rows), expected)

    def test_only_a_formula_is_escaped(self):
        roster = self.read_roster("ID,a,b,c,d\n1,=1+1,@tom,-,-2\n")
        rows = parse_csv(roster.encode_rows(roster.rows).decode())
        self.assertEqual(rows[1], ["1", "'=1+1", "'@tom", "-", "-2"])

    def test_the_decimal_separator_is_inferred_from_the_cells_or_else_the_delimiter(self):
        for text, expected in {
            "ID;HW\n1;7.5\n": ".",
            'ID,HW\n1,"7,5"\n': ",",
            "ID\tHW\n1\t7,5\n": ",",
            "ID;HW\n12.345;8\n": ",",
            "ID,HW\n1,8\n": ".",
        }.items():
            with self.subTest(text):
                self.assertEqual(self.read_roster(text).detect_decimal_separator(), expected)
