"""Update rules, and the Optimizer that applies one to every parameter.

A rule maps (weight, gradient, learning rate, step count, *state) to (new weight, *new state).
Its default arguments are the initial state, and the step count starts at 1.

>>> sgd(1.0, grad=2.0, rate=0.25, step_count=1)
(0.5,)
>>> momentum(1.0, grad=2.0, rate=0.25, step_count=1)  # the new weight and its velocity
(0.5, 2.0)
"""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from math import inf, isfinite
from random import Random
from typing import Any

from . import ops
from .value import Value

type Parameters = Iterable[Value | Parameters]  # autograd scalars, possibly in nested lists
type Update = tuple[float, ...]
type Rule = Callable[..., Update]


def sgd(w: float, grad: float, rate: float, step_count: int) -> Update:
    """Return (new w,) by stochastic gradient descent, which has no state."""
    return (w - rate * grad,)


def momentum(
    w: float, grad: float, rate: float, step_count: int, velocity: float = 0.0, *, beta: float = 0.9
) -> Update:
    """Return (new w, new velocity). `velocity` sums the gradients, decayed by `beta`."""
    velocity = beta * velocity + grad
    return w - rate * velocity, velocity


def adam(
    w: float, grad: float, rate: float, step_count: int, m: float = 0.0, v: float = 0.0
) -> Update:
    """Return (new w, m, v) by Adam (Kingma and Ba, 2015).

    `m` and `v` are exponential moving averages of `grad` and of its square.
    """
    m = 0.9 * m + 0.1 * grad
    v = 0.999 * v + 0.001 * grad * grad
    m_hat = m / (1 - 0.9**step_count)  # This corrects the bias from starting at 0.
    v_hat = v / (1 - 0.999**step_count)
    return w - rate * m_hat / (ops.sqrt(v_hat) + 1e-8), m, v


RULES: dict[str, Rule] = {"sgd": sgd, "momentum": momentum, "adam": adam}
# Momentum's velocity approaches 10 times the gradient. Adam's step is independent of its scale.
DEFAULT_RATES: dict[Rule, float] = {sgd: 0.25, momentum: 0.025, adam: 0.01}
KEYWORD_HINTS = {"lr": "rate", "learning_rate": "rate", "batch_size": "batch", "weight_decay": "l2"}


