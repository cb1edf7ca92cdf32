"""The training step: forward pass, backward pass, parameter update.

Nothing here depends on neurons: any loss that is computed from Values can be minimized. Fitting
the line y = w*x to the point (1, 3) has the loss (w - 3)**2. Its gradient at w = 0 is -6, so one
step of gradient descent sets w = w - rate * gradient = 0 - 0.25 * -6:

>>> w = Value(0.0)
>>> def compute_loss(row, targets):
...     return (w * row[0] - targets[0]) ** 2
>>> step(compute_loss, [([1], [3])], Optimizer([w], "sgd", rate=0.25))
9.0
>>> w.data
1.5

This is the package's only gradient descent step, so an edit here changes the training of every net.
trainer.py repeats it over epochs, and the compiler generates its code by tracing it.
"""

from collections.abc import Callable, Sequence

from .optimizers import Optimizer
from .value import Value

type Example = tuple[list[float], list[float]]  # (row, targets)
type RowLoss = Callable[..., Value]  # It maps (row, targets) to the loss of that example.


def step(
    compute_loss: RowLoss,
    batch: Sequence[Example],
    optimizer: Optimizer,
    l2: float = 0.0,
    penalized: Sequence[Value] = (),
) -> float:
    """Update the parameters once, by the mean gradient over `batch`. Return the summed loss.

    L2 regularization adds the gradient of l2/2 * w**2 for each weight w in `penalized`.
    """
    total_loss = 0.0
    optimizer.zero_grad()
    for row, targets in batch:
        loss = compute_loss(row, targets)  # forward pass
        loss.backward(1 / len(batch))  # backward pass
        total_loss += loss.data
    for w in penalized:
        w.grad += l2 * w.data
    optimizer.step()  # parameter update
    return total_loss
