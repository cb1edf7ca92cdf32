"""Splitting delimited text into cells. NAMES and ROWS are a sample table's header and rows."""

from minineuron import read_csv

from ..helpers import TestCase
from .fruit import NAMES, ROWS, format_rows, replace_cell


class Rows(TestCase):
    def test_a_quoted_cell_may_contain_commas_and_line_breaks(self):
        address = "1 High St, Flat 2\nLeeds, 12345"
        table = read_csv(self.write_file(f'home,price\nYork,1\n"{address}",2\nBath,3\n'))
        self.assertEqual((table.columns[0][1], list(table.line_numbers)), (address, [2, 3, 5]))

    def test_a_line_with_every_column_is_a_row_despite_a_comment_prefix(self):
        table = read_csv(self.write_file("tag,x\n#1,1\nA,2\n# a comment\n%3,3\n#2,4\nB,5\n"))
        self.assertEqual(table.columns[0], ["#1", "A", "%3", "#2", "B"])

    def test_a_short_row_is_reported_with_its_location(self):
        self.assert_command_fails(
            "line 3, column 3.*4 cells, not 2",
            "train",
            self.write_file(format_rows([NAMES, ROWS[0], ["1", "2"], *ROWS])),
        )
        self.assert_command_fails(
            "line 1, column 3.*4 cells, not 2",
            "train",
            self.write_file(format_rows([["1", "2"], *ROWS])),
        )

    def test_a_long_row_is_reported_with_its_location(self):
        self.assert_command_fails(
            "line 4, column 5.*not 5", "train", self.write_file(replace_cell(2, 3, "fig,extra"))
        )

    def test_an_unclosed_quote_is_reported_with_its_location(self):
        self.assert_command_fails(
            "line 22, column 4.*quote", "train", self.write_file(replace_cell(20, 3, '"fig'))
        )
        self.assert_command_fails(
            "line 22.*quote",
            "train",
            self.write_file(replace_cell(20, 3, '"fig') + '1,2,León,fig"\n'),
        )

    def test_a_backslash_escapes_a_quote_as_in_r(self):
        for delimiter in " ", ",", "\t":
            with self.subTest(delimiter):
                rows = [['"size"', '"x"'], [r'"a \"big\" one"', "1"], [r'"5\""', "2"]]
                table = read_csv(self.write_file(format_rows(rows, delimiter)))
                self.assertEqual(table.columns, [['a "big" one', '5"'], ["1", "2"]])

    def test_a_backslash_may_end_a_quoted_cell(self):
        table = read_csv(self.write_file('path,x\n"C:\\",1\n"D:\\",2\n'))
        self.assertEqual(table.columns[0], ["C:\\", "D:\\"])
