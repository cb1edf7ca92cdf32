"""Selecting the rows and columns of a table that training uses.

`prepare_table` encodes and splits a table as `train` would. Its `schema` describes the encoding of
each column, and its `notes` are warnings for the user. `keep` names a column that would otherwise
be excluded. `create_table_with_column(name, cell)` has the columns `name` = cell(row index), x and
the target y.
"""

from unittest import mock

from minineuron import Table, read_csv
from minineuron.data import numbers
from minineuron.serialization.csv_output import format_csv

from ..helpers import FLOWERS_PATH, TestCase
from ..sample_tables import create_table_with_column, prepare_table


class Columns(TestCase):
    def test_the_target_is_not_reported_as_ignored(self):
        data = prepare_table(Table("abc", [[1, 5, 0], [2, 7, 1]]), target="c", ignore=["b", "c"])
        self.assertEqual(data.notes, ["ignored: b"])

    def test_identifiers_are_excluded_with_a_note_unless_kept(self):
        for name, cell in (
            ("ID", lambda i: i * 7 % 23),
            ("id", lambda i: i % 9),
            ("rownames", lambda i: i * 7 % 19),
            ("userId", lambda i: i + 100),
            ("who", lambda i: f"p{i}"),
        ):
            with self.subTest(name):
                table = Table([name, "x", "y"], [[cell(i), i / 7, i % 2] for i in range(20)])
                data = prepare_table(table)
                self.assertEqual(data.schema.input_names, ["x"])
                self.assertRegex(data.notes[0], rf"excluded as .*'{name}' \(keep\)")
        self.assertIn(
            "id", self.run_json("train", FLOWERS_PATH, "--keep", "id", "--epochs", 1)["inputs"]
        )

    def test_columns_are_chosen_by_number_or_by_name(self):
        record = self.run_json(
            "train", FLOWERS_PATH, "--target", 4, "--ignore", "Petal Width,2", "--epochs", 1
        )
        self.assertEqual((record["target"], record["task"]), ("height", "regression"))
        self.assertEqual(record["inputs"][:3], ["soil=clay", "soil=sand", "species=aster"])

    def test_regression_on_a_target_that_is_read_as_text_is_rejected(self):
        arguments = "--target", "height", "--text", "height", "--task", "regression"
        self.assert_command_fails("height.*omit --text", "train", FLOWERS_PATH, *arguments)

    def test_an_unknown_target_is_rejected(self):
        self.assert_command_fails("no column 'color'", "train", FLOWERS_PATH, "--target", "color")

    def test_the_only_input_column_is_never_ambiguous(self):
        self.assertEqual(
            prepare_table(Table("xy", [[i, i * i] for i in range(30)])).schema.input_names, ["x"]
        )


class AutomaticExclusion(TestCase):
    def test_uninformative_columns_are_excluded(self):
        dates = "2024-01-0{} 0{}/02/2024 {}.3.24 1949-0{} 2024010{} 2024-01-01T0{}:00 Jan_{},_2024"
        for reason, cell in [
            ("free text", lambda i: f"person {i % 30}"),
            ("constant", lambda i: [0.3, 0.1 + 0.2][i % 3 == 0]),
            ("constant", lambda i: [0, 5.5e-17, -1e-16][i % 3]),
            ("constant", lambda i: "same"),
            *[
                ("dates", lambda i, template=template: template.replace("_", " ").format(1 + i % 3))
                for template in [*dates.split(), "{}_March_2024", "0{}-Sep-99"]
            ],
        ]:
            with self.subTest(reason):
                data = prepare_table(create_table_with_column("c", cell))
                self.assertEqual(data.schema.input_names, ["x"], cell(0))
                self.assertIn(reason, data.notes[0])

    def test_columns_that_only_resemble_dates_or_constants_are_kept(self):
        for cell in [
            lambda i: ["10-19", "20-29", "30-39"][i % 3],
            lambda i: ["May", "June", "July"][i % 3],
            lambda i: ["0", "1", "3+"][i % 3],
            lambda i: ["3", "4", "5more"][i % 3],
            lambda i: 1e-19 * (1 + i % 3),
            lambda i: ["AA", "Aa", "aa"][i % 3],
        ]:
            with self.subTest(cell):
                self.assertEqual(
                    len(set(prepare_table(create_table_with_column("c", cell)).values[0])),
                    3,
                    cell(0),
                )

    def test_a_column_is_kept_regardless_of_its_correlation_with_the_target(self):
        for name, cell, target in [
            ("km", lambda i: i * 7 % 41 / 2, lambda i: 3 + 1.5 * (i * 7 % 41 / 2)),
            ("N", lambda i: i * 1.37, lambda i: i > 17),
            ("index", lambda i: i % 9, lambda i: i % 2),
            ("rare", lambda i: "" if i % 4 else i / 3, lambda i: i % 3),
        ]:
            with self.subTest(name):
                self.assertEqual(
                    prepare_table(
                        create_table_with_column(name, cell, target=target)
                    ).schema.input_names,
                    [name, "x"],
                )

    def test_an_unnamed_index_is_excluded(self):
        rows = [[i * 7 % 23, i % 5, i % 2] for i in range(30)]
        data = prepare_table(read_csv(self.write_file(format_csv([["", "x1", "y"], *rows]))))
        self.assertEqual(data.schema.input_names, ["x1"])

    def test_a_named_column_of_consecutive_integers_is_ambiguous(self):
        hours = create_table_with_column("hours", lambda i: i + 1)
        self.assertRaisesRegex(ValueError, "ignore='hours' or keep='hours'", prepare_table, hours)
        self.assertEqual(prepare_table(hours, keep="hours").schema.input_names, ["hours", "x"])

    def test_a_table_whose_only_input_is_a_date_is_rejected(self):
        table = Table(["month", "y"], [[f"1949-{i:02}", i * i] for i in range(1, 13)])
        self.assertRaisesRegex(ValueError, "dates, which are not read", prepare_table, table)

    def test_a_row_number_is_ambiguous_despite_a_duplicate_row(self):
        rows = [[i, i * 0.37 % 1, i > 15] for i in [*range(30), 29]]
        self.assertRaisesRegex(ValueError, "row number", prepare_table, Table("nxy", rows))

    def test_keep_is_not_advised_for_a_column_with_too_many_labels(self):
        data = prepare_table(create_table_with_column("c", lambda i: f"person {i}", row_count=101))
        self.assertEqual(data.notes, ["excluded as names or free text: 'c'"])

    def test_each_cell_is_parsed_once(self):
        rows = [[f"{i},5", f"{i * 7 % 11},25"] for i in range(20)]
        table = Table("xy", [*rows, ["200", "103"]])
        with mock.patch(
            "minineuron.data.selection.parse_column", wraps=numbers.parse_column
        ) as spy:
            self.assertEqual(len(prepare_table(table).targets), 20)
        self.assertEqual([call.args[0] for call in spy.call_args_list], table.columns)
