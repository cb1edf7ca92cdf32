"""The tape records traced operations, from which the compiler generates Python code."""

from minineuron import Net, Op

from ..cases import BackendComparisonCase
from ..helpers import BINARY_ROWS, XOR


class Inlining(BackendComparisonCase):
    def test_an_operation_with_several_branches_is_called_instead_of_inlined(self):
        # The arguments are the name, the function, and its derivatives at input x and output y.
        clip = Op("clip", lambda x: -1.0 if x < -1 else 1.0 if x > 1 else x, lambda x, y: [1.0])
        net = Net([2, 2, 1], activation=clip)
        self.assertEqual(*self.fit_compiled_and_eager(net, rows=BINARY_ROWS, targets=XOR))
