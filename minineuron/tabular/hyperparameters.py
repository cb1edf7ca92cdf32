"""The hyperparameters of a training run, and their defaults for a given table."""

from collections.abc import Mapping, Sequence
from math import ceil, dist, fsum, hypot
from random import Random
from typing import Any, NamedTuple

from ..data.preparation import PreparedData
from ..i18n.messages import Argument, Message
from ..net import Net, create_rng, validate_sizes
from ..validation import validate_choice, validate_integer, validate_positive

MAX_PARAMETER_UPDATES = 60_000_000  # parameters x rows x epochs, which limits the default epochs
COMPILE_COST_IN_ROWS = 1000  # Compiling a large net takes as long as training it on this many rows.
MAX_FIRST_LAYER_WEIGHTS = 25_000  # by default, to bound the compile time
MAX_ADAM_PARAMETERS = 5_000  # by default, because Adam's step costs three times SGD's
LARGE_NET_MIN_PARAMETERS = 1000


class Hyperparameters(NamedTuple):
    """The settings of a run, by the names of the parameters of `train`."""

    hidden: Sequence[int]
    activation: str
    spread: float  # multiplies the first layer's initial weights; 0 zeroes those of every layer
    loss: str
    optimizer: str
    rate: float
    schedule: str  # the learning rate is constant if "steady", and decays linearly if "falling"
    batch: int
    l2: float
    epochs: int
    stop_at: float  # the loss at which training stops
    patience: int  # the epochs without improvement after which training stops; 0 disables this

    def get_learning_rate(self, epoch: int) -> float:
        """Return the learning rate in `epoch`, which counts from 1."""
        return self.rate * (1 - (epoch - 1) / self.epochs if self.schedule == "falling" else 1)


