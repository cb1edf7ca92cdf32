"""The `playground` command, a terminal UI for editing and training a net.

Keys: n trains one epoch, Space runs or pauses, = starts typing a weight, Tab selects the next
weight, Right adds 1 to it, U removes a neuron, d and D select the next and previous dataset, and q
quits. `script` lists (output to wait for, keys to type or a new terminal size).
"""

import json

from minineuron import load

from ..cases import TerminalCase
from ..helpers import BINARY_ROWS, XOR, TestCase, run_command

RESTORE_TERMINAL = "\x1b[?7h\x1b[?25h\x1b[?1049l"  # line wrapping, cursor, normal screen
XOR_KEYS = "=6\t6\t-3\t6\t6\t-9\t8\t-8\t-4\n"  # enters nine parameters that solve XOR


class Pipe(TestCase):
    def test_a_frame_is_printed_after_each_input_line_until_q(self):
        text = self.run_successfully("playground", stdin="nn\n \nnq\nn\n")
        headings = [line.split()[:3] for line in text.split("\n") if "correct" in line]
        self.assertEqual(headings, [["paused", "epoch", n] for n in ("0", "2", "502", "503")])
        self.assert_fits_width(text)

    def test_a_newline_does_not_clear_the_error_message(self):
        self.assertIn("1 to 16 neurons", self.run_successfully("playground", stdin="UU\n"))

    def test_save_writes_the_edited_net_and_replaces_no_file(self):
        path = self.directory / "net.json"
        self.run_successfully("playground", "--save", path, stdin=XOR_KEYS)
        self.assertEqual(load(path).predict(BINARY_ROWS), XOR)
        self.assert_command_fails("--force", "playground", "--save", path)

    def test_stdout_contains_only_the_json(self):
        result = run_command("playground", "--json", "--watch", stdin=XOR_KEYS)
        record = json.loads(result.out)
        self.assertEqual((record["epochs"], record["biases"]), (500, [[-3, -9], [-4]]))
        self.assertIn("4 of 4 correct", result.err)

    def test_the_dataset_key_returns_to_the_users_table(self):
        table = self.write_file("dose,effect\n" + "".join(f"{i / 3},{i * i}\n" for i in range(30)))
        frames = self.run_successfully("playground", table, stdin="d\nD\n").split("q quit")
        self.assertEqual(["(dose)" in frame for frame in frames[:3]], [True, False, True])

    def test_invalid_options_are_rejected(self):
        cases = {
            "--hidden 17": "--hidden takes up to 6 layers",
            "--hidden 2,0": "--hidden takes",
            "--activation softmax": "activation",
            "--optimizer newton": "optimizer",
            "--rate -1": "rate",
            "nothing": "neither a file",
        }
        for flags, expected in cases.items():
            with self.subTest(flags):
                self.assert_command_fails(expected, "playground", *flags.split())


class Terminal(TerminalCase):
    def test_training_restores_an_entered_xor_solution_after_a_perturbation(self):
        perturbation = "\x1b[Z" + "\x1b[C" * 10  # Shift-Tab, then Right ten times
        script = [
            ("2 of 4", XOR_KEYS),
            ("4 of 4", perturbation),
            ("w6 = 2.0000", " "),
            ("4 of 4", "q"),
        ]
        status, text = self.run_in_terminal("playground", script=script)
        self.assertEqual((status, text.endswith(RESTORE_TERMINAL)), (0, True))
        self.assertIn("3 of 4", text)

    def test_resizing_redraws_without_a_key(self):
        script = [("q quit", (40, 140)), ("+" + "-" * 55, "q")]
        status, _ = self.run_in_terminal("playground", script=script, env={"COLUMNS": ""})
        self.assertEqual(status, 0)

    def test_ctrl_c_restores_the_terminal_and_saves(self):
        path = self.directory / "net.json"
        status, text = self.run_in_terminal(f"playground --watch --save {path}", b"4 of 4")
        self.assertEqual((status, RESTORE_TERMINAL in text, path.exists()), (130, True, True))

    def test_an_exception_restores_the_terminal(self):
        code = (
            "from minineuron import training; from minineuron.cli.main import main; "
            "training.step = lambda *_: undefined_name; main()"
        )
        options = {"script": [("q quit", "n")], "python_arguments": ["-c", code]}
        status, text = self.run_in_terminal("playground", **options)
        self.assertEqual(status, 1)
        self.assertIn("NameError", text.partition(RESTORE_TERMINAL)[2])
