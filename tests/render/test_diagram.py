"""Network diagrams: the gradients of a backward pass, and the selected weight.

`create_lesson_net` returns a 2-2-1 sigmoid net with fixed weights. X1, H1 and O1 name input, hidden
and output nodes. A gradient is printed in [brackets], and the selected weight between > and <.
"""

import re
from random import Random

from minineuron import Net, draw
from minineuron.render.diagram import create_backward_diagram, create_diagram
from minineuron.render.drawing import render_diagram, render_diagram_text

from ..helpers import TestCase, create_lesson_net, sigmoid
from ..output_parsers import find_texts


class BackwardPass(TestCase):
    def test_the_gradients_are_those_of_the_delta_rule(self):
        h1, h2 = sigmoid(-0.7), sigmoid(0.3)
        output = sigmoid(0.2 * h1 + 0.4 * h2)
        delta = (output - 1) * output * (1 - output)
        deltas = [delta * 0.2 * h1 * (1 - h1), delta * 0.4 * h2 * (1 - h2), delta]
        figure = render_diagram(create_backward_diagram(create_lesson_net(), [0, 1], 1), 120)
        self.assertIn(f"w5 =  0.2000 [{delta * h1:.4f}]", figure)
        texts = find_texts(figure.svg)
        self.assertEqual(texts[texts.index("w5 = 0.2000") - 1], f"[{delta * h1:.4f}]")
        for name, offset, expected in zip(["H1", "H2", "O1"], [2, 2, 3], deltas):
            with self.subTest(name):
                self.assertEqual(texts[texts.index(name) + offset], f"[{expected:.4f}]")
                self.assertRegex(figure, rf"(?m)(?<![\d] )\[{expected:.4f}\]")

    def test_existing_gradients_are_neither_used_nor_changed(self):
        net = create_lesson_net()
        expected = create_backward_diagram(net, [0, 1], 1)
        for parameter in net.parameters():
            parameter.grad = 7.0
        self.assertEqual(create_backward_diagram(net, [0, 1], 1), expected)
        self.assertEqual({parameter.grad for parameter in net.parameters()}, {7.0})

    def test_the_loss_function_is_an_option(self):
        diagram = create_backward_diagram(create_lesson_net(), [0, 1], 1, loss="cross-entropy")
        self.assertEqual(diagram.layers[-1].nodes[0].gradient, "-0.4265")  # output - target

    def test_a_backward_diagram_omits_weight_values_to_fit_80_columns(self):
        text = render_diagram_text(create_backward_diagram(create_lesson_net(), [0, 1], 1), 80)
        self.assertIn(" w5 [-0.0346] ", text)
        self.assertNotIn("continued", text)  # the heading of layers that wrap below the others

    def test_text_shows_each_neurons_gradient_apart_from_that_of_its_bias(self):
        rng = Random(5)
        for _ in range(60):
            sizes = [rng.choice([1, 1, 2, 3, 9]) for _ in range(rng.randint(2, 4))]
            with self.subTest(sizes=sizes):
                diagram = create_backward_diagram(Net(sizes), [1] * sizes[0], [0] * sizes[-1])
                neurons = [*layer.nodes for layer in diagram.layers[1:]]
                for node in neurons:
                    node.weights[:] = [w._replace(annotation_value=9.0) for w in node.weights]
                text = render_diagram_text(diagram, 80)
                self.assert_fits_width(text)
                self.assertEqual([node.name for node in neurons if node.gradient not in text], [])


class Selection(TestCase):
    def test_a_selected_weight_is_marked_without_color_or_a_layout_change(self):
        net = create_lesson_net()
        for name in net.named_parameters():
            with self.subTest(name):
                text = render_diagram_text(create_diagram(net).select_weight(name), 80)
                self.assertEqual(re.findall(r">([wb]\d) = +\S+<=", text), [name])
                unmarked = re.sub(r">([wb].*?)<", r" \1 ", text)
                self.assertEqual(unmarked.replace("=", "-"), draw(net).replace("=", "-"))

    def test_color_adds_reverse_video(self):
        diagram = create_diagram(create_lesson_net()).select_weight("b1")
        self.assertIn("\x1b[7m>b1 =", render_diagram_text(diagram, 80, color=True))

    def test_a_table_and_a_heatmap_mark_the_selected_weight(self):
        for sizes in [4, 20, 1], [30, 30]:
            with self.subTest(sizes=sizes):
                net = Net(sizes)
                text = render_diagram_text(create_diagram(net).select_weight("w7"), 80)
                expected = f"{net.named_parameters()['w7'].data:.4f}"
                self.assertEqual(re.findall(r">(?:w7 = )?(\S+)<", text), [expected])

    def test_an_unknown_name_is_rejected(self):
        with self.assertRaisesRegex(ValueError, "no weight or bias named 'w7'"):
            create_diagram(create_lesson_net()).select_weight("w7")
