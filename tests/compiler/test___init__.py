"""The choice between compiled and eager execution.

The compile threshold is the number of processed rows from which compiling saves time.
`history.source` is the generated code of a compiled run. `history.why_plain` is the reason that a
run was eager.
"""

import pickle

from minineuron import Net

from ..helpers import BINARY_ROWS, XOR, TestCase, run_python


class CompileThreshold(TestCase):
    def test_a_long_run_compiles_and_the_net_can_still_be_pickled(self):
        net = Net([2, 5, 1])
        history = net.fit(BINARY_ROWS, XOR, epochs=500)
        self.assertEqual(("def train" in history.source, history.why_plain), (True, None))
        self.assertEqual(pickle.loads(pickle.dumps(net)), net)

    def test_a_short_run_is_eager_regardless_of_earlier_runs(self):
        net = Net([2, 5, 1])
        net.fit(BINARY_ROWS, XOR, epochs=500)
        for index in range(50):
            with self.subTest(index):
                history = net.fit(BINARY_ROWS, XOR, epochs=1)
                self.assertIn("below the compile threshold", history.why_plain)

    def test_compiled_false_is_reported_as_the_reason_for_eager_mode(self):
        history = Net([2, 5, 1]).fit(BINARY_ROWS, XOR, epochs=500, compiled=False)
        self.assertEqual(history.why_plain, "compiled=False")


class InterpreterOptions(TestCase):
    def test_a_breakpoint_in_the_step_is_hit_at_every_step(self):
        script = "from minineuron import Net\nNet([1, 1]).fit([[0]] * 4, [1] * 4, epochs=100)"
        commands = ["from minineuron import training", "break training.step", "ignore 1 1000"]
        commands += ["continue", "break", "quit"]
        options = [*("-c", command) for command in commands]
        path = self.write_file(script, name="fit.py")
        result = run_python("-m", "pdb", *options, path, PYTHONPATH=".")
        self.assertIn("already hit 400 times", result.out)

    def test_lazy_imports_do_not_prevent_compiling(self):
        script = "from minineuron import Net\n"
        script += "print(Net([1, 1]).fit([[0]], [1], epochs=200).why_plain)"
        self.assertEqual(run_python("-X", "lazy_imports=all", "-c", script).out, "None\n")