def choose_hyperparameters(data: PreparedData, requested: Mapping[str, Any]) -> Hyperparameters:
    """Keep the `requested` values that are not None, and choose the others to suit `data`."""
    given = {name: value for name, value in requested.items() if value is not None}
    target, row_count = data.schema.target, len(data.train.rows)
    input_count, output_count = len(data.train.rows[0]), len(target.output_names)
    class_count = len(target.labels)
    # With few inputs, or in a truth table, assume that the decision boundary is strongly nonlinear.
    is_nonlinear = data.is_truth_table or input_count <= 2

    hidden_size = 16 if output_count < 4 else 32 if output_count < 16 else 64
    hidden_size = max(4, min(hidden_size, MAX_FIRST_LAYER_WEIGHTS // input_count))
    sizes = [3 * input_count] if data.is_truth_table else [16, 8] if is_nonlinear else [hidden_size]
    sizes = given.get("hidden", sizes)
    hidden = [sizes] if isinstance(sizes, int) else list(sizes)
    hidden = [] if hidden == [0] else hidden
    parameter_count = validate_sizes([input_count, *hidden, output_count])
    loss = given.get("loss", target.loss)
    if loss != "squared" and not class_count:
        raise ValueError(Message("regression needs {loss}", loss=Argument("loss", "squared")))
    # Compiled code skips an inactive relu, which saves much time in a large net.
    is_small = parameter_count < LARGE_NET_MIN_PARAMETERS
    prefers_tanh = is_nonlinear or (class_count > 2 and is_small)
    activation = given.get("activation", "tanh" if prefers_tanh else "relu")
    spread = 2 if data.is_truth_table else 3 if is_nonlinear else 0.5 if input_count > 20 else 1
    spread = given.get("spread", spread if hidden else 1)

    # SGD row by row is the fastest. But only Adam fits a strongly nonlinear boundary, and only
    # in classification are the gradients bounded, so that a high learning rate is safe.
    prefers_sgd = parameter_count > MAX_ADAM_PARAMETERS or (class_count and not is_nonlinear)
    optimizer = given.get("optimizer", "sgd" if prefers_sgd else "adam")
    if optimizer == "sgd":
        rate, batch = _choose_sgd_rate(data), 1
    else:
        rate = 0.03 if data.is_truth_table or not hidden else 0.01
        batch = min(row_count, max(16, min(128, row_count // 50)))
    rate = given.get("rate", rate)
    batch = validate_integer(Argument("batch"), given.get("batch", batch))
    constant_rate_options = {"rate", "optimizer", "stop_at", "patience"}
    uses_constant_rate = is_nonlinear or given.keys() & constant_rate_options
    schedule = given.get("schedule", "steady" if uses_constant_rate else "falling")
    validate_choice("schedule", schedule, ("steady", "falling"))
    l2 = given["l2"] if "l2" in given else _choose_l2(data, parameter_count)

    epochs, stop_at, patience = _choose_stopping(data, schedule, batch, is_nonlinear)
    if "epochs" in given:  # They all run, unless a stopping criterion is given too.
        stop_at = patience = 0
    stop_at = given.get("stop_at", stop_at)
    for name, value in {"spread": spread, "rate": rate, "l2": l2, "stop_at": stop_at}.items():
        validate_positive(Argument(name), value, allow_zero=True)
    patience = validate_integer(Argument("patience"), given.get("patience", patience), minimum=0)
    max_epochs = (MAX_PARAMETER_UPDATES // parameter_count - COMPILE_COST_IN_ROWS) // row_count
    epochs = given.get("epochs", max(3, min(epochs, max_epochs)))
    epochs = validate_integer(Argument("epochs"), epochs)
    training = loss, optimizer, rate, schedule, batch, l2
    return Hyperparameters(hidden, activation, spread, *training, epochs, stop_at, patience)


def create_net(data: PreparedData, hyperparameters: Hyperparameters) -> Net:
    """Return the initial net. If `spread` exceeds 1, the first layer's biases are random too."""
    target, scale = data.schema.target, hyperparameters.spread
    sizes = [len(data.train.rows[0]), *hyperparameters.hidden, len(target.output_names)]
    net = Net(sizes, hyperparameters.activation, target.activation, data.seed)
    rng = create_rng(data.seed)
    for neuron in net.layers[0].neurons if scale else net.neurons():
        bias = rng.uniform(-scale, scale) if scale > 1 else 0
        neuron.set_weights([w.data * scale + 0.0 for w in neuron.weights], bias)  # not -0.0
    # An input that is always 0 gives its weights no gradient, so random ones would stay random.
    for index in range(sizes[0]):
        if not any(row[index] for row in data.train.rows):
            for neuron in net.layers[0].neurons:
                neuron.weights[index].data = 0.0
    return net


def _choose_sgd_rate(data: PreparedData) -> float:
    """Return the default learning rate of SGD.

    A step changes a neuron's weighted sum by rate * gradient * (1 + |row|^2), so the rate is
    inversely proportional to 1 + |row|^2.
    """
    rows = data.train.rows
    norms = [1 + hypot(*row) ** 2 for row in rows[:: 1 + len(rows) // 200]]
    rate = 1.1 * len(norms) / fsum(norms) if data.schema.target.labels else 0.1 / max(norms)
    return _round_to_one_digit(min(0.1, rate))


def _choose_l2(data: PreparedData, parameter_count: int) -> float:
    """Return the default L2 strength, which is higher for noisier data."""
    noise, class_count = _estimate_noise(data), len(data.schema.target.labels)
    is_large = parameter_count > LARGE_NET_MIN_PARAMETERS
    if data.is_truth_table or (class_count and noise <= 0.1 and is_large):
        return 0  # Clean data needs no penalty, which in a large net takes time.
    maximum = 0.004 if class_count > 2 else 0.02
    return _round_to_one_digit(min(maximum, min(4, 0.05 + 15 * noise) / len(data.train.rows)))


def _choose_stopping(
    data: PreparedData, schedule: str, batch_size: int, is_nonlinear: bool
) -> tuple[int, float, int]:
    """Return the defaults of `epochs`, `stop_at` and `patience`."""
    row_count, is_classification = len(data.train.rows), bool(data.schema.target.labels)
    steps = ceil(row_count / batch_size)  # in one epoch
    if schedule == "falling":  # The learning rate must decay fully, so there is no early stopping.
        return max(10, min(100, (7000 if batch_size == 1 else 2500) // steps)), 0.0, 0
    epochs = max(300 if is_nonlinear else 100, (5000 if data.is_truth_table else 800) // steps)
    stop_at = 0.002 if is_classification else 0
    if data.is_truth_table:  # A summed cross-entropy below log(2) leaves no row misclassified.
        stop_at = min(0.01, 0.3 / row_count) if is_classification else 1e-5
    return epochs, _round_to_one_digit(stop_at), max(10, min(epochs // 4, 1000 // steps))


def _estimate_noise(data: PreparedData) -> float:
    """Return how much nearest neighbors disagree: about 0 for clean data, and 0.5 for noise."""
    target, targets = data.schema.target, data.train.targets
    rows = list(map(tuple, data.train.rows))
    sample, errors = Random(0).sample(range(len(rows)), min(len(rows), 400)), []
    for i in sample[:60]:
        distances = {j: dist(rows[i], rows[j]) for j in sample if j != i} or {i: 0}
        radius = min(distances.values()) + 1e-9  # Float error must not break a tie.
        difference = targets[i] - targets[min(j for j, x in distances.items() if x <= radius)]
        errors.append(difference != 0 if target.labels else (difference / target.scale) ** 2 / 4)
    return fsum(errors) / len(errors)


def _round_to_one_digit(x: float) -> float:
    return float(f"{x:.1g}")
