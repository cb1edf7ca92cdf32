"""`train`, which fits a net to a table and returns the run: its model, scores and status.

FLOWERS_PATH is a sample CSV file, and BINARY_ROWS are the inputs of the XOR truth table.
"""

from inspect import signature
from statistics import mean, stdev

from minineuron import Table, dataset, read_csv, train
from minineuron.data.selection import DataOptions
from minineuron.tabular.hyperparameters import Hyperparameters

from ..helpers import BINARY_ROWS, FLOWERS_PATH, XOR, TestCase


class Defaults(TestCase):
    def test_train_runs_on_compiled_code(self):
        # `why_plain` is the reason that training ran eagerly, or None if it was compiled.
        self.assertIsNone(train(read_csv(FLOWERS_PATH)).history.why_plain)

    def test_xor_is_learned_with_100_seeds(self):
        for seed in range(100):
            with self.subTest(seed):
                self.assertEqual(train(dataset("xor"), seed=seed).model.predict(BINARY_ROWS), XOR)

    def test_the_2d_datasets_reach_95_percent_test_accuracy(self):
        for name in "circle", "moons", "spiral":
            with self.subTest(name):
                record = self.run_json("train", name)
                self.assertGreaterEqual(record["test_accuracy"], 0.95)
                self.assertEqual(record["status"], "learned")

    def test_regression_predicts_in_the_units_of_the_target(self):
        run = train(Table(["x", "y"], [[x / 7, 5000 + 100 * x] for x in range(70)]))
        self.assert_close(run.model.predict([[5]]), [8500], 0.02)

    def test_an_input_that_is_constant_in_the_training_rows_has_no_effect(self):
        rows = [[x / 7, 0, 5000 + 100 * x] for x in range(70)]
        run = train(Table(["x", "bonus", "y"], rows), keep="bonus")
        self.assert_close(run.model.predict([[5, 0], [5, 3000]]), [8500, 8500], 0.02)

    def test_the_sine_is_learned(self):
        self.assertGreater(self.run_json("train", "sine")["test_r2"], 0.9)

    def test_every_option_is_a_parameter_with_the_same_default(self):
        defaults = DataOptions._field_defaults | dict.fromkeys(Hyperparameters._fields)
        parameters = signature(train).parameters
        self.assertEqual({name: parameters[name].default for name in defaults}, defaults)

    def test_the_error_for_a_synonym_names_the_correct_parameter(self):
        self.assertRaisesRegex(TypeError, "takes 'rate', not 'lr'", train, dataset("xor"), lr=0.1)


class Interruptions(TestCase):
    def test_an_interrupted_run_has_a_status(self):
        def interrupt_training(run):
            if len(run.losses) == 3:
                raise KeyboardInterrupt

        run = train(dataset("spiral"), interrupt_training)
        self.assertEqual(
            (run.stop_reason, run.status, len(run.losses)), ("interrupted", "still improving", 3)
        )


class CrossValidation(TestCase):
    def test_folds_partition_the_training_rows(self):
        run = train(read_csv(FLOWERS_PATH), folds=5)
        folds = run.data.create_folds(5)
        self.assertEqual(sorted(i for fold in folds for i in fold), run.data.train.indices)
        self.assertLessEqual(set(map(len, folds)), {23, 24, 25})

    def test_folds_report_the_mean_and_the_standard_deviation_of_their_scores(self):
        run = train(read_csv(FLOWERS_PATH), folds=5)
        scores = run.folds.scores
        self.assert_close(
            [run.folds.mean, run.folds.standard_deviation], [mean(scores), stdev(scores)]
        )
        self.assertTrue(len(scores) == 5 and 0.85 < min(scores) < 1)

    def test_folds_do_not_change_the_model(self):
        run = train(read_csv(FLOWERS_PATH), folds=5)
        self.assertEqual(run.model, train(read_csv(FLOWERS_PATH)).model)

    def test_too_few_rows_for_the_folds_are_rejected(self):
        self.assert_command_fails("too few", "train", "xor", "--folds", 5)
