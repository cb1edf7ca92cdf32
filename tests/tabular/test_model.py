"""A Model: a net with its column encodings, which predicts from a table's cells.

VERSION_1_PATH is the path of a saved model that predicts a price from the columns año and town.
"""

from unittest import mock
from warnings import catch_warnings

from minineuron import Model, Perceptron, Table, load, read_csv, save, train

from ..helpers import BINARY_ROWS, VERSION_1_PATH, XOR, TestCase


class Labels(TestCase):
    def test_labels_are_returned_in_their_original_type(self):
        table = Table("aby", [[*row, bool(t)] for row, t in zip(BINARY_ROWS, XOR)])
        self.assertEqual(
            repr(train(table).model.predict(BINARY_ROWS)), "[False, True, True, False]"
        )


class Equality(TestCase):
    def test_perceptrons_that_classify_a_tie_differently_are_unequal(self):
        a, b, c = (
            Model.from_net(Perceptron.from_weights([1], 0, strict=x)) for x in (False, False, True)
        )
        self.assertEqual((a == b, a == c), (True, False))


class MissingValues(TestCase):
    def test_a_warning_counts_the_missing_values_and_names_the_calling_file(self):
        with self.assertWarnsRegex(UserWarning, r"encoded as zeros: town \(2\)") as context:
            load(VERSION_1_PATH).predict([[2020, None], [2020, "York"], [2021, float("nan")]])
        self.assertEqual(context.filename, __file__)


class NamedRows(TestCase):
    def test_a_pandas_series_is_matched_by_name(self):
        cells = {"town": "York", "note": "", "año": 2020}
        series = mock.Mock(spec=["keys", "items"], keys=cells.keys, items=cells.items)
        self.assertEqual(load(VERSION_1_PATH).predict([series, cells]), [122.5, 122.5])

    def test_a_missing_name_is_an_error(self):
        predict = load(VERSION_1_PATH).predict
        self.assertRaisesRegex(
            ValueError, "no value for año, town", predict, [{0: 2020, 1: "York"}]
        )

    def test_a_numeric_column_name_is_never_used_as_an_index(self):
        model = train(Table([1, 2, "y"], [[*row, t] for row, t in zip(BINARY_ROWS, XOR)])).model
        self.assertRaisesRegex(ValueError, "no column '1'", model.predict, Table("ab", BINARY_ROWS))


class DecimalCommas(TestCase):
    def setUp(self):
        super().setUp()
        rows = "".join(f"{i * 0.37:.2f};{i * 3.7:.1f}\n" for i in range(40)).replace(".", ",")
        run = train(read_csv(self.write_file(f"dose;effect\n{rows}")), hidden=0)
        save(run.model, self.directory / "net.json")
        self.model = load(self.directory / "net.json")

    def test_a_float_is_never_parsed_as_text(self):
        for rows in [[2.125]], [{"dose": 2.125}], Table(["dose"], [[2.125], ["1,5"], [None]]):
            with self.subTest(rows), catch_warnings(action="ignore"):  # None is missing.
                self.assert_close(self.model.predict(rows)[0], 21.25, tolerance=0.05)

    def test_text_is_read_in_the_notation_of_the_training_table(self):
        self.assertEqual(self.model.predict([["2,125"]]), self.model.predict([[2.125]]))

    def test_a_separator_absent_from_the_training_table_is_ambiguous(self):
        self.assertRaisesRegex(
            ValueError, "decimal or a thousands", self.model.predict, [["2.125"]]
        )
