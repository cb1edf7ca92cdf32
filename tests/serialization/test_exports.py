"""Exporting a model as a standalone Python module.

VERSION_1_PATH is a saved model that predicts a price from the columns año and town. FLOWERS_PATH is
a sample CSV file. With no command name, the CLI trains a small net, and --signed encodes binary
values as -1 and 1.
"""

from collections import namedtuple
from random import Random

from minineuron import Table, export, load, read_csv, save, train

from ..helpers import (
    FLOWERS_PATH,
    ROOT,
    VERSION_1_PATH,
    TestCase,
    create_random_net_and_options,
    execute_module,
    run_python,
)
from ..sample_tables import create_code_like_model


class Exporting(TestCase):
    def test_train_save_predict_and_export_agree(self):
        path, table = self.directory / "net.json", read_csv(FLOWERS_PATH)
        self.run_successfully(
            "train", FLOWERS_PATH, "--feature", "sigmoid(petal_length/height)", "--save", path
        )
        rows = [row[1:-1] for row in zip(*table.columns)]
        printed = [
            line.split(",")[-1]
            for line in self.run_successfully("predict", path, FLOWERS_PATH).split("\n")[1:-1]
        ]
        exported = execute_module(self.run_successfully("export", path, "--to", "python"))
        self.assertEqual(printed, load(path).predict(rows))
        self.assertEqual(printed, list(map(exported["predict"], rows)))
        self.assertEqual(load(path).outputs(rows), list(map(exported["outputs"], rows)))
        self.assertGreater(sum(a == b for a, b in zip(printed, table.columns[-1])), 140)

    def test_a_named_tuple_in_another_order_is_matched_by_name(self):
        model = train(Table("aby", [[i / 7, i % 3, i / 3] for i in range(9)]), epochs=1).model
        outputs = execute_module(export(model))["outputs"]
        self.assertEqual([outputs(namedtuple("Row", "b a")(2, 1))], model.outputs([[1, 2]]))
        self.assertRaisesRegex(KeyError, "a", outputs, namedtuple("Row", "b c")(2, 1))

    def test_text_that_the_model_reads_differently_from_float_is_rejected(self):
        for template, text in ("{}.500,5", "120.000"), ("{}%", "0.95"):
            with self.subTest(template):
                table = Table("xy", [[template.format(10 + i * 7 % 90), i % 2] for i in range(20)])
                model = train(table, epochs=1).model
                outputs = execute_module(export(model))["outputs"]
                self.assertRaisesRegex(ValueError, "not the text", outputs, [text])
                self.assertEqual([outputs([95])], model.outputs([[95]]))

    def test_missing_values_and_units_are_read_alike_by_the_model_and_its_export(self):
        rows = [[f"${i * 37 % 50}", ["a", "B", "?"][i % 3], i % 7 / 3] for i in range(30)]
        new_rows = [["12", "b"], ["n/a", ""], [None, None], [12, "NA"]]
        for scale in True, False:
            with self.subTest(scale):
                run = train(Table("xky", rows), scale=scale, features=["x^2"], epochs=2, rate=1e-4)
                save(run.model, self.directory / "net.json")
                model = load(self.directory / "net.json")
                self.assertEqual(model, run.model)
                predict = execute_module(export(model))["predict"]
                with self.assertWarns(UserWarning):
                    self.assertEqual(list(map(predict, new_rows)), model.predict(new_rows))

    def test_the_export_rejects_text_that_the_model_could_read_differently(self):
        predict = execute_module(export(train(Table("xy", [[1, 2], [3, 5]])).model))["predict"]
        for text in " -   ", "#3", "1_0":
            with self.subTest(text):
                self.assertRaisesRegex(ValueError, "float literal", predict, [text])

    def test_the_export_of_a_signed_net_with_two_targets_matches_the_model(self):
        path, table = self.directory / "net.json", self.write_file("w,x,p,q\nno,0,0,1\nyes,1,1,0\n")
        self.run_successfully("--data", table, "--signed", "--layers", "3,2", "--save", path)
        model, rows = load(path), [["no", 1], ["yes", 0]]
        self.assertEqual(
            list(map(execute_module(export(model))["predict"], rows)), model.predict(rows)
        )
        self.assertIn("(q - 0) / 1", self.run_successfully("show", path))  # (q - mean) / scale

    def test_a_perceptron_is_not_exported_as_code(self):
        self.assertRaisesRegex(
            TypeError, "not a Perceptron", export, load(ROOT / "tests/version3.json")
        )

    def test_an_export_rejects_formatted_and_infinite_numbers(self):
        predict = execute_module(export(load(VERSION_1_PATH)))["predict"]
        for cell in "($300.00)", "\u22122", "1,5", "inf":
            with self.subTest(cell):
                self.assertRaisesRegex(ValueError, "such as -1500.5", predict, [cell, "York"])

    def test_the_module_runs_without_minineuron(self):
        script = self.write_file(
            export(load(VERSION_1_PATH)) + "print(predict([2020, 'York']))", "m.py"
        )
        self.assertEqual(run_python("-I", script, cwd=self.directory).out, "122.5\n")

    def test_the_export_of_a_random_net_has_identical_outputs(self):
        rng = Random(14)
        for index in range(30):
            with self.subTest(index):
                net, options = create_random_net_and_options(rng)
                self.assertEqual(
                    list(map(execute_module(export(net))["outputs"], options["rows"])),
                    net.predict(options["rows"]),
                )

    def test_names_and_labels_are_escaped(self):
        model, rows = create_code_like_model()
        source = export(model)
        self.assertTrue(source.isascii())
        self.assertEqual(list(map(execute_module(source)["predict"], rows)), model.predict(rows))
        save(model, path := self.directory / "net.json")
        self.assertNotIn("\x1b", self.run_successfully("show", path) + path.read_text("utf-8"))
