"""The verdict of `train`: its status matches the metrics, and its advice improves the score.

`run.test.value` is the test accuracy or R squared, and the baseline predicts the majority class or
the mean. The status "unproven" means that the test score is not significantly above the baseline,
and "stuck" that training stalled near the baseline. --spread is the initialization scale.
`create_noise_table` has random inputs and targets. `format_for_json` writes parameters as flags.
"""

from random import Random
from unittest import mock

from minineuron import Table, dataset, report, train
from minineuron.i18n.messages import gettext, use_locale
from minineuron.reports.flags import format_for_json

from ..cases import SEEDS, AdviceCase, parse_advised_value
from ..helpers import TestCase
from ..sample_tables import create_noise_table


def create_diabetes_like_table(seed):
    """Mimic the Pima diabetes dataset: accuracy is about 65% at baseline and 77% at best."""
    rng, rows = Random(seed), []
    for _ in range(768):
        y = int(rng.random() < 0.35)
        rows.append([*(rng.gauss(y * shift, 1) for shift in (1, 0.6, 0.5, 0.3, 0, 0, 0, 0)), y])
    return Table("abcdefghy", rows)


def create_challenger_table():
    """Return the temperature, pressure and damaged O-ring count of 23 space shuttle launches."""
    damaged = map(int, "01000000111002000000001")
    temperatures = "66 70 69 68 67 72 73 70 57 63 70 78 67 53 67 75 70 81 76 79 75 76 58"
    pressures = [50] * 6 + [100] * 2 + [200] * 15
    rows = [list(row) for row in zip(map(int, temperatures.split()), pressures, damaged)]
    return Table(["temperature", "pressure", "damaged"], rows)


