"""minineuron: a neural network small enough to read and clear enough to check by hand.

Read perceptron.py, ops.py, value.py, net.py and training.py, in that order. The manual is in
the subdirectory docs/.
"""

import sys

# This file and __main__.py must parse on older versions of Python, in order to report this.
if sys.version_info < (3, 15):  # noqa: UP036
    raise SystemExit("minineuron needs Python 3.15 or later, and this is " + sys.version.split()[0])


class _AllModules:
    """A container of every module name, for `__lazy_modules__`."""

    def __contains__(self, name):  # type: ignore[no-untyped-def]
        return True


# This makes the imports below lazy, as the `lazy` keyword would, to reduce the startup time.
# Without a bytecode cache, as in a read-only directory, each import compiles its module again.
__lazy_modules__ = _AllModules()

from .activations import log_softmax, softmax
from .compiler.predictor import jit
from .compiler.primitives import Noise, pick  # a random generator and indexing, for compiled code
from .data.datasets import dataset
from .data.readers import read_csv
from .data.table import Table
from .lessons.step_derivation import explain_step
from .net import Layer, Module, Net, Neuron
from .ops import Op, maximum, minimum
from .optimizers import Optimizer
from .perceptron import Perceptron
from .render.curves import loss_curve
from .render.drawing import draw
from .render.equations import explain
from .render.maps import decision_map, fitted_curve, neuron_maps  # plots over the input space
from .render.perceptron_plots import perceptron_plot
from .reports.training import report
from .serialization.exports import export
from .serialization.json_format import load, save
from .symbolic.derivatives import grad
from .symbolic.formulas import formula
from .symbolic.gradient_check import check_gradient
from .tabular.model import Model  # a net with the preprocessing of a table's columns
from .tabular.run import train
from .trainer import DivergenceError, History, compile_step, minimize
from .value import Value, dot
from .worksheets.generation import worksheet

__version__ = "0.4.0"
__all__ = [
    "DivergenceError",
    "History",
    "Layer",
    "Model",
    "Module",
    "Net",
    "Neuron",
    "Noise",
    "Op",
    "Optimizer",
    "Perceptron",
    "Table",
    "Value",
    "check_gradient",
    "compile_step",
    "dataset",
    "decision_map",
    "dot",
    "draw",
    "explain",
    "explain_step",
    "export",
    "fitted_curve",
    "formula",
    "grad",
    "jit",
    "load",
    "log_softmax",
    "loss_curve",
    "maximum",
    "minimize",
    "minimum",
    "neuron_maps",
    "perceptron_plot",
    "pick",
    "read_csv",
    "report",
    "save",
    "softmax",
    "train",
    "worksheet",
]
