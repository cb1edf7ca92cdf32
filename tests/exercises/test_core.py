"""`check` without arguments, which tests the core modules, on edited copies of the package.

The core modules implement the algorithms, and students edit them. A task is a named group of test
cases. An `Op` is a primitive operation, whose derivative rule is `derivatives`. A float-only rule
fails on autograd scalars, so it cannot be differentiated again.
"""

import json
import shutil
from unittest import mock

from minineuron import Op, ops
from minineuron.exercises import core
from minineuron.exercises.tasks import evaluate_case, is_close

from ..helpers import ROOT, TestCase, run_python

WRONG_TAN_OP = 'tan = Op("tan", math.tan, lambda x, y: [1 - y * y])\nexp = Op('
# (file, correct code, incorrect code, part of the name of the first task that fails)
EDITS = [
    ("ops.py", "[y * (1 - y)]", "[y * (1 + y)]", "sigmoid.derivatives"),
    ("ops.py", "\nexp = Op(", f"\n{WRONG_TAN_OP}", "tan.derivatives"),
    ("ops.py", "args[length + i]", "args[length + i] / 2", "dot.compute"),
    ("value.py", "ops.subtract, a, self", "ops.subtract, self, a", "operators"),
    ("value.py", "node.grad * derivative", "derivative", "chain rule"),
    ("value.py", "arg.grad += node.grad", "arg.grad = node.grad", "adds the contributions"),
    ("value.py", "elif node not in visited:", "else:", "topological order"),
    ("value.py", "in reversed(nodes)", "in nodes", "topological order"),
    ("net.py", "[*inputs, 1.0]", "[*inputs, 0.5]", "Neuron"),
    ("losses.py", "(o - t) ** 2.0", "(o - t) ** 4.0", "squared"),
    ("optimizers.py", "(w - rate * grad,)", "(w + rate * grad,)", "sgd"),
    ("optimizers.py", "beta * velocity + grad", "beta * (velocity + grad)", "momentum"),
    ("optimizers.py", "0.999**step_count", "0.99**step_count", "adam"),
    ("training.py", "1 / len(batch)", "1", "mean gradient"),
    ("training.py", "    optimizer.zero_grad()", "    pass", "zeroes the gradients"),
    ("perceptron.py", "total >= 0", "total > 0", "threshold"),
    ("perceptron.py", "(t - y) * xi", "(y - t) * xi", "learning rule"),
]


def find_failing_tasks():
    return [
        task.name
        for task in core.create_tasks()
        if not all(is_close(evaluate_case(c, vars(core)), y) for c, y in task.expected.items())
    ]


class Core(TestCase):
    def test_the_unedited_core_passes(self):
        self.assertEqual(find_failing_tasks(), [])

    def test_each_partial_derivative_of_each_operation_is_checked(self):
        for name, op in vars(ops).items():
            if not isinstance(op, Op):
                continue
            for index in 0, -1:

                def differentiate(*args, rule=op.derivatives, index=index):
                    derivatives = list(rule(*args))
                    derivatives[index] += 0.001
                    return derivatives

                differentiate.__wrapped__ = op.derivatives  # `check` inspects the signature.
                with self.subTest(name=name, index=index):
                    with mock.patch.object(op, "derivatives", differentiate):
                        failing = find_failing_tasks()
                    self.assertEqual(failing[:1], [f"ops.py: {name}.derivatives"])

    def find_first_failure(self, file, correct, incorrect, options=("--timeout", 60)):
        """Return the record of the first task that fails in an edited copy of the package."""
        package = self.directory / "minineuron"
        if not package.exists():
            shutil.copytree(ROOT / "minineuron", package, ignore=shutil.ignore_patterns("*.pyc"))
        source = (package / file).read_text("utf-8")
        self.assertIn(correct, source)
        (package / file).write_text(source.replace(correct, incorrect), "utf-8")
        arguments = "-m", "minineuron", "check", "--json", *options
        result = run_python(*arguments, cwd=self.directory, PYTHONDONTWRITEBYTECODE="1")
        (package / file).write_text(source, "utf-8")
        self.assertEqual((result.status, result.err), (1, ""))
        return next(t for t in json.loads(result.out)["tasks"] if t["status"] != "passed")

    def test_the_first_failure_names_the_edited_code(self):
        for file, correct, incorrect, task_name in EDITS:
            with self.subTest(incorrect):
                failure = self.find_first_failure(file, correct, incorrect)
                self.assertRegex(failure["task"], f"^{file}: .*{task_name}")

    def test_a_float_only_or_wrongly_shaped_derivative_rule_is_diagnosed(self):
        for correct, incorrect, mistake in [
            ("[step(x)])", "[1.0 if x > 0 else 0.0])", "float-only-rule"),
            ("[cos(x)]", "[math.cos(x)]", "float-only-rule"),
            ("lambda x, y: [y])", "lambda x, y: y)", "wrong-shape"),
        ]:
            with self.subTest(incorrect):
                failure = self.find_first_failure("ops.py", correct, incorrect)
                self.assertEqual([x["name"] for x in failure["mistakes"]], [mistake])

    def test_a_syntax_error_is_reported_with_its_file(self):
        for file in "ops.py", "value.py", "optimizers.py", "training.py", "perceptron.py":
            with self.subTest(file):
                failure = self.find_first_failure(file, "\ndef ", "\ndef def ", options=())
                self.assertRegex(f"{failure['file']} {failure['error']}", f"{file} SyntaxError")