class Verdicts(TestCase):
    def test_each_run_has_the_expected_status(self):
        for expected, table, options in [
            ("stuck", dataset("xor"), {"hidden": 0}),
            ("stuck", dataset("circle"), {"hidden": 0}),
            ("still improving", dataset("spiral"), {"epochs": 10}),
            ("still improving", dataset("spiral"), {"epochs": 60}),
            ("overfitting", create_noise_table(), {"l2": 0, "epochs": 200}),
            ("overfitting", dataset("moons", 60, 0.4), {"l2": 0, "epochs": 1000}),
            ("diverged", dataset("sine"), {"optimizer": "sgd", "rate": 1000}),
            ("diverged", dataset("sine"), {"rate": 1000}),
            ("diverged", dataset("sine"), {"rate": 5}),
            ("partly learned", dataset("sine"), {"hidden": 0}),
            ("learned", dataset("xor"), {"task": "regression"}),
        ]:
            with self.subTest(expected):
                run = train(table, **options)
                self.assertEqual(run.status, expected, options)
                self.assert_fits_width(report(run))

    def test_the_status_of_a_short_run_uses_the_loss_after_its_last_update(self):
        for expected, options in [
            ("stuck", {"rate": 0}),
            ("diverged", {"activation": "linear", "rate": 50}),
            ("still improving", {"rate": 0.01}),
        ]:
            with self.subTest(expected):
                self.assertEqual(train(dataset("xor"), epochs=1, **options).status, expected)

    def test_a_negative_r2_never_has_the_status_learned(self):
        # An outlier among the training rows makes the baseline's R2 on the test rows very low.
        rows = [[i / 7, 1000 + 13 * i % 29] for i in range(60)]
        run = train(Table("xy", [[500, 10**6], *rows[:40]]), test=Table("xy", rows[40:]))
        self.assertLess(run.test.baseline, run.test.value)
        self.assertLess(run.test.value, 0)
        self.assertNotIn("learned", run.status)

    def test_the_library_advises_parameters_and_the_report_advises_flags(self):
        run = train(dataset("spiral"), epochs=2)
        self.assertIn("try epochs=100", run.advice)
        self.assertIn("try --epochs 100", " ".join(report(run).split()))

    def test_a_net_with_low_training_accuracy_is_not_overfitting(self):
        flags = "moons --rows 60 --noise 0.4 --l2 0.03 --epochs 1000"
        self.assertIn(
            self.run_json("train", *flags.split())["status"], ["unproven", "partly learned"]
        )

    def test_a_score_well_above_the_baseline_is_never_stuck(self):
        for seed in 0, 2, 7:
            with self.subTest(seed):
                run = train(create_diabetes_like_table(seed))
                self.assertGreater(run.test.value, run.test.baseline + 0.1)
                self.assertEqual(run.status, "partly learned")

    def test_a_small_test_set_has_the_status_unproven(self):
        self.assertEqual(train(create_challenger_table()).status, "unproven")

    def test_one_correct_test_row_of_a_rare_class_has_the_status_unproven(self):
        rng = Random(3)
        rows = [[rng.gauss(8 * (i < 5), 1), "fraud" if i < 5 else "ok"] for i in range(200)]
        run = train(Table("ay", rows))
        self.assertEqual((run.test.value, run.status), (1, "unproven"))

    def test_predicting_only_the_majority_class_is_stuck_and_reports_zero_recall(self):
        rng = Random(17)
        rows = [[rng.random(), rng.random(), "ok" if i % 25 else "fraud"] for i in range(500)]
        run = train(Table("aby", rows))
        self.assertEqual(run.status, "stuck")
        self.assertRegex(run.advice, "no better than the baseline.*recall is 0 for 'fraud'")

    def test_random_targets_never_have_the_status_learned(self):
        for seed in SEEDS:
            with self.subTest(seed):
                self.assertNotIn("learned", train(create_noise_table(200, 4), seed=seed).status)

    def test_a_regression_reports_the_unexplained_variance(self):
        run = train(dataset("sine"), hidden=0)
        self.assertIn(f"{1 - run.test.value:.1%} of the variance is unexplained", run.advice)

    def test_a_layer_diagnosis_is_reported_without_suggesting_a_flag(self):
        for expected, flags in {
            "identical": "xor --spread 0",
            "dead": "moons --hidden 8,8 --activation relu --optimizer sgd --rate 2",
            "vanishing": "moons --hidden 4,4,4,4,4,4 --activation sigmoid --optimizer sgd",
        }.items():
            with self.subTest(expected):
                advice = self.run_json("train", *flags.split())["advice"]
                self.assertIn(expected, advice)
                self.assertNotRegex(advice, "[Tt]ry|--")

    def test_layer_diagnostics_are_skipped_for_the_status_learned(self):
        with mock.patch("minineuron.tabular.run.diagnose_layers", side_effect=AssertionError):
            self.assertEqual(train(dataset("xor")).status, "learned")

    def test_the_advice_is_in_english_until_gettext_translates_it(self):
        with use_locale("es"):
            advice = train(dataset("xor")).advice
            self.assertEqual(advice, "It classifies 4 of the 4 training rows correctly.")
            self.assertEqual(
                gettext(advice), "Clasifica correctamente 4 de las 4 filas de entrenamiento."
            )


class Advice(AdviceCase):
    def test_a_lower_learning_rate_improves_a_run_that_diverged(self):
        def is_improved(seed):
            options = {"optimizer": "sgd", "epochs": 20, "seed": seed}
            before = train(dataset("sine"), rate=0.5, **options)
            after = train(
                dataset("sine"),
                rate=parse_advised_value("--rate", format_for_json(before.advice)),
                **options,
            )
            return after.test.value > 0.5

        self.assert_true_for_majority(is_improved)

    def test_more_epochs_raise_the_score_of_a_run_that_is_still_improving(self):
        def is_improved(seed):
            before = train(dataset("spiral"), epochs=20, seed=seed)
            if before.status != "still improving":
                return False
            after = train(
                dataset("spiral"),
                epochs=int(parse_advised_value("--epochs", format_for_json(before.advice))),
                seed=seed,
            )
            return after.test.value > before.test.value + 0.05

        self.assert_true_for_majority(is_improved)

    def test_more_rows_improve_a_net_that_overfits(self):
        def is_improved(seed):
            options = {"l2": 0, "epochs": 300, "hidden": 12, "rate": 0.05, "seed": seed}
            test_set = dataset("moons", 300, 0.35, seed=99)
            before = train(dataset("moons", 30, 0.35, seed=seed), test=test_set, **options)
            after = train(dataset("moons", 200, 0.35, seed=seed), test=test_set, **options)
            return "more rows" in before.advice and after.test.value > before.test.value

        self.assert_true_for_majority(is_improved)
