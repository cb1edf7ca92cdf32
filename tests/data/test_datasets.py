"""The built-in dataset "flowers", which is read from the CSV file at the path FLOWERS_PATH."""

import shutil

from minineuron import dataset, read_csv

from ..helpers import FLOWERS_PATH, ROOT, TestCase, run_python


class Flowers(TestCase):
    def test_the_dataset_equals_the_csv_file_in_the_docs(self):
        table, expected = dataset("flowers"), read_csv(FLOWERS_PATH)
        self.assertEqual((table.names, table.columns), (expected.names, expected.columns))

    def test_the_rows_argument_selects_a_sample(self):
        sample = list(zip(*dataset("flowers", rows=20).columns))
        self.assertEqual(len(set(sample) & set(zip(*read_csv(FLOWERS_PATH).columns))), 20)

    def test_the_noise_argument_is_rejected(self):
        self.assertRaisesRegex(ValueError, "fixed table", dataset, "flowers", noise=0.1)

    def test_the_dataset_loads_from_a_zipped_package(self):
        archive = shutil.make_archive(self.directory / "package", "zip", ROOT, "minineuron")
        script = "import minineuron as m; print(len(m.dataset('flowers')), '.zip' in m.__file__)"
        result = run_python("-c", script, cwd=self.directory, PYTHONPATH=archive)
        self.assertEqual(result, (0, "150 True\n", ""))
