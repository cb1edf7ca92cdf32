"""Preparing a table for training: features, the train/test split and scaling.

A feature is an extra input, computed from the columns by a formula. `prepare_table` encodes and
splits a table as `train` would. Its `schema` describes the encoding of each column. `test.value` is
a run's test accuracy, and FLOWERS_PATH is the path of a sample CSV file.
"""

from collections import Counter
from random import Random
from statistics import mean, pstdev

from minineuron import Table, dataset, train

from ..helpers import BINARY_ROWS, FLOWERS_PATH, TestCase
from ..sample_tables import prepare_table


class Features(TestCase):
    def test_a_feature_lets_one_neuron_learn_xor_or_the_circle(self):
        self.assertEqual(
            self.run_json("train", "xor", "--hidden", 0, "--feature", "x1*x2")["train_accuracy"], 1
        )
        self.assertEqual(train(dataset("circle"), hidden=0, features=["X1^2 + x2^2"]).test.value, 1)

    def test_an_undefined_feature_value_is_reported_with_its_row(self):
        self.assert_command_fails("row 1.*log", "train", "xor", "--feature", "ln(x1)")

    def test_a_feature_of_an_unknown_column_lists_the_columns(self):
        self.assert_command_fails("'x3'.*x1, x2", "train", "xor", "--feature", "x3")


class SplitAndScaling(TestCase):
    def test_the_split_is_stratified_and_uses_every_row_once(self):
        table = Table(["x", "y"], [[i * i, "a" if i < 80 else "b"] for i in range(100)])
        data = prepare_table(table)
        self.assertEqual(Counter(data.test.targets), {0: 16, 1: 4})
        self.assertEqual(sorted(data.train.indices + data.test.indices), list(range(100)))

    def test_scaling_uses_only_the_training_rows(self):
        table = Table(["x", "y"], [[i * i, "a" if i < 80 else "b"] for i in range(100)])
        data = prepare_table(table)
        xs = [i * i for i in data.train.indices]
        column = data.schema.inputs[0]
        self.assert_close([column.mean, column.scale], [mean(xs), pstdev(xs)])

    def test_pixel_columns_share_one_scale_even_if_the_first_cell_is_missing(self):
        rng = Random(0)
        rows = [[*rng.choices([0, 0, 5, 16], k=16), i % 2] for i in range(34)]
        rows[0][0] = None
        data = prepare_table(Table([*"abcdefghijklmnop", "y"], rows), test=0, image=(4, 4))
        self.assertEqual({column.scale for column in data.schema.inputs}, {16})

    def test_a_column_with_a_small_range_is_learned_beside_columns_that_resemble_pixels(self):
        rng = Random(0)
        for values, step in (
            ([0, 90, 100], 1),
            ([0, 100], 1),
            ([0, 1], 0.001),
            (["no", "yes"], 0.001),
        ):
            with self.subTest(values):
                rows = [[*rng.choices(values, k=18), i % 2 * step, i % 2] for i in range(200)]
                run = train(Table([*"abcdefghijklmnopqr", "s", "y"], rows), keep="s")
                self.assertEqual(run.test.value, 1)

    def test_scores_that_are_rarely_0_are_standardized(self):
        rng = Random(0)
        rows = [[*rng.choices([0, 70, 80, 90, 100], k=18), i % 2] for i in range(200)]
        xs = [row[0] for row in prepare_table(Table([*"abcdefghijklmnopqr", "y"], rows)).train.rows]
        self.assert_close([mean(xs), pstdev(xs)], [0, 1])

    def test_a_sparse_column_keeps_its_zeros_only_in_a_wide_table(self):
        rng = Random(0)
        rows = [[[0, -1, 0, 7][i % 4], *rng.sample(range(99), 15), i % 2] for i in range(40)]
        table = Table([*"abcdefghijklmnop", "y"], rows)
        wide, narrow = (prepare_table(table, test=0, ignore=x).train.rows for x in ([], ["p"]))
        self.assert_close([row[0] for row in wide[:4]], [0, -0.2, 0, 1.4])  # The RMS of -1, 7 is 5.
        for xs in [row[1] for row in wide], [row[0] for row in narrow]:
            self.assert_close([mean(xs), pstdev(xs)], [0, 1])

    def test_a_0_or_1_column_is_not_suppressed_by_scores_that_are_half_zeros(self):
        rng = Random(0)
        rows = [[*rng.choices([0, 100], k=20), rng.randint(0, 1)] for _ in range(200)]
        table = Table([*"abcdefghijklmnopqrstu", "y"], [[*x, i % 2] for i, x in enumerate(rows)])
        actual = prepare_table(table, test=0).train.rows
        self.assert_close([*xs for xs in actual], [*map(bool, xs) for xs in rows])

    def test_an_image_size_needs_two_numbers(self):
        self.assertRaisesRegex(ValueError, "width, height", train, dataset("digits"), image=[35])

    def test_the_split_depends_on_the_seed(self):
        table = Table(["x", "y"], [[i * i, "a" if i < 80 else "b"] for i in range(100)])
        data = prepare_table(table)
        self.assertNotEqual(prepare_table(table, seed=1).test.indices, data.test.indices)


