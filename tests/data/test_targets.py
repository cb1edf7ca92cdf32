"""The target column: inferring its task, and scoring predictions of it.

The baseline predicts the training mean. The skill score rescales `value` (R squared) so that 1 is
perfect and 0 is max(baseline, 0).
"""

from minineuron import Table
from minineuron.data.targets import Target

from ..helpers import TestCase
from ..sample_tables import prepare_table


class Targets(TestCase):
    def test_classification_or_regression_is_inferred_from_the_targets(self):
        def get_labels(targets, **options):
            table = Table(["x", "y"], [[i / 7, t] for i, t in enumerate(targets)])
            return prepare_table(table, **options).schema.target.labels

        self.assertEqual(get_labels([10, 2, 2.0, 10] * 3), ("2", "10"))
        self.assertEqual(get_labels(["No", "yes", "no", "no"] * 3, case="merge"), ("no", "yes"))
        self.assertEqual(
            [
                get_labels(range(30)),
                get_labels([0.5, 1.5] * 6),
                get_labels([1, 2] * 6, task="regression"),
            ],
            [()] * 3,
        )

    def test_the_skill_score_clamps_a_negative_baseline_r2_to_0(self):
        # The variance is 1, and the squared errors are 4 for the net and 101 for the baseline.
        score = Target("y").compute_score([1, 3], targets=[-1, 1], training_targets=[10])
        self.assertEqual((score.value, score.baseline, score.skill), (-3, -100, -3))
