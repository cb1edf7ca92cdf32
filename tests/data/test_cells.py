"""Missing-value markers. `prepare_table` encodes a table as `train` would."""

from ..helpers import TestCase
from ..sample_tables import create_table_with_column, prepare_table


class MissingValues(TestCase):
    def test_the_label_na_for_sodium_is_not_a_missing_value(self):
        table = create_table_with_column(
            "c", lambda i: i / 3, target=lambda i: ["Na", "K", "Cl", "NA"][i % 4]
        )
        self.assertEqual(prepare_table(table).schema.target.labels, ("Cl", "K", "Na"))
