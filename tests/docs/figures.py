"""Regenerate the figures of the course in minineuron/docs/course: python -m tests.docs.figures

`decision_map` plots a classifier's decision regions, and `draw` a net or a computation graph. The
`descend` command runs gradient descent on a formula, at the learning rate `--rate`. The lesson net
is the fixed 2-2-1 net of the package's tutorial.
"""

import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from minineuron import Net, Perceptron, Value, decision_map, draw, ops, perceptron_plot
from minineuron.render.colors import PALETTE
from minineuron.render.plot import Axis, Curve, Plot
from minineuron.render.svg_plot import render_plots_svg

from ..helpers import BINARY_ROWS, ROOT, XOR, create_lesson_net, run_command

FIGURES_DIRECTORY = ROOT / "minineuron" / "docs" / "course" / "figures"
# For each figure: the command that the course shows, and the stem of the SVG file that it writes.
COMMAND_FIGURES = {
    "learning-rates": ('descend "x^2" x=1 --rate 0.1,0.9,1.1 --steps 4', "path"),
    # An ill-conditioned quadratic, on which gradient descent oscillates.
    "valley": ('descend "x^2 + 5*y^2" x=4 y=1 --rate 0.17', "path"),
    "overfitting": ("train circle --rows 400 --test 0.9 --noise 0.25 --epochs 500 --l2 0", "loss"),
}


def render_command_figure(command, file_stem):
    with TemporaryDirectory() as directory:
        result = run_command(*shlex.split(command), "--svg", directory, "--lang", "en")
        assert result.status == 0, result.err
        return Path(directory, f"{file_stem}.svg").read_text("utf-8")


def render_activations():
    curves = [
        Curve(lambda zs, op=op: [op(z) for z in zs], "*", color, op.name)
        for op, color in zip([ops.sigmoid, ops.tanh, ops.relu], PALETTE)
    ]
    return render_plots_svg([Plot("", Axis("z", (-5, 5)), Axis("output", (-1.2, 2)), curves)])


def render_computation_graph():
    x, y, z = Value(-2, "x"), Value(5, "y"), Value(-4, "z")
    result = (x + y) * z
    result.backward()
    return draw(result).svg


def render_figures():
    """Return the SVG of each figure by name."""
    perceptron = Perceptron.from_weights([1, 1], -1.5)
    xor_net = Net.from_weights([[[20, 20], [20, 20]], [[20, -20]]], [[-10, -30], [-10]])
    return {
        "perceptron": perceptron_plot(perceptron, BINARY_ROWS, [0, 0, 0, 1]).svg,
        "activations": render_activations(),
        "xor": decision_map(xor_net, BINARY_ROWS, XOR).svg,
        "xor-net": draw(xor_net).svg,
        "lesson-net": draw(create_lesson_net(), [0, 1], [1]).svg,
        "graph": render_computation_graph(),
    } | {name: render_command_figure(*source) for name, source in COMMAND_FIGURES.items()}


if __name__ == "__main__":
    for name, svg in render_figures().items():
        (FIGURES_DIRECTORY / f"{name}.svg").write_text(svg, "utf-8", newline="\n")
