"""The checker of students' solutions: on correct code, known mistakes and code that never ends.

A task is one part of an exercise, and its cases are Python expressions to evaluate. A mistake is a
known bug that the checker identifies by name. A starter file is the template that a student
completes, and a `Value` is an autograd scalar.
"""

import re
from importlib import import_module
from itertools import product
from random import Random
from unittest import mock

from minineuron.exercises import EXERCISES, checker, get_module_name, perceptron, read_starter
from minineuron.exercises.checker import check_solutions
from minineuron.exercises.tasks import IMPORT_TASK, MAX_TEXT_LENGTH, evaluate_case, is_close
from minineuron.reports.exercises import MISTAKES

from ..helpers import TestCase
from .solutions import ALTERNATIVES, create_solution

ZERO_GRADIENTS = "        for p in net.parameters():\n            p.grad = 0.0\n"
POST_ORDER = "for arg in node.args:\n            visit(arg)\n        nodes.append(node)"
PRE_ORDER = "nodes.insert(0, node)\n        for arg in node.args:\n            visit(arg)"
GLOBAL_NODES = "nodes = globals().setdefault('all_nodes', [])"
APPEND_BIAS = "self.weights.append(self.bias); return self.weights"
WEIGHTED_SUM = "sum(w * x for w, x in zip(weights, row)) + bias"
NEW_WEIGHTS = "new_weights = [w + learning_rate * error * x for w, x in zip(weights, row)]"
IN_PLACE_UPDATE = """new_weights = weights
for i, x in enumerate(row):
    weights[i] += learning_rate * (target - predict(weights, bias, row)) * x"""
