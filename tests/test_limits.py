"""Boundary tests: each documented limit is accepted, and the limit plus one is rejected."""

from unittest import mock

from minineuron import Net, Table, dataset, load, read_csv, worksheet
from minineuron.symbolic.parser import parse

from .helpers import ROOT, TestCase, run_python
from .sample_tables import prepare_table


class Limits(TestCase):
    def assert_limit(self, create, limit, pattern):
        create(limit)
        self.assertRaisesRegex(ValueError, pattern, create, limit + 1)

    def test_a_net_has_at_most_250_000_parameters(self):
        self.assert_limit(lambda n: Net([n - 1, 1]), 250_000, "250,000")
        self.assertRaisesRegex(ValueError, "250,000", Net, [10**9, 10**9])

    def test_a_net_has_at_most_200_layers(self):
        self.assert_limit(lambda n: Net([1] * (n + 1)).fit([[1]], [1], epochs=70), 200, "layers")

    def test_a_worksheet_has_at_most_100_parameters(self):
        """A worksheet is a printable backpropagation exercise on a net."""
        self.assert_limit(lambda n: worksheet(layers=[n - 1, 1]), 100, "100 weights")

    def test_a_net_too_large_to_compile_trains_eagerly(self):
        """The compiler generates Python code for training, of at most 640,000 instructions."""
        options = {"rows": [[0] * 60_000], "targets": [1], "epochs": 1, "optimizer": "adam"}
        with self.assertRaisesRegex(ValueError, "640,000"):
            Net([60_000, 1]).fit(**options, compiled=True)
        self.assertEqual(Net([60_000, 1]).fit(**options).losses, [0.125])

    def test_a_784_32_10_net_compiles_in_under_500_mb(self):
        # `source` is the generated code. ru_maxrss is in bytes on macOS, and in KiB elsewhere.
        script = (
            "import resource, sys; from minineuron import Net\n"
            "assert Net([784, 32, 10]).fit([[0.1] * 784] * 50, [[0] * 10] * 50, epochs=4).source\n"
            "print(resource.getrusage(0).ru_maxrss >> (20 if sys.platform == 'darwin' else 10))"
        )
        # On Linux a process inherits its parent's peak memory, so launch from a small process.
        launch = "import subprocess, sys; subprocess.run([sys.executable, '-c', sys.argv[1]])"
        result = run_python("-c", launch, script)
        if "No module named 'resource'" in result.err:
            self.skipTest("needs the resource module")
        self.assertLess(int(result.out), 500)

    def test_a_formula_has_a_nesting_depth_of_at_most_100(self):
        for opening, closing in ("(", ")"), ("sin(", ")"), ("x^", ""):
            with self.subTest(opening):
                self.assert_limit(
                    lambda n, a=opening, b=closing: parse(a * n + "x" + b * n), 100, "nested"
                )

    def test_a_formula_has_at_most_10_000_characters(self):
        self.assert_limit(
            lambda n: parse(("x+" * 4999 + "x").ljust(n)), 10_000, "10,000 characters"
        )

    def test_a_table_has_at_most_5000_columns(self):
        self.assert_limit(
            lambda n: read_csv(self.write_file((",".join("7" * n) + "\n") * 2)),
            5000,
            "5,000 columns",
        )

    def test_a_target_column_has_at_most_100_classes(self):
        self.assert_limit(
            lambda n: prepare_table(Table("xy", [[i / 7, f"k{i % n}"] for i in range(300)])),
            100,
            "too many",
        )

    def test_the_parity_dataset_has_at_most_12_inputs(self):
        self.assert_limit(lambda n: dataset("parity", inputs=n), 12, "at most 12")

    def test_a_table_file_is_at_most_100_mb_and_a_model_file_30_mb(self):
        small_paths = self.write_file("a,b\n1,2\n"), ROOT / "tests" / "version1.json"
        large_path = self.directory / "large"
        for reader, module, path, limit_mb in zip(
            (read_csv, load), ("data.readers", "serialization.json_format"), small_paths, (100, 30)
        ):
            with self.subTest(reader):
                with open(large_path, "wb") as file:
                    file.truncate(limit_mb * 10**6 + 1)
                self.assertRaisesRegex(ValueError, f"{limit_mb} MB", reader, large_path)
                with mock.patch(f"minineuron.{module}.MAX_FILE_BYTES", path.stat().st_size):
                    self.assertTrue(reader(path))


class Fuzzing(TestCase):
    def test_a_short_run_has_no_failures(self):
        self.assertEqual(run_python("-m", "tests.fuzz", 100), (0, "500 cases, 0 failures\n", ""))
