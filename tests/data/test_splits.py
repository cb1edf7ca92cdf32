"""Train/test splits. `run.train.value` and `run.test.value` are accuracies."""

from random import Random

from minineuron import Table, train

from ..helpers import BINARY_ROWS, XOR, TestCase
from ..sample_tables import prepare_table


class Splits(TestCase):
    def test_the_split_is_stratified_despite_a_large_group_of_duplicates(self):
        rng = Random(26)
        for seed in range(30):
            with self.subTest(seed):
                duplicates = [[0, 0, "yes" if i < seed % 3 * 10 else "no"] for i in range(400)]
                others = [
                    [rng.random(), rng.random(), "no" if i % 4 else "yes"] for i in range(200)
                ]
                data = prepare_table(Table("aby", duplicates + others), seed=seed)
                for k in 0, 1:
                    self.assert_close(
                        data.test.targets.count(k) / list(data.targets).count(k), 0.2, 0.02
                    )

    def test_duplicate_rows_are_in_the_same_split(self):
        rng = Random(20)
        rows = [[*(rng.random() for _ in range(8)), rng.choice("ab")] for _ in range(60)] * 4
        run = train(Table("abcdefghy", rows))
        splits = [set(map(tuple, split.rows)) for split in (run.data.train, run.data.test)]
        self.assertEqual((len(splits[1]), splits[0] & splits[1]), (12, set()))
        self.assertLess(run.test.value, 0.8)

    def test_a_repeated_truth_table_has_no_test_set(self):
        run = train(Table("aby", [[*row, t] for row, t in zip(BINARY_ROWS, XOR)] * 9))
        self.assertEqual((run.test, run.train.value), (None, 1))
        self.assertIn("4 distinct rows, there is no test set", run.data.notes[0])
