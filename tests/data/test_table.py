"""`Table(column names, rows)`, whose method `examples` returns (input rows, targets).

An ambiguity is data with two possible interpretations, which the user resolves with a flag:
--ignore excludes a column, --keep includes it, and --text reads it as categorical.
"""

import re
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction
from unittest import mock

from minineuron import Table, dataset, read_csv, train

from ..helpers import BINARY_ROWS, XOR, TestCase, run_command
from ..optional_libraries import needs_pandas
from ..sample_tables import prepare_table


class Examples(TestCase):
    def test_examples_returns_encoded_rows_and_targets(self):
        self.assertEqual(dataset("xor").examples(), (BINARY_ROWS, XOR))
        table = Table(["kind", "size", "town"], [["pear", 2.5, "York"], ["fig", 1, "Bath"]])
        self.assertEqual(table.examples("kind"), ([[2.5, 0, 1], [1, 1, 0]], [1, 0]))


class CellTypes(TestCase):
    def test_the_padded_dash_of_excel_is_0_and_another_dash_is_missing(self):
        table = Table("xy", [[" -   ", 1], ["4", 2], [" - ", 3]])
        self.assertEqual(table.select_rows([0, 1]).examples(), ([[0], [4]], [1, 2]))
        self.assertRaisesRegex(ValueError, "row 3.*missing", table.examples)

    @needs_pandas
    def test_a_record_array_is_matched_by_name(self):
        import pandas

        records = pandas.DataFrame({"y": [1, 2], "x": [5, 6]}).to_records(index=False)
        self.assertEqual(Table("xy", records).examples(), ([[5], [6]], [1, 2]))

    def test_a_dict_whose_keys_differ_only_in_case_is_rejected(self):
        self.assertRaisesRegex(ValueError, "only in case", Table, ["x"], [{"x": 1, "X": 2}])

    def test_the_fields_of_a_named_tuple_are_matched_by_name(self):
        row = namedtuple("Row", ["Index", "B", "a"])(0, 2, 1)
        self.assertEqual(Table("ab", [row]).columns, [[1], [2]])

    def test_a_named_tuple_is_matched_by_position_only_if_no_field_contradicts_that(self):
        row = namedtuple("Row", ["a", "petal length"], rename=True)(1, 2)
        self.assertEqual(Table(["a", "petal length"], [row]).columns, [[1], [2]])
        self.assertRaisesRegex(ValueError, "no value for petal", Table, ["petal", "a"], [row])

    @needs_pandas
    def test_the_columns_of_a_data_frame_are_matched_by_name(self):
        import pandas as pd

        self.assertEqual(Table("ab", pd.DataFrame({"B": [2], "a": [1]})).columns, [[1], [2]])

    def test_numbers_of_any_type_stay_numbers(self):
        cells = [2.125, 3, Decimal("1.250"), Fraction(1, 4), float("nan"), None, True, " 7 "]
        expected = [2.125, 3, 1.25, 0.25, "", "", "True", "7"]
        self.assertEqual(Table("x", [[cell] for cell in cells]).columns, [expected])

    def test_an_out_of_range_number_is_reported_with_its_row(self):
        for number in float("inf"), 1e101, 10**400:
            with self.subTest(number):
                table = Table("xy", [[i / 7, i] for i in range(20)] + [[number, 1]])
                self.assertRaisesRegex(ValueError, "row 21.*not a number", table.examples)


class ColumnKeys(TestCase):
    def setUp(self):
        rows = [(i / 7, i % 3 / 2, i % 5 / 4) for i in range(30)]
        self.frame = mock.Mock(columns=range(3), itertuples=lambda **_: rows)

    def test_an_integer_column_name_takes_precedence_over_a_column_number(self):
        self.assertEqual(train(self.frame, target=2, epochs=1).model.output_names, ["2"])
        self.assertEqual(train(self.frame, ignore=1, epochs=1).model.schema.input_names, ["0"])

    def test_the_default_target_is_the_last_column_regardless_of_names(self):
        self.assertEqual(Table([2, 1], [[5, 7]]).examples(), ([[5]], [7]))

    def test_column_numbers_are_1_based(self):
        table = Table("abc", [[i / 7, i % 3 / 2, i % 5 / 4] for i in range(30)])
        self.assertEqual(prepare_table(table, target=2).schema.target.name, "b")


class Ambiguities(TestCase):
    def setUp(self):
        super().setUp()
        rows = [["n", "alive", "the gene", "fans", "rent", "y"]]
        for i in range(24):
            fans = "75k" if i == 9 else i * 37 % 100
            gene, rent = ["AA", "Aa", "AB"][i % 3], f"{1 + i % 5}.{i:03}"
            rows.append([2 * i, ["no", "yes"][i % 2], gene, fans, rent, i % 2])
        self.path = self.write_file("".join("\t".join(map(str, row)) + "\n" for row in rows))

    def test_one_message_lists_all_ambiguities_with_flags_that_resolve_them(self):
        message = run_command("train", self.path).err
        self.assertIn("5 ambiguities", message)
        choices = re.findall(r"Add (.*) or (.*)", message)
        self.assertEqual(len(choices), 5)
        for flags in zip(*choices):
            with self.subTest(flags):
                self.run_successfully("train", self.path, "--epochs", 1, *" ".join(flags).split())

    def test_an_ambiguous_header_is_resolved_before_any_column_is_suggested(self):
        rows = "".join(f"{i + 1},{i * 7 % 11 / 2},{i % 2}\n" for i in range(24))
        path = self.write_file("0,1,2\n" + rows)
        self.assertEqual(re.findall(r"Add (--\w+)", run_command("train", path).err), ["--header"])
        self.assert_command_fails("Add --ignore 0 or --keep 0", "train", path, "--header", "yes")

    def test_the_library_names_parameters_instead_of_flags(self):
        with self.assertRaises(ValueError) as caught:
            train(read_csv(self.path))
        self.assertIn("Add ignore='n' or keep='n'", str(caught.exception))
        expected = re.sub(r"--(\w+) (\w+)", r"\1='\2'", run_command("train", self.path).err)
        self.assertEqual(f"minineuron: {caught.exception}\n", expected)

    def test_the_text_flag_is_not_advised_for_a_column_with_too_many_labels(self):
        rows = [
            f"{i / 7},{'AB ' * (i % 9 == 0)}{1000 + i * 37 % 151},{i % 2}\n" for i in range(150)
        ]
        path = self.write_file("fare,ticket,y\n" + "".join(rows))
        self.assert_command_fails(r"is not a number\n    Add --ignore ticket\n$", "train", path)

    def test_ignore_is_not_advised_for_the_target_or_the_only_input(self):
        path = self.write_file("x,y\nten,one\n" + "".join(f"{i / 7},{i / 3}\n" for i in range(30)))
        advice = re.findall(r"Add .*", run_command("train", path).err)
        self.assertEqual(advice, ["Add --text y", "Add --text x"])