NO_DERIVATIVES = "d3 = o - target; d1, d2 = d3 * w5, d3 * w6; return [d1"
Z1, OUTPUT = "(w1 * x1 + w3 * x2 + b1)", "sigmoid(w5 * h1 + w6 * h2 + b3)"
# For each exercise: (the mistake, the first task that fails, correct code, incorrect code).
EDITS = {
    "perceptron": [
        ("wrong-tie", "predict", ">= 0", "> 0"),
        ("flipped-threshold", "predict", ">= 0", "<= 0"),
        ("missing-bias", "predict", "total + bias", "total"),
        ("negative-label", "predict", "else 0", "else -1"),
        ("overwritten-sum", "predict", "total +=", "total ="),
        ("none-result", "predict", "return 1 if", "1 if"),
        ("flipped-sign", "update_parameters", "target - predict", "-target + predict"),
        ("missing-learning-rate", "update_parameters", "learning_rate * ", ""),
        ("missing-learning-rate", "update_parameters", "bias + learning_rate *", "bias +"),
        ("missing-input", "update_parameters", "error * x", "error"),
        ("repeated-bias", "predict", "total + bias", "total + bias * len(row)"),
        ("early-return", "predict", "return 1 if", "    return 1 if"),
        ("sum-for-output", "update_parameters", "predict(weights, bias, row)", f"({WEIGHTED_SUM})"),
        ("sequential-update", "update_parameters", NEW_WEIGHTS, IN_PLACE_UPDATE),
        ("wrong-shape", "update_parameters", "return new_weights", "return *new_weights"),
        ("frozen-bias", "update_parameters", "bias + learning_rate * error", "bias"),
    ],
    "gradient-descent": [
        ("sum-for-mean", "compute_gradient", "len(xs)", "1"),
        ("doubled-gradient", "compute_gradient", "len(xs)", "len(xs) / 2"),
        ("halved-gradient", "compute_gradient", "len(xs)", "len(xs) * 2"),
        ("flipped-sign", "compute_gradient", "w * x + b - t", "t - (w * x + b)"),
        ("missing-bias", "compute_gradient", "w * x + b", "w * x"),
        ("missing-input", "compute_gradient", "error * x", "error"),
        ("overwritten-sum", "compute_gradient", "+=", "="),
        ("swapped-results", "compute_gradient", "dw / count, db", "db / count, dw"),
        ("early-return", "compute_gradient", "count = len(xs)\n", "    count = len(xs)\n    "),
        ("rounded-result", "fit_line", "return w, b", "return round(w, 3), round(b, 3)"),
        ("flipped-sign", "fit_line", "-=", "+="),
        ("missing-learning-rate", "fit_line", "learning_rate * ", ""),
        ("frozen-bias", "fit_line", "b -= learning_rate * db", ""),
        ("epoch-count", "fit_line", "range(epochs)", "range(1, epochs)"),
        ("early-return", "fit_line", "return w, b", "    return w, b"),
        ("stale-gradient", "fit_line", "gradient(w, b,", "gradient(0, 0,"),
        ("sequential-update", "fit_line", "* db", "* compute_gradient(w, b, xs, targets)[1]"),
        (
            "update-per-row",
            "fit_line",
            "epoch in range(epochs)",
            "xs, targets in [([x], [t]) for x, t in zip(xs, targets)] * epochs",
        ),
    ],
    "backprop": [
        ("weight-numbering", "compute_output", "(w1, w2, w3,", "(w1, w3, w2,"),
        ("missing-bias", "compute_output", " + b3", ""),
        ("missing-activation", "compute_output", "return sigmoid", "return "),
        ("flipped-sigmoid", "compute_output", "sigmoid(", "(lambda z: sigmoid(-z))("),
        ("flipped-sign", "compute_gradients", "o - target", "target - o"),
        ("rounded-result", "compute_output", OUTPUT, f"round({OUTPUT})"),
        ("rounded-result", "compute_output", OUTPUT, f"round({OUTPUT}, 4)"),
        ("wrong-shape", "compute_gradients", "d3 * h2]", "d3 * h2, d1, d2, d3]"),
        ("derivative-argument", "compute_gradients", "h1 * (1 - h1)", f"{Z1} * (1 - {Z1})"),
        ("doubled-gradient", "compute_gradients", "d3 = ", "d3 = 2 * "),
        ("missing-output-derivative", "compute_gradients", " * o * (1 - o)", ""),
        (
            "missing-hidden-derivative",
            "compute_gradients",
            " * h1 * (1 - h1), d3 * w6 * h2 * (1 - h2)",
            ", d3 * w6",
        ),
        ("missing-activation-derivative", "compute_gradients", "return [d1", NO_DERIVATIVES),
        ("wrong-backward-weight", "compute_gradients", "d3 * w6", "d3 * w5"),
        ("missing-backward-weight", "compute_gradients", "d1, d2 = ", "w5 = w6 = 1; d1, d2 = "),
        ("missing-input", "compute_gradients", "return [d1", "x1 = x2 = 1; return [d1"),
        ("weight-numbering", "compute_gradients", "d2 * x1, d1 * x2", "d1 * x2, d2 * x1"),
    ],
    "autodiff": [
        ("caret-for-power", "__pow__", "self.data**n", "self.data ^ n"),
        ("local-derivative", "backward, __mul__", "(other.data, self.data)", "(1, 1)"),
        ("local-derivative", "backward, __pow__", "(n - 1)", "n"),
        ("local-derivative", "backward, relu", "float(self.data > 0)", "max(self.data, 0)"),
        ("local-derivative", "backward, relu", "float(self.data > 0)", "1"),
        ("relu-tie", "backward, relu", "> 0", ">= 0"),
        ("item-for-sequence", "backward, __pow__", "(self,)", "(self)"),
        ("zero-gradients", "backward, __add__", "self.grad = 1.0", ""),
        ("zero-gradients", "backward, __add__", "visit(self)", ""),
        ("none-result", "backward, __add__", "reversed(nodes)", "nodes.reverse()"),
        ("missing-chain-rule", "backward, several operations", "node.grad * ", ""),
        ("backward-order", "backward, several operations", "reversed(nodes)", "nodes"),
        ("persistent-state", "backward, a second call", "nodes = []", GLOBAL_NODES),
        ("overwritten-gradient", "backward, reused leaves", "+=", "="),
        ("backward-order", "backward, reused nodes", POST_ORDER, PRE_ORDER),
        ("backward-order", "backward, reused nodes", "node not in nodes", "True"),
    ],
    "net": [
        ("identical-weights", "Neuron", "random.uniform(-1, 1)", "0.0"),
        ("missing-bias", "Neuron", ") + self.bias", ")"),
        ("missing-activation", "Neuron", "z.relu()", "z"),
        ("missing-bias-parameter", "Neuron", " + [self.bias]", ""),
        ("parameter-order", "Neuron", "self.weights + [self.bias]", "[self.bias] + self.weights"),
        ("shared-object", "Layer", " for _ in range(neuron_count)]", "] * neuron_count"),
        ("shared-object", "Neuron", " for _ in range(input_count)]", "] * input_count"),
        ("persistent-state", "Neuron", "return self.weights + [self.bias]", APPEND_BIAS),
        ("number-for-value", "Neuron", "sum(w * x", "sum(w.data * x"),
        ("no-update", "train", "loss.backward()", "loss.backward"),
        ("extra-activation", "Net", "i < count - 1", "True"),
        ("number-for-value", "train", "net(row)[0]", "net(row)[0].data"),
        ("list-for-number", "train", "net(row)[0]", "net(row)"),
        ("never-zeroed", "train", ZERO_GRADIENTS, ""),
        ("no-update", "train", "p.data -=", "p -="),
        ("flipped-sign", "train", "-=", "+="),
        ("doubled-gradient", "train", "** 2 / 2", "** 2"),
        ("missing-learning-rate", "train", "learning_rate * ", ""),
    ],
}


