"""The `predict` command, which applies a saved net to new rows.

VERSION_1_PATH is a saved model that predicts a price from the columns año and town. A schema is the
saved description of a net's input columns and their encoding.
"""

import csv
import io
import os
import subprocess
import sys
import tracemalloc

from minineuron import Net, Table, load, save, train

from ..helpers import ROOT, VERSION_1_PATH, TestCase, run_command
from ..optional_libraries import needs_pandas


class Predict(TestCase):
    def get_predictions(self, *arguments):
        return [
            row[-1] for row in csv.reader(io.StringIO(self.run_successfully("predict", *arguments)))
        ][1:]

    def train_on_decimal_commas(self):
        """Return the paths of the saved net and of its training table."""
        data = "town;area;y\n" + "".join(
            f"{'AB'[i % 2]};{9 * i % 7 + 1}.{i:03},5;{i % 3},5\n" for i in range(12)
        )
        self.run_successfully(
            "train", path := self.write_file(data), "--save", net := self.directory / "net.json"
        )
        return net, path

    def test_out_writes_the_predictions_to_a_file(self):
        self.run_successfully(
            "predict", VERSION_1_PATH, "2020,York", "--out", out := self.directory / "out"
        )
        self.assertEqual(out.read_text("utf-8"), "año,town,prediction\n2020,York,122.5\n")

    def test_a_row_is_read_from_a_file_or_arguments_in_any_column_order(self):
        path = self.write_file("note;TOWN;Año\n;York;2020\n")
        for data in (
            [path],
            ["2020,York"],
            ["2020", "york"],
            ["town=York,año=2020"],
            ["2020,0;York"],
        ):
            with self.subTest(data):
                self.assertEqual(self.get_predictions(VERSION_1_PATH, *data), ["122.5"])

    def test_a_headerless_file_may_have_the_target_column_first(self):
        data, net = self.write_file("0,0,0\n1,0,1\n0,1,0\n1,1,1\n"), self.directory / "net.json"
        self.run_successfully("train", data, "--target", 1, "--save", net)
        self.assertEqual(self.get_predictions(net, data), ["0", "1", "0", "1"])

    def test_an_extra_first_column_does_not_shift_an_input_into_the_target(self):
        for targets in ["no", "yes", "yes", "no"], [0.5, 1.5, 2.5, 4.5], [5, 7, 7, 5]:
            rows, net = zip([1, 2, 3, 4], [7, 5, 9, 6], targets), self.directory / "net.json"
            save(train(Table("aby", rows), epochs=1).model, net)
            expected = self.get_predictions(net, self.write_file("1,7\n2,5\n"))
            with self.subTest(targets):
                path = self.write_file("101,1,7\n102,2,5\n")
                self.assert_command_fails("3 cells but the net has 2 inputs", "predict", net, path)
                path = self.write_file("1,7,?\n2,5,?\n")
                self.assertEqual(self.get_predictions(net, path), expected)

    def test_a_headerless_file_may_include_an_ignored_column(self):
        # `train` excludes the column id. Without `keep`, it rejects column a as target leakage.
        rows = [[100 + i, i % 2, i // 2 % 2, i % 2] for i in range(12)]
        save(
            train(Table(["id", "a", "b", "y"], rows), keep="a").model,
            net := self.directory / "net.json",
        )
        self.assertEqual(
            self.get_predictions(net, self.write_file("7,1,0,?\n8,0,1,?\n")), ["1", "0"]
        )
        self.assert_command_fails(
            "3 cells but the net has 2 inputs", "predict", net, self.write_file("7,1,0\n8,0,1\n")
        )

    def test_input_numbers_keep_their_format_in_the_output(self):
        net, path = self.train_on_decimal_commas()
        self.assertRegex(self.run_successfully("predict", net, path), r'\nB,"3.001,5","1,5",')

    def test_an_unused_column_is_copied_to_the_output_unchanged(self):
        net, _ = self.train_on_decimal_commas()
        notes = self.write_file('town,area,note\nA,5,"1,2"\nB,6,"-3,4"\nB,7,"a\nb"\n', "notes.csv")
        printed = csv.reader(io.StringIO(self.run_successfully("predict", net, notes)))
        self.assertEqual([row[2] for row in printed], ["note", "1,2", "-3,4", "a\nb"])

    def test_a_row_with_a_missing_value_is_not_dropped_or_parsed_as_a_header(self):
        net, _ = self.train_on_decimal_commas()
        self.assertEqual(len(self.get_predictions(net, self.write_file("A,\nB,2000\nA,3000\n"))), 3)
        self.assertEqual(self.get_predictions(net, "A,"), self.get_predictions(net, "A,?"))

    def test_output_is_utf_8_regardless_of_the_code_page(self):
        save(
            train(Table("xy", [[0, "Łódź"], [1, "León"]])).model, net := self.directory / "net.json"
        )
        arguments = "-m", "minineuron", "predict", net, 0
        env = {**os.environ, "PYTHONIOENCODING": "cp1252"}
        printed = subprocess.check_output([sys.executable, *map(str, arguments)], env=env, cwd=ROOT)
        self.assertIn("0,Łódź", printed.decode("utf-8"))

    def test_a_missing_column_is_named(self):
        self.assert_command_fails(
            "no column 'town'", "predict", VERSION_1_PATH, self.write_file("año\n2020\n")
        )

    def test_an_unseen_label_is_rejected_with_the_labels_that_were_seen(self):
        self.assert_command_fails(
            "'Bath' was not seen.*León, York", "predict", VERSION_1_PATH, "2020,Bath"
        )

    def test_a_perceptron_has_no_probabilities(self):
        path = self.directory / "and.json"
        self.run_successfully("perceptron", "and", "--save", path)
        self.assert_command_fails("not probabilities", "predict", path, "1,1", "--probabilities")

    def test_a_typed_row_with_an_extra_cell_is_rejected(self):
        for row in "2020,York,120", "2020,5,York", "1,2,3,4":
            with self.subTest(row):
                pattern = rf"2 cells \(año, town\), but got {row.count(',') + 1}"
                self.assert_command_fails(pattern, "predict", VERSION_1_PATH, row)

    def test_typed_rows_are_not_taken_for_numbers_with_a_decimal_comma(self):
        for weights, arguments, expected in ([1, 10], ["0,5", "1,5"], 15.5), ([2], ["1,5"], 3.0):
            with self.subTest(arguments):
                path = self.directory / "net.json"
                save(Net.from_weights([[weights]], output="linear"), path)
                self.assert_command_fails("one number or two cells", "predict", path, *arguments)
                predictions = self.get_predictions(path, *arguments, "--decimal", "comma")
                self.assertEqual(predictions, [str(expected)])

    def test_a_missing_file_is_named(self):
        self.assert_command_fails("nowhere.csv", "predict", VERSION_1_PATH, "nowhere.csv")

    def test_a_net_without_a_schema_accepts_negative_numbers_and_columns_by_name(self):
        save(Net.from_weights([[[1, 10]]], output="linear"), path := self.directory / "net.json")
        self.assertEqual(self.get_predictions(path, "-1,-2"), ["-21.0"])
        self.assertEqual(self.get_predictions(path, self.write_file("x2,x1\n1,2\n")), ["12.0"])

    def test_a_net_without_a_schema_rejects_an_extra_column(self):
        save(Net.from_weights([[[1, 10]]], output="linear"), path := self.directory / "net.json")
        for text in "id,a,b\n7,0,1\n", "7,0,1\n":
            with self.subTest(text):
                self.assert_command_fails(
                    "3 cells but the net has 2 inputs", "predict", path, self.write_file(text)
                )

    def test_a_net_without_a_schema_reports_that_it_ignores_a_header(self):
        save(Net.from_weights([[[1, 10]]], output="linear"), path := self.directory / "net.json")
        result = run_command("predict", path, self.write_file("b,a\n1,2\n"))
        self.assertIn("their order must match", result.err)

    def test_missing_values_are_reported_on_standard_error(self):
        result = run_command(
            "predict", VERSION_1_PATH, self.write_file("año,town\n?,York\nNA,\n1,York\n")
        )
        self.assertEqual((result.status, result.out.count("\n")), (0, 4))
        self.assertRegex(result.err, r"training mean: año \(2\)\n.*as zeros: town \(1\)\n$")

    def test_memory_does_not_grow_with_the_outputs(self):
        save(Net([1, 40], output="linear"), net := self.directory / "net.json")
        peaks = []
        for row_count in 5_000, 15_000:
            path = self.write_file("x1\n" + "1\n" * row_count)
            tracemalloc.start()
            self.addCleanup(tracemalloc.stop)
            self.run_successfully("predict", net, path, "--out", self.directory / str(row_count))
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        # Allow 200 bytes for each extra row. Storing its 40 outputs would take 1,280 bytes.
        self.assertLess(peaks[1] - peaks[0], 10_000 * 200)


class DecimalSeparators(TestCase):
    def setUp(self):
        super().setUp()
        self.net = self.write_file(
            """{"format": "minineuron", "version": 2, "layout": ["dose", "effect"],
            "inputs": [{"name": "dose", "decimal": ","}], "target": {"name": "effect"},
            "layers": [{"activation": "linear", "weights": [[1]], "biases": [0]}]}""",
            "identity.json",
        )

    def test_an_arguments_decimal_separator_is_set_by_the_flag_or_inferred(self):
        for arguments, expected in {
            "2.125 --decimal point": "2.125",
            "2.125 --decimal comma": "2125.0",
            "2.5": "2.5",
            "2,125": "2.125",
            "dose=1,5": "1.5",
        }.items():
            with self.subTest(arguments):
                output = self.run_successfully("predict", self.net, *arguments.split())
                self.assertEqual(output.split(",")[-1], f"{expected}\n")

    def test_a_period_is_ambiguous_after_training_on_decimal_commas(self):
        for data in "2.125", self.write_file("dose\n2.125\n"):
            with self.subTest(data):
                self.assert_command_fails("--decimal point or", "predict", self.net, data)

    def test_a_point_is_decimal_only_if_training_had_one(self):
        new_rows = self.write_file("x,note\n1.500,a\n850,b\n", "new.csv")
        for scale in 0.25, 1:
            save(train(Table("xy", [[i * scale, i] for i in range(9)]), epochs=1).model, self.net)
            if scale == 1:
                for data in new_rows, "1,500":
                    self.assert_command_fails("--decimal point or", "predict", self.net, data)
            else:
                output = self.run_successfully("predict", self.net, new_rows)
                self.assertIn(f"1.500,a,{load(self.net).predict([[1.5]])[0]}\n", output)

    def test_one_column_is_not_split_at_its_decimal_commas(self):
        output = self.run_successfully("predict", self.net, self.write_file("dose\n1,5\n2,75\n"))
        self.assertEqual(output, 'dose,prediction\n"1,5",1.5\n"2,75",2.75\n')

    def test_one_column_without_a_header_is_ambiguous(self):
        self.assert_command_fails(
            "add a header", "predict", self.net, self.write_file("1,5\n2,75\n")
        )


class NetTrainedOnDataFrame(TestCase):
    @needs_pandas
    def test_column_names_are_saved_and_matched(self):
        import pandas as pd

        net, path = Net.from_weights([[[1, 10]]], output="linear"), self.directory / "net.json"
        frame = pd.DataFrame({"a": [1], "b": [2]})
        net.fit(frame, [21])
        save(net, path)
        self.assertEqual(load(path).predict(frame[["b", "a"]]), [[21]])
        output = self.run_successfully("predict", path, self.write_file("b,a\n2,1\n"))
        self.assertEqual(output, "b,a,prediction\n2,1,21.0\n")
