"""The text report of a training run, and the frames that animate it.

The verdict is the diagnosis that ends the report. `run.test.value` is the test accuracy, and
FLOWERS_PATH is the path of a sample CSV file with 30 test rows.
"""

import re
from collections import Counter
from unittest import mock

from minineuron import Table, dataset, read_csv, report, train
from minineuron.render.screen import Screen
from minineuron.reports.training import render_frame

from ..helpers import FLOWERS_PATH, TestCase
from ..sample_tables import create_noise_table


class Report(TestCase):
    def test_a_large_deviation_of_the_folds_has_an_exponent(self):
        run = train(dataset("sine"), folds=2, epochs=1)
        run.folds = run.folds._replace(standard_deviation=2.5e165)
        self.assertIn("standard deviation 2.5e+165.", " ".join(report(run).split()))

    def test_the_accuracy_and_the_confusion_matrix_match_the_predictions(self):
        table = read_csv(FLOWERS_PATH)
        run = train(table, epochs=1)
        predictions = run.model.predict(table)
        pairs = Counter((table.columns[-1][i], predictions[i]) for i in run.data.test.indices)
        self.assert_close(run.test.value, sum(n for (a, b), n in pairs.items() if a == b) / 30)
        labels = ["aster", "daisy", "poppy"]
        for label in labels:
            with self.subTest(label):
                self.assertRegex(
                    report(run),
                    f"\n {label} +"
                    + " +".join(re.escape(str(pairs[label, b] or ".")) for b in labels),
                )

    def test_frames_and_reports_fit_the_screen_size(self):
        for table in (
            *map(dataset, ["xor", "spiral", "sine", "parity"]),
            create_noise_table(30, 100),
        ):
            with self.subTest(table):
                run = train(table, epochs=2)
                for width in 79, 119:
                    self.assert_fits_width(render_frame(run, Screen(width, 23)), width)
                    self.assertLessEqual(render_frame(run, Screen(width, 23)).count("\n"), 22)
                for width in 40, 80:
                    self.assert_fits_width(report(run, width), width)

    def test_the_report_fits_80_lines_and_ends_with_the_verdict(self):
        for table in *map(dataset, ["xor", "spiral", "sine", "parity"]), read_csv(FLOWERS_PATH):
            with self.subTest(table):
                text = report(train(table, epochs=3))
                self.assertLessEqual(text.count("\n"), 79)
                self.assertRegex(text, r"(?s)baseline.*\n verdict [^\n]*(\n {11}[^\n]*)*\Z")

    def test_the_full_report_adds_the_layers_and_the_hidden_neurons(self):
        self.assertEqual(
            [
                "mean gradient" in self.run_successfully("train", "xor", *x)
                for x in ([], ["--full"])
            ],
            [False, True],
        )
        self.assertIn(
            "hidden neurons", self.run_successfully("train", "moons", "--epochs", 1, "--full")
        )

    def test_the_figure_marks_exactly_the_test_rows(self):
        rows = [[None if i == 3 else i / 7, i * i / 9] for i in range(40)]
        run = train(Table("xy", rows), epochs=1)
        with mock.patch("minineuron.reports.training.fitted_curve", return_value="") as plot:
            report(run)
        marked = [plot.call_args.args[1][i] for i in plot.call_args.kwargs["test_indices"]]
        self.assertEqual(marked, [rows[i][:1] for i in run.data.test.indices if i != 3])