class CheckerCase(TestCase):
    def check_sources(self, exercise, *sources, timeout=60):
        paths = [self.write_file(source, f"student{i}.py") for i, source in enumerate(sources)]
        return check_solutions(exercise, paths, timeout=timeout)

    def find_first_failure(self, results):
        return next(result for result in results if result.status != "passed")

    def assert_statuses(self, results, expected):
        self.assertEqual({result.status for result in results}, {expected}, results)


class Solutions(CheckerCase):
    def test_two_different_solutions_pass_with_several_seeds(self):
        for exercise in EXERCISES:
            solutions = create_solution(exercise), ALTERNATIVES[exercise]
            # The checker seeds its random cases with the source text.
            sources = [f"{source}\n# {seed}" for source in solutions for seed in range(2)]
            for index, results in enumerate(self.check_sources(exercise, *sources)):
                with self.subTest(exercise=exercise, index=index):
                    self.assert_statuses(results, "passed")

    def test_rounding_never_fails_a_correct_solution(self):
        for exercise, seed in product(EXERCISES, range(5)):
            with self.subTest(exercise=exercise, seed=seed):
                reference, solution = (
                    import_module(f"minineuron.exercises.{get_module_name(exercise)}"),
                    {},
                )
                exec(create_solution(exercise).partition("if __name__ ==")[0], solution)
                for case in [
                    *task.cases
                    for task in reference.create_tasks(Random(seed))
                    if not task.expected  # Without stored results, `reference` computes them.
                ]:
                    expected = evaluate_case(re.sub(r"\b\w+=", "", case), vars(reference))
                    self.assertTrue(is_close(evaluate_case(case, solution), expected), case)

    def test_the_net_exercise_passes_with_the_students_value_class(self):
        self.write_file(create_solution("autodiff"), "autodiff.py")
        source = create_solution("net").replace("from minineuron", "from autodiff")
        self.assert_statuses(*self.check_sources("net", source), "passed")
        self.assertFalse((self.directory / "__pycache__").exists())

    def test_a_starter_file_and_an_empty_file_have_the_status_not_started(self):
        for exercise in EXERCISES:
            for results in self.check_sources(exercise, read_starter(exercise, "en"), ""):
                with self.subTest(exercise):
                    self.assert_statuses(results, "not-started")

    def test_the_own_value_hint_requires_that_the_student_imports_their_value_class(self):
        self.write_file(create_solution("autodiff", ("+=", "=")), "autodiff.py")
        source = create_solution("net").replace("from minineuron", "from autodiff")
        own, packaged = self.check_sources("net", source, create_solution("net", ("-=", "+=")))
        self.assertIn("own-value", self.find_first_failure(own).mistakes)
        self.assertNotIn("own-value", self.find_first_failure(packaged).mistakes)

    def test_looking_up_a_target_by_its_input_fails(self):
        for exercise, edit, task in [
            ("gradient-descent", ("b - t", "b - targets[xs.index(x)]"), "compute_gradient"),
            ("net", ("- target)", "- targets[rows.index(row)])"), "train"),
        ]:
            with self.subTest(exercise):
                (results,) = self.check_sources(exercise, create_solution(exercise, edit))
                self.assertEqual(self.find_first_failure(results)[:2], (task, "failed"))

    def test_a_misspelled_method_is_named(self):
        source = create_solution("autodiff").replace("def relu", "def rellu")
        (results,) = self.check_sources("autodiff", source)
        self.assertEqual(self.find_first_failure(results).similar_name, "rellu")

    def test_a_hard_coded_lookup_table_fails(self):
        cases = perceptron.create_tasks(Random(0))[0].cases
        keys = [
            evaluate_case(case, {"predict": lambda **row: str([*row.values()])}) for case in cases
        ]
        table = {key: evaluate_case(case, vars(perceptron)) for key, case in zip(keys, cases)}
        source = f"def predict(*args): return {table}.get(repr(str(list(args))), 0)"
        ((result, _),) = self.check_sources("perceptron", source)
        self.assertEqual(result.status, "failed")
        self.assertNotIn(result.input, cases)


