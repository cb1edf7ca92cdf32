"""The files that --save and --svg write.

`lesson`, the default command, trains a small net and prints each epoch. `descend` minimizes a
formula, and --signed encodes binary values as -1 and 1.
"""

import os
import subprocess
from unittest import mock
from xml.etree import ElementTree

from minineuron import Perceptron, export, load

from ..cases import TerminalCase
from ..helpers import BINARY_ROWS, FLOWERS_PATH, TestCase, execute_module, run_command
from ..output_parsers import SVG

COMMANDS = "train xor", "perceptron and", "lesson --data xor --epochs 1"
EXAM_CSV = "hours,absences,result\n1,9,fail\n2,7,fail\n3,8,fail\n8,1,pass\n9,2,pass\n7,0,pass\n"


class Saving(TestCase):
    def test_the_data_file_is_not_replaced_even_with_force(self):
        path = self.write_file("x,y\n1,a\n2,b\n")
        self.assert_command_fails("is an input file", "train", path, "--save", path, "--force")

    def test_a_saved_net_is_not_replaced_by_its_own_output(self):
        path = self.directory / "net.json"
        self.run_successfully("--epochs", 1, "--save", path)
        for arguments in ["predict", path, "0,1"], ["export", path]:
            with self.subTest(arguments[0]):
                self.assert_command_fails("is an input file", *arguments, "--out", path, "--force")

    def setUp(self):
        super().setUp()
        self.path = self.directory / "net.json"

    def test_the_lesson_command_saves_its_trained_net_with_a_formula_activation(self):
        flags = "--activation", "z/(1+abs(z))", "--rate", 0.1
        self.run_successfully(*flags, "--epochs", 1, "--save", self.path)
        net = load(self.path)
        self.assertEqual(execute_module(export(net))["outputs"]([0, 1]), net.predict([[0, 1]])[0])
        self.assert_close(net.predict([[0, 1]]), self.run_json(*flags)["outputs"][1])

    def test_a_saved_signed_perceptron_predicts_signed_labels(self):
        self.run_successfully("perceptron", "and", "--signed", "--save", self.path)
        self.assertIsInstance(load(self.path), Perceptron)
        self.assertEqual(load(self.path).predict(BINARY_ROWS), [-1, -1, -1, 1])

    def test_an_invalid_path_is_rejected_before_training(self):
        data = self.write_file(FLOWERS_PATH.read_text())
        paths = self.directory, self.directory / "no" / "net.json", self.directory / ("n" * 300), ""
        with mock.patch("minineuron.tabular.run.Run.fit", side_effect=AssertionError):
            for path in paths:
                with self.subTest(path):
                    self.assert_command_fails("cannot save", "train", "xor", "--save", path)
            self.assert_command_fails("--force", "train", data, "--save", data)

    def test_only_force_replaces_a_saved_net(self):
        self.run_successfully("train", "or", "--save", self.path)
        for command in COMMANDS:
            with self.subTest(command):
                before, arguments = self.path.read_text(), [*command.split(), "--save", self.path]
                self.assert_command_fails("already exists. Add --force", *arguments)
                self.assertEqual(self.path.read_text(), before)
                self.run_successfully(*arguments, "--force")
                self.assertNotEqual(self.path.read_text(), before)

    def test_an_interrupted_run_is_saved_with_exit_status_130(self):
        with mock.patch("minineuron.tabular.run.Run._train", side_effect=KeyboardInterrupt):
            self.assertEqual(run_command("train", "xor", "--save", self.path).status, 130)
        self.assertEqual(load(self.path).net.sizes, [2, 6, 1])


class ColumnNames(TestCase):
    def train_and_predict(self, command, training_text, new_text):
        """Return the rows that `predict` prints, without their header."""
        path = self.directory / "net.json"
        self.run_successfully(
            *command.split(), self.write_file(training_text), "--save", path, "--force"
        )
        output = self.run_successfully("predict", path, self.write_file(new_text, "new.csv"))
        return [line.split(",") for line in output.splitlines()[1:]]

    def test_train_and_perceptron_match_columns_by_name(self):
        for command in "train", "perceptron", "perceptron --signed --feature hours*absences":
            with self.subTest(command):
                rows = self.train_and_predict(command, EXAM_CSV, "absences,hours\n9,1\n0,7\n")
                self.assertEqual(rows, [["9", "1", "fail"], ["0", "7", "pass"]])

    def test_the_lesson_command_matches_columns_by_name(self):
        command = "lesson --epochs 500 --learn-bias --data"
        rows = self.train_and_predict(command, EXAM_CSV, "absences,hours\n9,1\n0,7\n")
        self.assertEqual([round(float(row[-1])) for row in rows], [0, 1])

    def test_a_signed_lesson_encodes_new_rows_as_it_did_in_training(self):
        # With a learning rate of 0, p = bit + 10 * no + 100 * yes, and q = -p.
        command = "--signed --layers 3,2 --activation linear --rate 0 --epochs 1"
        command += " --weights 1,-1,10,-10,100,-100 --data"
        table = "bit,word,p,q\n0,no,0,1\n1,yes,1,0\n"
        rows = self.train_and_predict(command, table, "word,bit\nyes,0\n")
        self.assertEqual(rows, [["yes", "0", "89.0", "-89.0"]])


class ClosedPipe(TerminalCase):
    def test_the_net_is_saved_after_the_reader_exits(self):
        for index, command in enumerate([*COMMANDS, "--data xor --epochs 5000"]):
            with self.subTest(command):
                path = self.directory / f"{index}.json"
                streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
                child = self.start_process(f"{command} --save {path}", **streams)
                child.stdout.close()
                self.assertEqual(child.wait(), 0)
                self.assertEqual(len(load(path).predict(BINARY_ROWS)), 4)


class Figures(TestCase):
    def test_each_command_writes_a_file_for_each_figure(self):
        # "fit" and "decisions" plot predictions, "neurons" hidden outputs, and "error" the loss.
        for command, names in {
            "derive x^2": "derivative",
            "derive x^2 x=1 --graph": "derivative graph",
            "derive x*y x=1 y=2 --graph": "graph",
            "descend x^2 x=1": "curve path",
            "perceptron and": "after before end net",  # around one update, and after training
            "train moons --epochs 3": "fit loss net neurons",
            "train digits --epochs 1": "loss net weights",
            "lesson --data xor --epochs 60 --every 60 --surface w5,w6": (
                "decisions epoch-01 epoch-60 error surface"
            ),
        }.items():
            with self.subTest(command):
                directory = self.directory / names
                arguments = *command.split(), "--svg", directory
                self.run_successfully(*arguments)
                expected = [f"{name}.svg" for name in names.split()]
                self.assertEqual(sorted(os.listdir(directory)), expected)
                tags = {ElementTree.parse(path).getroot().tag for path in directory.iterdir()}
                self.assertEqual(tags, {f"{SVG}svg"})
                self.assert_command_fails("--force", *arguments)
                self.run_successfully(*arguments, "--force", "--json")
