"""Categorical labels that differ only in case.

`prepare_table` encodes and splits a table as `train` would. Its `schema` describes the encoding of
each column, and its `notes` are warnings for the user.
"""

from ..helpers import TestCase
from ..sample_tables import create_table_with_column, prepare_table


class CaseVariants(TestCase):
    def test_labels_that_differ_only_in_case_require_the_case_option(self):
        table = create_table_with_column(
            "c", lambda i: i / 3, target=lambda i: ["AA", "Aa", "aa", "AB"][i % 4]
        )
        self.assertRaisesRegex(
            ValueError, "'AA', 'Aa', 'aa' differ only in case", prepare_table, table
        )
        self.assertEqual(
            prepare_table(table, case="keep").schema.target.labels, ("AA", "Aa", "aa", "AB")
        )
        self.assertEqual(prepare_table(table, case="merge").schema.target.labels, ("AA", "AB"))

    def test_a_rare_case_variant_is_merged_with_a_note(self):
        data = prepare_table(
            create_table_with_column("c", lambda i: "YES" if i == 3 else ["no", "yes"][i % 3 == 0])
        )
        self.assertEqual(
            (data.schema.inputs[0].labels, "'YES'" in data.notes[0]), (("no", "yes"), True)
        )

    def test_codes_that_are_equal_as_numbers_require_the_case_option(self):
        codes = ["1.1", "1.10", "10.5", "2.5"]
        table = create_table_with_column("c", lambda i: codes[i % 4], target=lambda i: i % 3)
        self.assertRaisesRegex(ValueError, "'1.1', '1.10' differ", prepare_table, table, text="c")
        for case, expected in ("keep", "1.1 1.10 2.5 10.5"), ("merge", "1.1 2.5 10.5"):
            with self.subTest(case):
                data = prepare_table(table, text="c", case=case)
                labels = data.schema.inputs[0].labels
                self.assertEqual(labels, tuple(expected.split()))
                self.assertEqual(labels[data.values[0][1]], "1.10" if case == "keep" else "1.1")
