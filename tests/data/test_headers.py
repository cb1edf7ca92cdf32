"""Detecting whether the first row of a file is a header.

NAMES and ROWS are a sample table's header and rows. `Table.examples` returns (rows, targets).
"""

from minineuron import read_csv

from ..helpers import TestCase
from .fruit import NAMES, ROWS, format_rows


class FirstRow(TestCase):
    def test_an_extra_cell_in_every_row_is_not_taken_for_a_row_name(self):
        for text in (
            "height,weight,y\n1,75,70,a\n1,62,55,b\n1,80,90,a\n",
            "name,height,y\nEva,1,75,a\nTom,1,62,b\nYu,1,80,a\n",
            "area\trooms\n120\t3\t210\n80\t2\t140\n95\t2\t160\n",
        ):
            with self.subTest(text):
                path = self.write_file(text)
                self.assertRaisesRegex(ValueError, "line 1: .* one more cell", read_csv, path)

    def test_a_first_row_of_consecutive_integers_is_ambiguous(self):
        for first_row in "2019,2020", "0,1":
            with self.subTest(first_row):
                path = self.write_file(f"{first_row}\n1.5,7\n2.5,1\n")
                self.assertRaisesRegex(
                    ValueError, "header=True or header=False", read_csv(path).examples
                )
                self.assertEqual([len(read_csv(path, header=x)) for x in (True, False)], [2, 3])

    def test_a_first_row_with_text_above_numbers_is_a_header(self):
        self.assertEqual(
            read_csv(self.write_file("0,1,y\n1.5,7,3\n2.5,1,9\n")).examples()[1], [3, 9]
        )

    def test_the_header_of_a_text_only_table_is_detected(self):
        rows = [
            ["sunny", "hot", "no"],
            ["rain", "hot", "yes"],
            ["sunny", "cool", "no"],
            ["rain", "cool", "yes"],
        ]
        self.assertEqual(len(read_csv(self.write_file(format_rows(rows)))), 4)
        self.assertEqual(
            len(read_csv(self.write_file(format_rows([["sky", "heat", "play"], *rows])))), 4
        )

    def test_a_padded_title_above_a_text_only_table_is_skipped(self):
        for title in "XOR,,\n", "XOR,,\nAuthor:,Ana,\n,,\n", "Course,2027,\n":
            for header in None, True:
                with self.subTest(title, header=header):
                    path = self.write_file(f"{title}a,b,y\nF,F,F\nF,T,T\nT,F,T\nT,T,F\n")
                    table = read_csv(path, header=header)
                    self.assertEqual((table.names, len(table)), (["a", "b", "y"], 4))

    def test_numeric_names_beside_a_new_label_are_ambiguous(self):
        rows = [[f"town {i}", str(i * 7 % 11), ["east", "west"][i % 2]] for i in range(12)]
        path = self.write_file(format_rows([["town", "2020", "region"], *rows]))
        self.assert_command_fails("line 1 could be column names", "train", path)
        self.assertEqual(len(read_csv(self.write_file(format_rows(rows))).examples()[0]), 12)

    def test_a_truth_table_whose_first_label_is_unique_has_no_header(self):
        rows = [[*f"{i:04b}", "yes" if i else "no"] for i in range(16)]
        self.assertEqual(len(read_csv(self.write_file(format_rows(rows))).examples()[0]), 16)

    def test_an_ambiguous_first_row_is_resolved_by_the_flag(self):
        path = self.write_file(format_rows([["size", "7", "town", "kind"], *ROWS]))
        self.assert_command_fails("--header", "train", path)
        self.assertEqual(self.run_json("train", path, "--header", "yes")["rows"], 24)

    def test_a_numpy_header_in_a_comment_is_read(self):
        for delimiter in " ", ",":
            with self.subTest(delimiter):
                text = "# a b c\n1.0e+00 2.5e-01 3.0e+00\n4.0e+00 5.0e+00 6.0e+00\n"
                table = read_csv(self.write_file(text[:2] + text[2:].replace(" ", delimiter)))
                self.assertEqual((table.names, len(table)), (["a", "b", "c"], 2))

    def test_a_repeated_header_is_reported_with_its_line(self):
        text_rows = [["sky", "play"], ["sunny", "no"], ["rain", "yes"]]
        for rows in text_rows, [NAMES, *ROWS[:2]]:
            with self.subTest(rows[0]):
                path = self.write_file(format_rows(rows) + "\ufeff" + format_rows(rows))
                self.assertRaisesRegex(ValueError, "line 4: .*header on line 1", read_csv, path)

    def test_labels_that_resemble_orange_type_codes_are_data(self):
        # In the .tab format of Orange Data Mining, row 2 has types: c continuous, d discrete.
        table = read_csv(self.write_file("q1\tq2\tq3\nc\td\td\na\tc\tb\n"))
        self.assertEqual(table.columns, [["c", "a"], ["d", "c"], ["d", "b"]])

    def test_the_type_and_role_rows_of_an_orange_file_are_rejected(self):
        for types in (
            ["c", "c", "d", "d"],
            ["continuous", "continuous", "discrete", "piña pear fig"],
        ):
            with self.subTest(types):
                rows = [NAMES, types, ["", "", "", "class"], *ROWS]
                path = self.write_file(format_rows(rows, "\t"), "fruit.tab")
                self.assertRaisesRegex(ValueError, "line 2: .*Orange", read_csv, path)