class Mistakes(CheckerCase):
    def test_each_mistake_is_named_at_the_first_task_that_it_breaks(self):
        for exercise, edits in EDITS.items():
            sources = [create_solution(exercise, (old, new)) for _, _, old, new in edits]
            for (name, task, *edit), results in zip(edits, self.check_sources(exercise, *sources)):
                with self.subTest(exercise=exercise, edit=edit):
                    result = self.find_first_failure(results)
                    self.assertEqual((result.task, result.mistakes), (task, [name]), result)

    def test_every_described_mistake_is_tested(self):
        tested_elsewhere = {"derivative-rule", "float-only-rule", "own-value", "undefined-name"}
        tested_elsewhere |= {"exit", "keyboard-input", "top-level-code"}
        tested = {edit[0] for edits in EDITS.values() for edit in edits}
        self.assertEqual(tested | tested_elsewhere, set(MISTAKES))

    def test_sigmoids_derivative_at_the_output_instead_of_the_sum_is_diagnosed(self):
        edits = [
            (f"{y} * (1 - {y})", f"sigmoid({y}) * (1 - sigmoid({y}))") for y in ("o", "h1", "h2")
        ]
        ((_, result),) = self.check_sources("backprop", create_solution("backprop", *edits))
        self.assertEqual(result.mistakes, ["derivative-argument"])

    def test_zeros_are_not_reported_as_rounded(self):
        source = create_solution("backprop", ("d3 = ", "d3 = 0 * "))
        ((_, result),) = self.check_sources("backprop", source)
        self.assertEqual((result.status, result.mistakes), ("failed", []))

    def test_two_mistakes_at_once_are_both_named(self):
        source = create_solution("gradient-descent", ("len(xs)", "1"), ("w * x + b", "w * x"))
        ((result, _),) = self.check_sources("gradient-descent", source)
        self.assertEqual(result.mistakes, ["sum-for-mean", "missing-bias"])

    def test_an_unknown_mistake_gets_the_smallest_input_and_no_diagnosis(self):
        source = create_solution("gradient-descent", ("len(xs)", "min(len(xs), 2)"))
        ((result, _),) = self.check_sources("gradient-descent", source)
        self.assertEqual((result.status, result.mistakes), ("failed", []))
        self.assertEqual(
            evaluate_case(result.input, {"compute_gradient": lambda xs, **_: len(xs)}), 3
        )
        self.assert_close(result.actual, [1.5 * x for x in result.expected])


class AbnormalTermination(CheckerCase):
    def test_an_exception_reports_its_line_and_the_next_file_is_checked(self):
        cases = {
            "def predict(*args):\n    return (": (IMPORT_TASK, "SyntaxError", []),
            "def predict(*args):\n    return 1 / 0": ("predict", "ZeroDivisionError", []),
            "def predict(*args):\n    return misspelled": ("predict", "NameError", []),
            "def predict(*args):\n    return predict()": ("predict", "RecursionError", []),
            "def predict(*args):\n    input()": ("predict", "EOFError", ["keyboard-input"]),
            "import sys\nsys.exit(0)": (IMPORT_TASK, "SystemExit", ["exit", "top-level-code"]),
            "x = 1\nlen(x, x)": (IMPORT_TASK, "TypeError", ["top-level-code"]),
            "x = 1\nimport absent": (IMPORT_TASK, "ModuleNotFoundError", []),
        }
        *failures, last = self.check_sources("perceptron", *cases, ALTERNATIVES["perceptron"])
        for (source, expected), (result, *_) in zip(cases.items(), failures):
            with self.subTest(source):
                self.assertEqual((result.status, result.line), ("error", 2))
                actual = result.task, result.error.partition(":")[0], result.mistakes
                self.assertEqual(actual, expected)
        self.assert_statuses(last, "passed")

    def test_an_infinite_loop_reports_its_line_and_truncated_output(self):
        source = "def predict(*args):\n    while True: print('x' * 999)"
        ((result, remaining),) = self.check_sources("perceptron", source, timeout=2)
        self.assertEqual((result.status, result.line, remaining.status), ("timeout", 2, "not-run"))
        self.assertEqual(result.output, "x" * MAX_TEXT_LENGTH)

    def test_a_computation_that_blocks_other_threads_times_out(self):
        source = "import itertools\ndef predict(*args):\n    return sum(itertools.repeat(0))"
        with mock.patch.object(checker, "KILL_DELAY", 0):  # seconds from timeout to kill
            ((result, *_),) = self.check_sources("perceptron", source, timeout=2)
        self.assertEqual(result.status, "timeout")

    def test_a_process_that_exits_early_has_the_status_crashed(self):
        sources = "import os\nos._exit(0)", "import os\ndef predict(*args):\n    os._exit(0)"
        actual = [results[0][:2] for results in self.check_sources("perceptron", *sources)]
        self.assertEqual(actual, [(IMPORT_TASK, "crashed"), ("predict", "crashed")])

    def test_an_invalid_result_of_any_type_fails_and_is_truncated(self):
        values = "'1'", "[[[[0] * 999]]]", "iter(int, 1)", "float('nan')", "1j", "{}"
        sources = [f"def predict(*args):\n    return {value}" for value in values]
        for value, (result, _) in zip(values, self.check_sources("perceptron", *sources)):
            with self.subTest(value):
                self.assertEqual(result.status, "failed")
                self.assertLess(len(str(result.actual)), 2 * MAX_TEXT_LENGTH)
