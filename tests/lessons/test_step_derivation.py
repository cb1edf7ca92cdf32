"""`explain_step` and --explain, which print one training step as equations.

In them, x is an input, z a weighted sum, h a hidden output, o an output, t a target and E the loss.
`create_lesson_net` returns a 2-2-1 sigmoid net with fixed weights. `EDITS` holds
`mock.patch.object` arguments that replace the forward pass and the training step.
--signed encodes the data as -1 and 1 instead of 0 and 1.
"""

import re
from random import Random
from unittest import mock

from minineuron import Net, Value, draw, explain_step

from ..cases import EditedNetCase
from ..helpers import TestCase, create_lesson_net, create_random_net_and_options, evaluate_formula
from ..output_parsers import parse_equations


class EditedNets(EditedNetCase):
    def test_the_derivation_shows_the_values_of_patched_code(self):
        for owner, attribute, replacement in self.EDITS:
            with self.subTest(attribute), mock.patch.object(owner, attribute, replacement):
                net = create_lesson_net()
                texts = [
                    explain_step(net, [0, 1], [1], learn_bias=False),
                    self.run_successfully("--explain"),
                ]
                (output,) = net.predict([[0, 1]])[0]
                self.assertIn(f"{output:.4f}", draw(net, [0, 1]))
                net.fit([[0, 1]], [1], epochs=1, learn_bias=False)
                expected = {"o1": f"{output:.4f}", "w5": f"{net.weights[1][0][0]:.4f}"}
                for text in texts:
                    actual = {x: re.search(rf"\n  {x} = (.* = )?(.*)", text)[2] for x in expected}
                    self.assertEqual(actual, expected)
                    self.assertEqual("has been edited" in text, attribute == "step")


class ExplainStep(TestCase):
    def assert_parameters_match(self, lines, net):
        results = {line[0]: float(line[-1]) for line in lines}
        for name, parameter in net.named_parameters().items():
            self.assert_close(results[name], parameter.data, 6e-5)

    def test_the_arithmetic_is_correct_under_every_option(self):
        for options in [
            "--momentum 0.5 --batch 3",
            "--optimizer adam --loss cross-entropy",
            "--batch 4 --signed --activation 2/(1+exp(-z))-1 --loss (t-o)^2",
        ]:
            with self.subTest(options):
                arguments = ["--data", "xor", "--learn-bias", "--epochs", 2, *options.split()]
                text = self.run_successfully(*arguments, "--explain", columns=200)
                lines = [x for x in parse_equations(text[: text.index("== summary")]) if len(x) > 2]
                lines = [
                    x for x in lines if re.fullmatch(r"[\w/]+", x[0]) and "-" not in x[-1][1:4]
                ]
                for *_, formula, result in lines:
                    if not re.search(r"\b[a-z]\d|dE|\bt\b", formula):
                        self.assertAlmostEqual(evaluate_formula(formula), float(result), delta=3e-4)
                record = self.run_json(*arguments)
                net = Net.from_weights(record["weights"], record["biases"])
                self.assert_parameters_match(lines, net)

    def test_the_first_step_of_the_default_net_has_the_expected_equations(self):
        text = explain_step(create_lesson_net(), [0, 1], [1])
        for line in [
            "z1 = w1*x1 + w3*x2 + b1 = 0.1*0 + (-0.7)*1 + 0 = -0.7000",
            "dE/do1 = o1 - t = 0.5735 - 1 = -0.4265",
            "dE/dz3 = dE/do1 * o1*(1 - o1) = -0.4265 * 0.2446 = -0.1043",
            "dE/dw5 = dE/dz3 * h1 = -0.1043 * 0.3318 = -0.0346",
            "w5 = 0.2000 - 0.25 * (-0.0346) = 0.2087",
        ]:
            with self.subTest(line):
                self.assertIn(f"  {line}\n", text)

    def test_the_derived_update_of_any_net_is_that_of_fit(self):
        rng = Random(8)
        for case in range(40):
            net, options = create_random_net_and_options(rng)
            row, targets, loss = options["rows"][0], options["targets"][0], options["loss"]
            with self.subTest(case=case):
                text = explain_step(net, row, targets, rate=0.5, loss=loss)
                self.assert_fits_width(text)
                net.fit([row], [targets], epochs=1, rate=0.5, loss=loss)
                self.assert_parameters_match(parse_equations(text), net)


class ExtraParameters(TestCase):
    def test_frozen_biases_do_not_freeze_other_parameters(self):
        class ScaledNet(Net):
            def __call__(self, row):
                return [self.scale * output for output in super().__call__(row)]

        net = ScaledNet([1, 1], "linear")
        net.scale = Value(2.0)
        text = explain_step(net, [1], [1], learn_bias=False)
        self.assertEqual(("dE/dscale" in text, "dE/db1" in text), (True, False))
