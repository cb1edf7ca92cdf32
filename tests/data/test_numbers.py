"""Parsing numbers that have separators, units or currency symbols.

`read_numbers(table, index)` parses one column, and `Table.examples` returns (rows, targets).
"""

import re
from random import Random

from minineuron import Table, read_csv, train

from ..helpers import TestCase
from ..sample_tables import read_numbers
from .fruit import format_rows


class Numbers(TestCase):
    def test_thousands_separators_are_parsed_if_the_file_disambiguates_them(self):
        for text, expected in {
            "a;b\n1.234,5;1\n2.000;0\n": [1234.5, 2000],
            'a,b\n"1,234.5",1\n"2,000",0\n': [1234.5, 2000],
            "a;b\n1,5;yes\n2,5;no\n": [1.5, 2.5],
            "1,5;a, b\n2,5;a, b\n": [1.5, 2.5],
            "1,a;b\n2,a;b\n": [1, 2],
            "a;b\n1,234;0,5\n2,000;0\n": [1.234, 2],
            "a\tb\n1.234\t0.5\n2.000\t0\n": [1.234, 2],
            "a;b\n1.234;1\n2.5;0\n": [1.234, 2.5],
            "a;b\n1.234;0,5\n2.000;0\n": [1234, 2000],
            "a,b\n1.234,0.5\n2,0\n": [1.234, 2],
            "a;b\n1 234,5;1\n\u22122;0\n": [1234.5, -2],
        }.items():
            with self.subTest(text):
                self.assertEqual(read_numbers(read_csv(self.write_file(text)), 0), expected)

    def test_a_separator_that_could_be_decimal_or_thousands_is_rejected(self):
        for text in "a\tb\n1,234\t1\n2,000\t0\n", "a;b\n2.022;1\n575;0\n":
            with self.subTest(text):
                self.assert_command_fails(
                    "line 2, column 1.*thousands", "train", self.write_file(text)
                )

    def test_three_decimals_mixed_with_three_digit_integers_require_the_decimal_flag(self):
        rows = [["metres", "rent"], *([str(40 + 7 * i), f"{500 + 130 * i:,}"] for i in range(15))]
        path, net = (
            self.write_file(format_rows(rows, "\t").replace(",", ".")),
            self.directory / "net.json",
        )
        self.assert_command_fails("(?s)line 6, column 2.*thousands.*--decimal", "train", path)
        self.run_successfully("train", path, "--decimal", "comma", "--target", 1, "--save", net)
        grouped, ungrouped = (
            self.run_successfully("predict", net, self.write_file(f"rent\n{x}\n")).split(",")[-1]
            for x in ("1.800", "1800")
        )
        self.assertEqual(grouped, ungrouped)

    def test_accounting_parentheses_are_negative(self):
        for cell in "$(142.97)", "($142.97)", "$ (142.97)", "(142.97)", "(142,97 €)", "(142,97) €":
            with self.subTest(cell):
                self.assertEqual(read_numbers(Table("x", [[cell]]), 0), [-142.97])

    def test_formatted_numbers_round_trip(self):
        rng = Random(24)
        for thousands, decimal in ",.", ".,", " ,", "'.":
            with self.subTest(thousands=thousands, decimal=decimal):
                expected = [rng.randint(-(10**9), 10**9) / 100 for _ in range(200)]
                separators = str.maketrans(",.", thousands + decimal)
                table = Table("x", [[f"{x:,.2f}".translate(separators)] for x in expected])
                self.assertEqual(read_numbers(table, 0), expected)

    def test_a_unit_or_currency_symbol_common_to_all_cells_is_stripped(self):
        for template in "{} €", "${}", "{}%", "{}kg", "{} km/h", "{}°C", '"${},000.00"':
            with self.subTest(template):
                rows = "".join(f"{template.format(i)},x\n" for i in (3, 14))
                table = read_csv(self.write_file("a,b\n" + rows))
                expected = [3000, 14000] if "000" in template else [3, 14]
                self.assertEqual(read_numbers(table, 0), expected)

    def test_negative_currency_is_a_number_and_an_ordinal_is_not(self):
        table = read_csv(self.write_file("a,b,c\n-$2,1st,5kg\n($3),2nd,9g\n$-4,1st,5kg\n"))
        self.assertEqual((read_numbers(table, 0), table.is_numeric(1)), ([-2, -3, -4], False))

    def test_mixed_units_are_rejected(self):
        table = read_csv(self.write_file("a,b,c\n-$2,1st,5kg\n($3),2nd,9g\n$-4,1st,5kg\n"))
        self.assertRaisesRegex(ValueError, "line 3.*unit: kg", read_numbers, table, 2)

    def test_a_spreadsheet_error_is_missing_and_an_accounting_dash_is_zero(self):
        cells = ["#N/D", "#¡DIV/0!", "#¿NOMBRE?", "#NV", "Err:502", "$2.50", " $-   ", " -   ", "-"]
        table = read_csv(self.write_file("a;y\n" + "".join(f"{x};p\n" for x in cells)))
        self.assertEqual(
            repr(read_numbers(table, 0)), "[nan, nan, nan, nan, nan, 2.5, 0.0, 0.0, nan]"
        )


