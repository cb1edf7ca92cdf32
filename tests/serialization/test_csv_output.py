"""CSV output. A leading apostrophe stops a spreadsheet from evaluating a cell as a formula."""

import csv
import io

from minineuron.serialization.csv_output import format_csv

from ..helpers import TestCase


class Writing(TestCase):
    def test_each_cell_is_escaped_in_any_column(self):
        for cell, escaped in {
            "-A1": "'-A1",
            "-2-3": "'-2-3",
            "-": "-",
            "a,b": '"a,b"',
            "-2.5": "-2.5",
        }.items():
            with self.subTest(cell):
                expected = f"1,{escaped}\n{escaped},x\n"
                self.assertEqual(format_csv([[1, cell], [cell, "x"]]), expected)

    def test_formulas_and_control_characters_are_escaped(self):
        cells = ["=1+1", "+x", "@a", "-2+3", "-2.5", 'a;=b,"c"', "\t=1", "\x1b[2J"]
        (row,) = csv.reader(io.StringIO(format_csv([cells])))
        self.assertEqual(
            row, ["'=1+1", "'+x", "'@a", "'-2+3", "-2.5", 'a;=b,"c"', "\\t=1", "\\x1b[2J"]
        )
