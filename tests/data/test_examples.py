"""Excluding summary rows, such as a spreadsheet's totals, from the examples.

`prepare_table` encodes and splits a table as `train` would, and its `notes` are messages for the
user. `create_table_with_column(name, cell)` has the columns `name` = cell(row index), x and y.
"""

from itertools import product
from random import Random
from statistics import fmean, median, stdev

from minineuron import Table

from ..helpers import TestCase
from ..sample_tables import create_table_with_column, prepare_table


class SummaryRows(TestCase):
    def test_a_row_named_after_a_statistic_is_an_error_unless_it_is_a_total(self):
        rows = [[f"house {i}", 50 + i * 7 % 40, i / 3] for i in range(20)]
        for label in "Total", "Average", "MEAN:", "Std. Dev.", "Promedio", "Subtotal":
            for index in 0, 10, 20:
                with self.subTest(label, index=index):
                    table = Table("nxy", [*rows[:index], [label, 68.5, 1], *rows[index:]])
                    pattern = f"row {index + 1}: '{label}' could summarize"
                    self.assertRaisesRegex(ValueError, pattern, prepare_table, table)

    def test_a_row_that_equals_the_statistic_in_its_label_is_an_error(self):
        statistics = {"SD": stdev, "Count": len, "Max": max, "min.": min, "Median score": median}
        for (label, compute), seed in product(statistics.items(), range(10)):
            rng = Random(seed)
            rows = [[f"p{i}", rng.randint(1, 99), round(rng.uniform(1, 9), 1)] for i in range(20)]
            summary = [label, *(round(compute([row[k] for row in rows]), 2) for k in (1, 2))]
            with self.subTest(label, seed=seed):
                table, pattern = Table("nxy", [*rows, summary]), f"row 21: '{label}' could"
                self.assertRaisesRegex(ValueError, pattern, prepare_table, table)
                table, pattern = Table("nxy", [summary, *rows]), f"row 1: '{label}' could"
                self.assertRaisesRegex(ValueError, pattern, prepare_table, table)

    def test_a_student_called_max_is_part_of_the_group_that_a_row_summarizes(self):
        rows = [["Ana", 5, 86], ["Max", 1, 74], ["Cy", 16, 98], ["Di", 16, 91], ["Min Lee", 7, 56]]
        for summary in ["N", 5, 5], ["SD", 6.75, 16.49], ["SD", 6.03, 14.75], ["All", 9, 81]:
            with self.subTest(summary):
                table, pattern = Table("nxy", [*rows, summary]), f"row 6: '{summary[0]}' could"
                self.assertRaisesRegex(ValueError, pattern, prepare_table, table)

    def test_extremes_that_do_not_change_the_rounded_mean_below_them_are_an_error(self):
        rows = [[f"p{i}", i % 20, 50 + i % 50] for i in range(200)]
        table = Table("nxy", [*rows, ["High", 19, 99], ["Low", 0, 50], ["Average", 9.5, 74.5]])
        self.assertRaisesRegex(ValueError, "row 201: 'High', 'Low' could", prepare_table, table)

    def test_the_center_points_of_a_factorial_experiment_are_examples(self):
        points = [*product([150, 175], [10, 20], [1, 2]), *[(162.5, 15, 1.5)] * 3]
        table = Table("abcy", [[*point, 60 + i * 1.37] for i, point in enumerate(points)])
        self.assertEqual(len(prepare_table(table).targets), 11)

    def test_a_last_row_of_means_is_excluded_whatever_its_label(self):
        for label, decimals, seed in product(["", "Class average", "Mittel"], [2, 8], range(10)):
            rng = Random(seed)
            rows = [[f"p{i}", rng.randint(1, 99), rng.randint(0, 1)] for i in range(30)]
            means = [label, *(round(fmean(row[k] for row in rows), decimals) for k in (1, 2))]
            with self.subTest(label, decimals=decimals, seed=seed):
                data = prepare_table(Table("nxy", [*rows, means]))
                self.assertEqual(list(data.targets), [row[-1] for row in rows])
                self.assertEqual(data.schema.target.labels, ("0", "1"))

    def test_a_last_row_that_is_near_the_means_by_chance_is_kept(self):
        rows = [[f"p{i}", 20 + i * 7 % 61, 1 + i % 5] for i in range(60)]
        central_row = ["q", round(fmean(row[1] for row in rows)), 3]
        self.assertEqual(len(prepare_table(Table("nxy", [*rows, central_row])).targets), 61)

    def test_a_subtotal_may_average_some_of_its_columns(self):
        east, west = [["East", 3, 1.5], ["East", 4, 2.25]], [["West", 5, 0.5], ["West", 9, 1.25]]
        table = Table("rxy", [*east, ["East Total", 7, 1.88], *west, ["West Total", 14, 0.88]])
        self.assertRaisesRegex(
            ValueError, "row 3: 'East Total', 'West Total'", prepare_table, table
        )

    def test_subtotals_are_listed_in_one_error(self):
        east, west = [["East", 3, 1.5], ["East", 4, 2.25]], [["West", 5, 0.5], ["West", 9, 1.25]]
        table = Table("rxy", [*east, ["East Total", 7, 3.75], *west, ["Total West", 14, 1.75]])
        pattern = "row 3: 'East Total', 'Total West' could summarize"
        self.assertRaisesRegex(ValueError, pattern, prepare_table, table)

    def test_group_summaries_are_found_in_any_column_above_or_below_their_groups(self):
        groups = [[3, 1.5], [4, 2.25], [8, 0.75]], [[5, 0.5], [9, 1.25], [4, 2.75]]
        summaries = {"Total": [[15, 4.5], [18, 4.5]], "Average": [[5, 1.5], [6, 1.5]]}
        for label, index, position in product(summaries, [0, 1], [0, 3]):
            rows = []
            for group, numbers in zip(groups, summaries[label]):
                block = [["a", "b", *row] for row in group]
                block.insert(position, ["", "", *numbers])
                block[position][index] = label
                rows += block
            with self.subTest(label, index=index, position=position):
                table, name = Table("pqxy", rows), "pq"[index]
                pattern = f"(?s)row {position + 1}: '{label}' could.*keep='{name}'"
                self.assertRaisesRegex(ValueError, pattern, prepare_table, table)
                self.assertEqual(len(prepare_table(table, keep=name).targets), 8)

    def test_thousands_of_names_are_excluded_as_free_text(self):
        rows = [[f"Max {i}", i / 7, i % 2] for i in range(6000)]
        self.assertEqual(prepare_table(Table("nxy", rows)).schema.input_names, ["x"])

    def test_a_rating_called_average_is_a_category(self):
        rng, labels = Random(0), ["Bad", "Poor", "Average", "Good", "Excellent"]
        for index in range(100):
            stars = rng.choices(range(1, 6), k=12)
            rows = [[f"p{i}", labels[n - 1], n, i % 2] for i, n in enumerate(stars)]
            with self.subTest(index):
                self.assertEqual(len(prepare_table(Table("nrxy", rows)).targets), 12)

    def test_a_title_that_contains_the_name_of_a_statistic_is_an_example(self):
        rng = Random(0)
        for title in ["Total Recall", "Mean Girls", "Mad Max", "Social media"] * 25:
            rows = [[f"film {i}", rng.randint(1980, 2020), rng.uniform(1, 9)] for i in range(30)]
            rng.choice(rows)[0] = title
            with self.subTest(title):
                self.assertEqual(len(prepare_table(Table("txy", rows)).targets), 30)

    def test_a_total_for_each_group_is_an_error(self):
        table = create_table_with_column("group", lambda i: ["a", "b", "c", "Total"][i % 4])
        self.assertRaisesRegex(ValueError, "row 4: 'Total' could", prepare_table, table)

    def test_a_category_named_after_a_statistic_is_kept_on_request_and_in_a_test_set(self):
        labels = ["Total", "Partial", "Average"]
        table = create_table_with_column("cover", lambda i: labels[i % 3])
        self.assertRaisesRegex(ValueError, "Add keep='cover'", prepare_table, table)
        test_table = Table(table.names, [[label, 0.5, 1] for label in labels])
        data = prepare_table(table, keep="cover", test=test_table)
        self.assertEqual((len(data.train.rows), len(data.test.rows)), (40, 3))

    def test_a_summary_row_in_a_test_set_is_an_error(self):
        table = create_table_with_column("name", lambda i: f"p{i}")
        test_table = Table(table.names, [["q", 0.25, 0], ["Average", 0.5, 1]])
        with self.assertRaisesRegex(ValueError, "row 2: 'Average' could"):
            prepare_table(table, test=test_table)

    def test_a_category_or_a_person_is_not_taken_for_a_statistic(self):
        for cell in lambda i: ["Poor", "Average"][i % 2], lambda i: f"p{i}" if i else "Max":
            table = create_table_with_column("name", cell, target=lambda i: i % 3)
            self.assertEqual(len(prepare_table(table).targets), 40)

    def test_a_row_of_totals_is_excluded(self):
        rows = [[i * 7 % 11, i * 3.5 % 13] for i in range(20)]
        totals = list(map(sum, zip(*rows)))
        for last_row, row_count in (totals, 20), ([totals[0], 3], 21):
            with self.subTest(last_row):
                data = prepare_table(Table("xy", [*rows, last_row]))
                self.assertEqual(len(data.targets), row_count)
        labeled_rows = [[f"shop {i}", *row] for i, row in enumerate(rows)] + [["Total", *totals]]
        self.assertEqual(len(prepare_table(Table("sxy", labeled_rows)).targets), 20)

    def test_the_last_term_of_a_geometric_sequence_is_not_a_total(self):
        rows = [[2**i, 2**i / 100] for i in range(4, 16)]
        self.assertEqual(len(prepare_table(Table("xy", rows)).targets), 12)

    def test_summary_rows_are_excluded(self):
        rows = [[i, 1 + i % 5, round(40 + i * 13.37 % 150, 1), 997 * i % 5000] for i in range(60)]
        sums = [sum(column) for column in zip(*rows)][1:]
        total, average = ["Total", *sums], ["Average", *(x / 60 for x in sums)]
        for name, summary in {
            "rounded": [["Total", sums[0], round(sums[1] + 0.2, 1), sums[2]]],
            "total, then average": [total, average],
            "average, then total": [average, total],
            "numbered": [[60, *sums]],
            "one column averaged": [["", average[1], *sums[1:]]],
        }.items():
            with self.subTest(name):
                data = prepare_table(Table(["n", "rooms", "area", "y"], rows + summary), keep="n")
                self.assertEqual(list(data.targets), [row[-1] for row in rows])

    def test_an_average_row_and_a_total_row_of_a_short_table_are_excluded(self):
        rows = [[f"shop {i}", 20 + i * 7 % 11, 50.5 + i * 5 % 13] for i in range(12)]
        sums = [sum(row[k] for row in rows) for k in (1, 2)]
        summary = [["Average", *(x / 12 for x in sums)], ["Total", *sums]]
        data = prepare_table(Table("sxy", rows + summary))
        self.assertEqual(list(data.targets), [row[-1] for row in rows])
        self.assertIn("row 13 ('Average'), row 14 ('Total'). If they are examples", data.notes[0])

    def test_a_row_that_resembles_a_total_is_kept_if_it_is_first(self):
        rows = [[1.5 + i, 2.5 + i * 3 % 7] for i in range(8)]
        outlier = [40.1, 41.0]
        self.assertIn("row 9 ('40.1')", prepare_table(Table("xy", [*rows, outlier])).notes[0])
        self.assertEqual(len(prepare_table(Table("xy", [outlier, *rows])).targets), 9)

    def test_the_largest_rows_of_a_sorted_skewed_table_are_kept(self):
        for seed in range(200):
            with self.subTest(seed):
                rng = Random(seed)
                sizes = sorted(round(1000 * rng.lognormvariate(0, 2.5), 1) for _ in range(30))
                rows = [[size, "ab"[i % 2]] for i, size in enumerate(sizes)]
                self.assertEqual(len(prepare_table(Table("xy", rows)).targets), 30)

    def test_columns_of_zeros_are_not_evidence_of_a_total_row(self):
        rows = [[0, 0, 1.5, 2.5 + i * 3 % 7] for i in range(8)] + [[0, 0, 12.0, 3.0]]
        self.assertEqual(len(prepare_table(Table("abxy", rows)).targets), 9)
