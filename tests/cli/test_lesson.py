"""`lesson`, the default command, which trains a small net and prints each epoch.

LESSON_REFERENCE holds its expected (output, loss) in each epoch. In JSON, "errors" are the losses,
and "stuck" is the reason that training stalled, or null. Biases are frozen without --learn-bias,
and --signed encodes binary values as -1 and 1. --explain prints the equations of each pass,
--every N prints one epoch in N, and --surface plots the loss over two weights.
"""

import os

from ..helpers import LESSON_REFERENCE, TestCase


class Lesson(TestCase):
    def test_the_json_outputs_and_errors_match_the_reference_values(self):
        record = self.run_json("lesson")
        self.assert_close(list(zip(record["outputs"], record["errors"])), LESSON_REFERENCE, 2e-15)
        self.assertEqual((record["biases"], record["stuck"]), ([[0, 0], [0]], None))

    def test_flags_reproduce_matt_mazurs_backpropagation_example(self):
        flags = "--layers 2,2,2 --weights .15,.25,.2,.3,.4,.5,.45,.55 --biases .35,.35,.6,.6"
        flags += " --input .05,.1 --target .01,.99 --rate .5 --epochs 2"
        self.assert_close(self.run_json(*flags.split())["errors"], [0.298371109, 0.291027774], 1e-9)
        self.assert_close(
            self.run_json(*flags.split(), "--learn-bias")["errors"][1], 0.280471447, 1e-9
        )

    def test_a_single_layer_size_is_rejected(self):
        self.assert_command_fails("an input size and 1 to", "--layers", 2)

    def test_flags_take_negative_numbers(self):
        flags = "--layers 2,1 --weights -0.7,0.3 --input -1,2 --target -4 --activation linear"
        self.assert_close(self.run_json(*flags.split())["outputs"][0], 1.3)

    def test_all_four_rows_of_xor_are_learned(self):
        record = self.run_json("--data", "xor", "--learn-bias", "--epochs", 4500)
        self.assert_close(record["outputs"][-1], [0, 1, 1, 0], 0.1)
        self.assertIsNone(record["stuck"])

    def test_a_long_lesson_reports_that_it_shows_only_some_epochs(self):
        text = self.run_successfully("--data", "xor", "--epochs", 1000)
        self.assertRegex(" ".join(text.split()), "One epoch in 100 is shown.*epoch 1000 =")

    def test_other_architectures_fit_each_terminal_width(self):
        for columns in 50, 80, 120:
            for flags in "--layers 3,4,3,2 --output softmax --explain", "--data or --layers 3,12,1":
                with self.subTest(flags, columns=columns):
                    text = self.run_successfully(*flags.split(), "--epochs", 2, columns=columns)
                    self.assert_fits_width(text, columns)

    def test_an_existing_svg_file_is_detected_before_any_file_is_written(self):
        self.write_file("mine", "epoch-10.svg")
        self.assert_command_fails("--force", "--svg", self.directory)
        self.assertEqual(os.listdir(self.directory), ["epoch-10.svg"])

    def test_explain_writes_the_backward_pass_of_each_epoch(self):
        self.run_successfully("--explain", "--epochs", 2, "--svg", self.directory)
        names = [f"epoch-{n}{suffix}.svg" for n in (1, 2) for suffix in ("-backward", "")]
        self.assertEqual(sorted(os.listdir(self.directory)), names)
        for name, (output, _) in zip(names[::2], LESSON_REFERENCE):
            with self.subTest(name):
                gradient = (output - 1) * output * (1 - output)  # dE/dz at the output
                self.assertIn(f"[{gradient:.4f}]", (self.directory / name).read_text("utf-8"))

    def test_an_overflow_in_a_rendered_epoch_suggests_a_lower_learning_rate(self):
        flags = "--activation linear --rate 1e9 --epochs 40"
        self.assert_command_fails(r"diverged in epoch \d+.*lower than", *flags.split())

    def test_input_errors_name_the_flag_in_both_languages(self):
        cases = {
            "--epochs 0": ("--epochs must be", "--epochs debe"),
            "--every 0": ("--every must be", "--every debe"),
            "--batch-size 0": ("--batch must be", "--batch debe"),
            "--rate -1": ("--rate must be", "--rate debe"),
            "--surface w5": ("--surface takes", "--surface necesita"),
            "--biases 1": ("has 3 biases, not 1", "tiene 3 sesgos, no 1"),
        }
        for flags, patterns in cases.items():
            for language, pattern in zip(("en", "es"), patterns):
                with self.subTest(flags, language=language):
                    self.assert_command_fails(pattern, *flags.split(), "--lang", language)


class DataFile(TestCase):
    def test_an_identifier_or_a_total_is_not_trained_on(self):
        for text, pattern in {
            ",a,b,y\n0,0,0,0\n1,0,1,1\n2,1,0,1\n3,1,1,0\n": "column 1 .*an identifier",
            "a,id,y\n0,7,0\n1,8,1\n": "column 2 .*an identifier",
            "a,y\n2,4\n3,6\n2.5,5\n3,7\n10.5,22\n": "line 6: .*a summary",
            "item,x,y\na,4,1\nb,2,2\nTotal,6,3\n": "line 4: 'Total' could summarize",
        }.items():
            with self.subTest(text):
                self.assert_command_fails(pattern, "lesson", "--data", self.write_file(text))


class TextbookExamples(TestCase):
    # ADALINE is Widrow and Hoff's single linear neuron, trained on the squared error.
    ADALINE = "--signed --layers 2,1 --activation linear --weights .1,.1 --biases .1 --learn-bias"

    def test_adaline_weights_match_the_textbook_from_a_dataset_or_a_file(self):
        for data in "or", self.write_file("a,b,t\n1,1,1\n1,0,1\n0,1,1\n0,0,0\n"):
            with self.subTest(data):
                flags = f"{self.ADALINE} --rate 0.1 --epochs 1".split()
                record = self.run_json(*flags, "--data", data)
                actual = [record["weights"], record["biases"]]
                self.assert_close(actual, [0.26213, 0.27873, 0.24387])
