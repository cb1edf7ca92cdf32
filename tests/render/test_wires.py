"""The edges of a net's text diagram. X1, H1 and O1 name input, hidden and output nodes."""

import re
from itertools import count
from random import Random

from minineuron import Net, draw

from ..helpers import TestCase
from ..output_parsers import PARAMETER_LABEL, parse_text_edges


def list_expected_edges(net):
    """Map each parameter's name to (value, {source node name}, {destination node name})."""
    numbers = count(1)
    names = [[f"X{i + 1}" for i in range(net.sizes[0])]]
    names += [[f"H{next(numbers)}" for _ in range(size)] for size in net.sizes[1:-1]]
    names.append([f"O{i + 1}" for i in range(net.sizes[-1])])
    weights, biases = [], []
    for sources, neurons, matrix in zip(names, names[1:], net.weights):
        for i, source in enumerate(sources):
            weights += [(row[i], {source}, {neuron}) for neuron, row in zip(neurons, matrix)]
        biases += [(0, set(), {neuron}) for neuron in neurons]
    return {f"{x}{i}": w for x, ws in [("w", weights), ("b", biases)] for i, w in enumerate(ws, 1)}


class Edges(TestCase):
    def test_every_label_is_connected_to_its_source_and_its_neuron(self):
        rng = Random(11)
        for _ in range(150):
            sizes = [rng.randint(1, 6) for _ in range(rng.randint(2, 5))]
            net, width = Net(sizes, seed=rng.randrange(99)), rng.choice([60, 80, 120])
            values = [[rng.uniform(-9, 9) for _ in range(n)] for n in (sizes[0], sizes[-1])]
            with self.subTest(sizes=sizes, width=width):
                diagram = draw(net, *values[: rng.randint(0, 2)], width=width)
                self.assert_fits_width(diagram, width)
                actual, expected = parse_text_edges(diagram), list_expected_edges(net)
                self.assertEqual(actual.keys(), expected.keys(), diagram)
                for name, (value, *nodes) in expected.items():
                    self.assertEqual(list(actual[name][1:]), nodes, f"{name}\n{diagram}")
                    self.assert_close(actual[name][0], value, 5.1e-5)

    def test_extreme_numbers_are_aligned_and_not_truncated(self):
        diagram = draw(Net.from_weights([[[123456.789, 1e-9, -0.00001, -0.0]]]))
        labels = list(re.finditer(PARAMETER_LABEL, diagram))
        self.assertEqual(
            [m[2] for m in labels], ["123456.7890", "1.0e-09", "-1.0e-05", "0.0000", "0.0000"]
        )
        self.assertEqual(len({m.end() - diagram.rindex("\n", 0, m.end()) for m in labels}), 1)
