"""`draw`, which returns a model's diagram as text.

X1, H1 and O1 name input, hidden and output nodes. `create_lesson_net` returns a 2-2-1 sigmoid net
with fixed weights. `since` is an earlier model, or its weights by name, from which changes are
shown. `parse_text_edges` maps each weight's name to (value, source nodes, destination nodes).
"""

import copy
import re

from minineuron import Layer, Module, Net, Neuron, Perceptron, Value, draw

from ..helpers import TestCase, create_lesson_net, run_python
from ..output_parsers import parse_text_edges


class Container(Module):
    def __init__(self, **attributes):
        vars(self).update(attributes)


class Draw(TestCase):
    def test_a_neuron_and_a_layer_are_drawn_alone(self):
        self.assertEqual(parse_text_edges(draw(Neuron(3)))["w3"][1:], ({"X3"}, {"O1"}))
        self.assertEqual(parse_text_edges(draw(Layer(2, 3)))["w3"][1:], ({"X1"}, {"O3"}))

    def test_a_perceptron_is_drawn_with_its_bias(self):
        self.assertEqual(
            parse_text_edges(draw(Perceptron.from_weights([2, 1], -3), [1, 1], 1))["b1"][0], -3
        )

    def test_a_row_of_the_wrong_size_is_rejected(self):
        self.assertRaisesRegex(
            ValueError, "2 inputs, but got 3", draw, create_lesson_net(), [1, 2, 3]
        )

    def test_weights_are_annotated_with_gradients_and_changes(self):
        net = create_lesson_net()
        before = copy.deepcopy(net)
        (0.5 * (net([0, 1])[0] - 1) ** 2).backward()
        self.assertIn("w5 =  0.2000 [-0.0346]", draw(net, gradients=True))
        net.fit([[0, 1]], [1], epochs=1)
        self.assertIn("w5 =  0.2087 (+0.0087)", draw(net, since=before))
        text = draw(net, since=before, amounts=False)  # Only the sign is shown: ^ is an increase.
        self.assertEqual(re.findall(r"(w\d) = \S*\s*[\d.]+\^", text), ["w3", "w5", "w6", "w4"])

    def test_since_may_list_the_weights_in_any_order(self):
        net = Net.from_weights([[[2, 3]]], [[1]])
        self.assertIn("w2 =  3.0000 (+0.5000)", draw(net, since={"b1": 1, "w2": 2.5, "w1": 2}))

    def test_a_value_rejects_the_options_of_a_model(self):
        self.assertRaisesRegex(ValueError, "not to a Value", draw, Value(1.0), inputs=[1])

    def test_names_are_escaped_and_long_ones_move_to_a_legend(self):
        diagram = draw(Net([2, 1]), names=["\x1b[2J", "a" * 50])
        self.assertRegex(diagram, r"(?s)\(\\x1b\[2J\).*X2 is a{50}")

    def test_a_constant_bias_and_a_shared_weight_are_drawn(self):
        net = Net.from_weights([[[2, 3]]])
        (neuron,) = net.neurons()
        neuron.weights[1], neuron.bias = neuron.weights[0], 0.5
        values = {name: value for name, (value, *_) in parse_text_edges(draw(net)).items()}
        self.assertEqual(values, {"w1": 2, "w2": 2, "b1": 0.5})

    def test_drawing_a_net_imports_no_data_or_svg_module(self):
        script = (
            "import sys, minineuron as m; m.draw(m.Net([2, 1]), [0, 1], 1); print(*sys.modules)"
        )
        modules = run_python("-c", script).out
        self.assertIn("minineuron.render.drawing", modules)
        self.assertNotRegex(modules, r"minineuron\.(data|tabular\.model|render\.svg)")


class DrawModule(TestCase):
    def test_each_component_is_drawn_once_under_its_attribute_path(self):
        layer, neuron, net = Layer(2, 3), Neuron(3), Net([2, 2, 1])
        model = Container(cell=layer, blocks=[Container(gate=neuron, tied=layer), net])
        model.blocks[0].parent = model
        expected = [" cell:", draw(layer), " blocks.0.gate:", draw(neuron), " blocks.1:", draw(net)]
        self.assertEqual(draw(model), "\n\n".join(expected))

    def test_parameters_outside_the_layers_are_listed(self):
        text = draw(Container(cell=Layer(1, 1), gain=Value(1.0)))
        self.assertEndsWith(text, "parameters outside these layers: gain")

    def test_weights_are_annotated_with_gradients_and_changes(self):
        model = Container(gate=Neuron(1))
        earlier = model.copy()
        model.gate.bias.data, model.gate.bias.grad = 0.25, 3.0
        self.assertIn("b1 =  0.2500 [3.0000]", draw(model, gradients=True))
        self.assertIn("b1 =  0.2500 (+0.2500)", draw(model, since=earlier))

    def test_an_error_states_why_a_module_cannot_be_drawn(self):
        model = Container(gate=Neuron(1))
        cases = [
            ("no Net, Layer or Neuron", Container(gain=Value(1.0)), {}),
            ("how its layers connect", model, {"inputs": [1]}),
            ("earlier copy", model, {"since": Container(other=Neuron(1))}),
        ]
        for message, module, options in cases:
            with self.subTest(message), self.assertRaisesRegex(ValueError, message):
                draw(module, **options)
