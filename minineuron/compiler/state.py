"""What a training step reads and writes, and its transfer to and from generated code."""

from collections.abc import Callable, Sequence
from itertools import chain
from math import inf
from typing import Any, NamedTuple

from ..optimizers import Optimizer, Update  # Here, an Update is one weight's optimizer state.
from ..training import RowLoss
from ..value import Value

# The weights, the optimizer state for each, the learning rate and the step count. In a
# VectorProgram, each vectorized group of weights is one sublist.
type State = list[Any]


class TrainingStep(NamedTuple):
    """The arguments of `training.step`, except the batch."""

    loss: RowLoss
    optimizer: Optimizer
    l2: float = 0.0
    penalized: Sequence[Value] = ()  # the weights (autograd scalars) that `l2` regularizes


class CompileOptions(NamedTuple):
    """How to compile a step."""

    is_required: bool  # compiled=True: a user's code is compiled too, and a failure is an error.
    is_exact: bool = False  # The results must equal those of an eager run bit for bit.
    row_count: float = inf  # the number of rows that the code is expected to run on
    # A frozen Value is a leaf that the loss reads and the optimizer does not update.
    reloads_frozen: bool = False  # Read their data in each `Program.run`, instead of inlining it.


def create_checkpoint(optimizer: Optimizer) -> Callable[[], None]:
    """Return a function that restores the current parameters and optimizer state."""
    weights = [p.data for p in optimizer.parameters]
    states, rate, step_count = optimizer.states.copy(), optimizer.rate, optimizer.step_count

    def restore_checkpoint() -> None:
        for p, weight in zip(optimizer.parameters, weights):
            p.data = weight
        optimizer.states, optimizer.rate, optimizer.step_count = states.copy(), rate, step_count

    return restore_checkpoint


def get_state(optimizer: Optimizer, initial_state: Update = ()) -> State:
    """Return the State of `optimizer`. Before its first step, each weight has `initial_state`."""
    state = [p.data for p in optimizer.parameters]
    states = optimizer.states if optimizer.states[0] else [initial_state] * len(state)
    state += chain.from_iterable(states)
    state += optimizer.rate, optimizer.step_count
    return state


def set_state(optimizer: Optimizer, state: State) -> None:
    """Assign `state` to `optimizer` and its parameters."""
    count = len(optimizer.parameters)
    for p, weight in zip(optimizer.parameters, state):
        p.data = weight
    if stride := (len(state) - 2) // count - 1:  # the size of one weight's optimizer state
        optimizer.states = list(zip(*[state[count + i : -2 : stride] for i in range(stride)]))
    optimizer.rate, optimizer.step_count = state[-2:]


class Program:
    """Generated code. run(state, examples, batch_size) updates `state` and returns the loss."""

    def __init__(
        self, optimizer: Optimizer, initial_state: Update, source: str, run: Callable[..., float]
    ):
        self.optimizer, self.initial_state = optimizer, initial_state
        self.source, self.run = source, run

    def read_state(self) -> State:
        """Return the state of the model's Values and optimizer."""
        return get_state(self.optimizer, self.initial_state)

    def write_state(self, state: State) -> None:
        """Write `state` to the model's Values and optimizer."""
        set_state(self.optimizer, state)
        self.optimizer.step_count = int(self.optimizer.step_count)

    def copy_state(self, state: State) -> State:
        """Return a copy that `run` can update without changing `state`."""
        return state.copy()

    def sum_state(self, state: State) -> float:
        """Return a sum that is finite only if every number in `state` is."""
        total: float = sum(state)
        return total


class VectorProgram(Program):
    """A Program whose State has a sublist for each vector.

    layout[i] is the index of state[i] in the flat State, or a list of indices for a vector.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        initial_state: Update,
        source: str,
        run: Callable[..., float],
        layout: list[Any],
    ):
        super().__init__(optimizer, initial_state, source, run)
        self.layout = layout

    def read_state(self) -> State:
        flat = super().read_state()
        return [flat[x] if type(x) is int else list(map(flat.__getitem__, x)) for x in self.layout]

    def write_state(self, state: State) -> None:
        flat: State = [0.0] * (self.layout[-1] + 1)
        for indices, item in zip(self.layout, state):
            for index, number in [(indices, item)] if type(indices) is int else zip(indices, item):
                flat[index] = number
        super().write_state(flat)

    def copy_state(self, state: State) -> State:
        return [item.copy() if type(item) is list else item for item in state]

    def sum_state(self, state: State) -> float:
        return super().sum_state([sum(item) if type(item) is list else item for item in state])
