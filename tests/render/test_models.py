"""Every figure matches a DataFrame's columns to a model's inputs by name.

`draw` renders a network diagram, `explain_step` the equations of a training step, `decision_map`
the predicted classes, and `neuron_maps` a heatmap of each hidden neuron's output. A Model is a net
with its column encodings.
"""

from minineuron import (
    Net,
    Perceptron,
    decision_map,
    draw,
    explain_step,
    neuron_maps,
    perceptron_plot,
    train,
)

from ..helpers import TestCase
from ..optional_libraries import needs_pandas

ROWS, LABELS = [[i % 6, 10.0 * (i % 5)] for i in range(24)], [0, 1] * 12


@needs_pandas
class NamedColumns(TestCase):
    def test_every_figure_matches_the_columns_by_name(self):
        import pandas as pd

        frame, net, perceptron = (
            pd.DataFrame(ROWS, columns=["a", "b"]),
            Net([2, 2, 1]),
            Perceptron(2),
        )
        net.fit(frame, LABELS, epochs=1)
        perceptron.fit(frame, LABELS, epochs=1)
        model = train(frame.assign(y=LABELS), epochs=1, features=["a*b"]).model
        figures = {
            "draw a Net": lambda rows, row: draw(net, row, pd.Series([1])),
            "draw a Perceptron": lambda rows, row: draw(perceptron, row),
            "draw a Model": lambda rows, row: draw(model, row, pd.Series([1])),
            "explain_step": lambda rows, row: explain_step(net, row, [1]),
            "decision_map of a Net": lambda rows, row: decision_map(net, rows, LABELS),
            "decision_map of a Model": lambda rows, row: decision_map(model, rows, LABELS),
            "neuron_maps": lambda rows, row: neuron_maps(net, rows),
            "perceptron_plot": lambda rows, row: perceptron_plot(perceptron, rows, LABELS),
        }
        swapped, renamed = frame[["b", "a"]], frame.rename(columns={"a": "c"})
        for name, create_figure in figures.items():
            with self.subTest(name):
                expected = create_figure(ROWS, ROWS[1])
                self.assertEqual(create_figure(swapped, swapped.iloc[1]), expected)
                self.assertRaises(ValueError, create_figure, renamed, renamed.iloc[1])