class InvalidCells(TestCase):
    def test_a_point_beside_three_digit_integers_is_ambiguous_in_a_semicolon_file(self):
        path = self.write_file("latitude;area;y\n40.41;850;1\n40.52;1.200;0\n40.63;950;1\n")
        self.assertRaisesRegex(ValueError, "'1.200' could have", read_csv(path).examples)
        self.assertEqual(read_csv(path, decimal="comma").examples()[0][1], [40.52, 1200])

    def test_a_separator_is_ambiguous_without_evidence_or_if_the_evidence_conflicts(self):
        for text in (
            "a,b\n1.234,1\n3.456,0\n",  # as Google Sheets writes thousands in Spanish
            "a;b\n1.234;4.2\n3.456;4.1\n",
            'a,b\n1.234,1\n"2,5",0\n3.456,1\n',  # a typo
            "a\tb\n1.234\t1\n2,5\t0\n3.456\t1\n",
            "a;b\n1.234;0.5\n2,5;0\n3.456;1\n",
            "a\tb\n1.234\t40.41\n850\t40.52\n",
        ):
            with self.subTest(text):
                path = self.write_file(text)
                self.assertRaisesRegex(ValueError, "'1.234' could have", read_csv(path).examples)
                for decimal, expected in ("point", 1.234), ("comma", 1234):
                    self.assertEqual(read_numbers(read_csv(path, decimal=decimal), 0)[0], expected)

    def test_a_decimal_comma_typo_is_not_saved_as_a_thousands_separator(self):
        model = train(Table("xy", [["1.5", 0], ["2,5", 1], ["3.25", 1]]), epochs=1).model
        self.assertEqual(model.schema.inputs[0].notation.thousands, "")

    def test_a_fraction_is_ambiguous_in_a_column_of_percentages(self):
        table = Table(["attendance", "y"], [[f"{30 + i * 7 % 70}%", i % 2] for i in range(20)])
        model = train(table, epochs=1).model
        self.assertRaisesRegex(ValueError, "fraction or a percentage", model.outputs, [["0.95"]])
        self.assertEqual(model.outputs([["95"], ["0.95%"]]), model.outputs([[95], [0.95]]))

    def test_a_unit_in_another_case_and_a_malformed_sign_are_rejected(self):
        for cell in "5 MW", "--5 mW", "(-5 mW)", "(5 mW":
            with self.subTest(cell):
                table = Table("x", [[f"{i} mW"] for i in range(1, 20)] + [[cell]])
                self.assertRaisesRegex(
                    ValueError, f"row 20.*'{re.escape(cell)}'", read_numbers, table, 0
                )
