"""Importing the package, and type-checking a script that uses it."""

import re
from importlib.util import find_spec
from unittest import skipUnless

from .helpers import TestCase, run_python

TYPED_SCRIPT = """\
import numpy as np
from minineuron import Net, Perceptron, Value, minimize

rows, targets = np.array([[0.0, 1.0], [1.0, 0.0]]), np.array([0, 1])
net, perceptron, w = Net([2, 1]), Perceptron(2), Value(1.0)
row: np.ndarray[tuple[int], np.dtype[np.float64]] = rows[0]

loss: float = net.fit(rows, targets, epochs=3, validation=(rows, targets)).losses[-1]
outputs: list[list[float]] = net.predict(rows)
loss = net.evaluate(rows, targets)
minimize(lambda x, t: (w * x[0] - t[0]) ** 2, [w], rows, targets)
perceptron.fit(rows, targets)
values: list[Value] = net(row)
"""


class PackageImport(TestCase):
    def test_an_older_python_exits_with_the_required_version(self):
        script = "import sys; sys.version_info = (3, 8, 0); import minineuron"
        self.assertRegex(
            run_python("-c", script).err, r"\Aminineuron needs Python 3.15 or later.*\n\Z"
        )

    def test_the_default_command_does_not_import_the_compiler(self):
        script = "import sys; from minineuron.cli.main import run; run([]); print(*sys.modules)"
        self.assertNotIn("minineuron.compiler.tape", run_python("-c", script).out)


@skipUnless(find_spec("mypy") and find_spec("numpy"), "needs mypy and NumPy")
class TypeAnnotations(TestCase):
    def find_type_errors(self, script):
        """Return mypy's errors in `script`, without those in the modules that it imports."""
        options = "--strict", "--follow-imports=silent", "--cache-dir", self.directory / "cache"
        result = run_python("-m", "mypy", *options, self.write_file(script, name="script.py"))
        errors = re.findall(r"error: (.*)", result.out)
        self.assertEqual((result.status, result.err), (int(bool(errors)), ""))
        return errors

    def test_numpy_arrays_are_valid_rows_and_targets(self):
        self.assertEqual(self.find_type_errors(TYPED_SCRIPT), [])
        self.assertEqual(run_python("-c", TYPED_SCRIPT), (0, "", ""))

    def test_a_misspelled_option_is_a_type_error(self):
        (error,) = self.find_type_errors(TYPED_SCRIPT + "net.fit(rows, targets, epoch=3)")
        self.assertRegex(error, 'Unexpected keyword argument "epoch" for "fit"')