def suggest_parameter_names[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Decorate `function` so that PyTorch's keywords, such as `lr`, raise a helpful TypeError."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        for name in kwargs:
            if (keyword := KEYWORD_HINTS.get(name)) in function.__code__.co_varnames:
                raise TypeError(f"{function.__qualname__}() takes {keyword!r}, not {name!r}")
        return function(*args, **kwargs)

    return call


class Optimizer:
    """Applies an update `rule` to `parameters`, at the learning rate `rate`.

    With `max_grad_norm`, a gradient whose Euclidean norm is larger is scaled down to that norm.
    """

    # With __slots__, assigning to any other attribute, such as `lr`, raises AttributeError.
    __slots__ = (
        "_rate",
        "epoch_state",
        "max_grad_norm",
        "parameters",
        "rule",
        "states",
        "step_count",
    )

    @suggest_parameter_names
    def __init__(
        self,
        parameters: Parameters,
        rule: str | Rule = "sgd",
        rate: float | None = None,
        *,
        max_grad_norm: float | None = None,
    ):
        self.parameters = flatten_parameters(parameters)
        self.rule = get_rule(rule)
        self.rate = get_default_rate(self.rule) if rate is None else rate
        self.max_grad_norm = _validate_max_norm(max_grad_norm)
        self.states: list[Update] = [()] * len(self.parameters)  # for each parameter
        self.step_count = 0
        self.epoch_state = EpochState()

    def zero_grad(self) -> None:
        """Set every parameter's gradient to 0."""
        for p in self.parameters:
            p.grad = 0.0

    def step(self) -> None:
        """Update every parameter from its gradient."""
        if self.max_grad_norm is not None:
            clip_grad_norm(self.parameters, self.max_grad_norm)
        self.step_count += 1
        rate = self.rate
        for i, p in enumerate(self.parameters):
            update = self.rule(p.data, p.grad, rate, self.step_count, *self.states[i])
            p.data, self.states[i] = update[0], update[1:]

    @property
    def rate(self) -> float:
        """The learning rate, which may be changed between steps."""
        return self._rate

    @rate.setter
    def rate(self, rate: float) -> None:
        if not 0 <= rate < inf:
            raise ValueError(f"rate must be finite and 0 or more, not {rate}")
        self._rate = float(rate)  # Otherwise every weight could become a NumPy scalar.

    def state_dict(self) -> dict[str, Any]:
        """Return all that is needed to resume training, except the weights, for `json.dumps`."""
        epoch_state = self.epoch_state
        return {
            "rule": getattr(_unwrap_partial(self.rule), "__name__", ""),
            "rate": self.rate,
            "max_grad_norm": self.max_grad_norm,
            "states": [list(state) for state in self.states],
            "step_count": self.step_count,
            "epoch_count": epoch_state.epoch_count,
            "seed": epoch_state.seed,
            "rng": epoch_state.rng and list(epoch_state.rng.getstate()[1]),
        }

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Restore the result of `state_dict`. A mismatch raises ValueError and changes nothing."""
        current = self.state_dict()
        if not isinstance(state, Mapping) or state.keys() != current.keys():
            raise ValueError(f"an optimizer's state is a dict with the keys {', '.join(current)}")
        expected, actual = ((x["rule"], len(x["states"])) for x in (current, state))
        if actual != expected:
            raise ValueError(f"expected the rule and parameter count {expected}, got {actual}")
        states = [tuple(map(float, numbers)) for numbers in state["states"]]
        if not isfinite(sum(map(sum, states))):
            raise ValueError("the state has a number that is not finite")
        step_count = int(state["step_count"])
        epoch_state = EpochState(int(state["epoch_count"]), state["seed"])
        if state["rng"]:
            epoch_state.rng = Random()
            epoch_state.rng.setstate((Random.VERSION, tuple(state["rng"]), None))
        self.rate, self.max_grad_norm = state["rate"], _validate_max_norm(state["max_grad_norm"])
        self.states, self.step_count, self.epoch_state = states, step_count, epoch_state


class EpochState:
    """The epoch count and the shuffling generator, from which the next training run resumes."""

    def __init__(self, epoch_count: int = 0, seed: int | None = None):
        self.epoch_count = epoch_count
        self.seed = seed
        self.rng: Random | None = None  # It shuffles the rows, and was created from `seed`.


def _validate_max_norm(max_norm: float | None) -> float | None:
    if max_norm is not None and not 0 < max_norm < inf:
        raise ValueError(f"max_grad_norm must be finite and above 0, not {max_norm}")
    return max_norm


def clip_grad_norm(parameters: list[Value], max_norm: float) -> None:
    """Scale all the gradients by one factor, so that their Euclidean norm is at most `max_norm`."""
    grads = [p.grad for p in parameters]
    norm = ops.sqrt(ops.dot(*grads, *grads))  # Unlike `math`, `ops` can be JIT-compiled.
    scale = max_norm / ops.maximum(norm, max_norm)
    for p in parameters:
        p.grad = scale * p.grad


def get_rule(rule: str | Rule) -> Rule:
    """Return the update rule with this name, or `rule` itself if it is a function."""
    if callable(rule):
        return rule
    if rule not in RULES:
        raise ValueError(f"unknown optimizer {rule!r:.40}: choose from {', '.join(RULES)}")
    return RULES[rule]


def get_default_rate(rule: Rule) -> float:
    """Return the default learning rate of `rule`. A custom rule has that of `sgd`."""
    rates = (rate for known, rate in DEFAULT_RATES.items() if known is _unwrap_partial(rule))
    return next(rates, DEFAULT_RATES[sgd])


def _unwrap_partial(rule: Rule) -> Rule:
    return getattr(rule, "func", rule)


def flatten_parameters(parameters: Parameters) -> list[Value]:
    """Return the Values in nested lists. A shared parameter appears once."""
    if hasattr(parameters, "parameters"):
        raise TypeError("expected a list of Values: pass model.parameters(), not the model")
    flat = []
    for item in parameters:
        if isinstance(item, Value) and not item.op:
            flat.append(item)
        elif isinstance(item, list | tuple):
            flat += flatten_parameters(item)
        else:
            raise TypeError(f"a parameter must be a leaf Value, not {item!r:.40}")
    return list(dict.fromkeys(flat))
