"""Encoding a column as inputs of a net.

`prepare_table` encodes and splits a table as `train` would. Its `schema` describes the encoding of
each column, and its `notes` are warnings for the user. `create_table_with_column(name, cell)` has
the columns `name` = cell(row index), x and the target y.
"""

from statistics import mean

from ..helpers import TestCase
from ..sample_tables import create_table_with_column, prepare_table


class Constants(TestCase):
    def test_small_differences_between_large_numbers_are_not_rounding_error(self):
        data = prepare_table(create_table_with_column("t", lambda i: 1_700_000_000.5 + i * 7 % 40))
        self.assertEqual(data.schema.input_names, ["t", "x"])


class MissingValues(TestCase):
    def test_a_missing_number_is_imputed_with_the_mean_of_the_training_rows(self):
        missing = dict(
            enumerate(["", "?", "NA", "n/a", "NaN", "-", "null", "#DIV/0!", None, "Err:502"])
        )
        data = prepare_table(create_table_with_column("a", lambda i: missing.get(i, i * i)))
        expected = mean(i * i for i in data.train.indices if i not in missing)
        self.assert_close(data.schema.inputs[0].mean, expected)
        indexed_rows = zip(data.train.indices, data.train.rows)
        self.assertEqual({row[0] for i, row in indexed_rows if i in missing}, {0})
        self.assertIn("a (10)", data.notes[0])

    def test_a_missing_category_is_encoded_and_a_row_with_no_target_is_excluded(self):
        kinds, targets = ["a", "b", "", "NA", "a"], ["yes", "no", "none", "N/A"]
        data = prepare_table(
            create_table_with_column("k", lambda i: kinds[i % 5], target=lambda i: targets[i % 4])
        )
        self.assertEqual(data.schema.input_names, ["k=a", "k=b", "k=?", "x"])
        self.assertEqual(data.schema.target.labels, ("no", "none", "yes"))
        self.assertEqual(data.notes[0], "rows excluded for having no target: 10")

    def test_a_column_of_one_value_and_blanks_has_two_labels(self):
        for cell in "x", "1":
            with self.subTest(cell):
                data = prepare_table(
                    create_table_with_column("pool", lambda i, cell=cell: "" if i % 3 else cell)
                )
                self.assertEqual(set(data.schema.input_names), {f"pool={cell}", "pool=?", "x"})