class SeparateTestSets(TestCase):
    def test_a_class_that_is_spelled_like_a_missing_value_stays_in_the_test_set(self):
        rows = [[i / 7, ["EU", "NA"][i % 2]] for i in range(30)]
        test_table = Table("xy", [*rows[20:], [9.5, ""]])
        data = prepare_table(Table("xy", rows[:20]), keep="y", test=test_table)
        self.assertEqual(data.test.targets, [0, 1] * 5)

    def test_a_test_file_is_scored_without_its_duplicates_of_training_rows(self):
        header, *lines = FLOWERS_PATH.read_text().splitlines(keepends=True)
        training_path = self.write_file("".join([header, *lines[:100]]))
        test_path = self.write_file("".join([header, *lines[95:]]), "test.csv")
        record = self.run_json(
            "train", training_path, "--test", test_path, "--save", self.directory / "net.json"
        )
        printed = self.run_successfully(
            "predict", self.directory / "net.json", test_path
        ).splitlines()[6:]
        correct = [line.split(",")[-1] == line.split(",")[-2] for line in printed]
        self.assertEqual(record["train_rows"], 100)
        self.assertRegex(record["notes"][-1], "duplicates of training rows excluded: [56]")
        self.assert_close(record["test_accuracy"], mean(correct), 0.003)
        self.assert_command_fails("every test row", "train", training_path, "--test", training_path)

    def test_a_test_set_may_duplicate_training_rows_if_few_rows_are_distinct(self):
        rng = Random(23)
        training_table, test_table = (
            Table("aby", [[*rng.choice(BINARY_ROWS), rng.random() < 0.5] for _ in range(50)])
            for _ in range(2)
        )
        self.assertEqual(len(prepare_table(training_table, test=test_table).test.rows), 50)

    def test_unseen_labels_and_missing_numbers_in_a_test_set_are_counted(self):
        table = Table("sxy", [[["male", "female"][i % 2], i / 7, i % 3] for i in range(20)])
        test_table = Table("sxy", [["male", None, 0], ["other", 0.5, 1]])
        notes = prepare_table(table, test=test_table).notes
        self.assertRegex("|".join(notes), r"test file.*mean: x \(1\).*unseen.*zeros: s \(1\)")

    def test_a_test_set_with_other_labels_throughout_is_rejected(self):
        table = Table("sxy", [[["male", "female"][i % 2], i / 7, i % 3] for i in range(20)])
        test_table = Table("sxy", [["M", 0.1, 0], ["F", 0.5, 1]])
        with self.assertRaisesRegex(ValueError, "'M' was not seen in training"):
            prepare_table(table, test=test_table)
