"""A benchmark baseline: minimal scalar autograd, in which each node stores its derivatives."""

import math


class Scalar:
    __slots__ = ("data", "edges", "grad")

    def __init__(self, data, *edges):
        self.data, self.grad, self.edges = data, 0.0, edges  # (argument, derivative) pairs

    def __add__(self, other):
        other = other if isinstance(other, Scalar) else Scalar(other)
        return Scalar(self.data + other.data, (self, 1.0), (other, 1.0))

    def __mul__(self, other):
        other = other if isinstance(other, Scalar) else Scalar(other)
        return Scalar(self.data * other.data, (self, other.data), (other, self.data))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self):
        return self * -1.0

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __pow__(self, n):
        return Scalar(self.data**n, (self, n * self.data ** (n - 1)))

    def __gt__(self, other):
        return self.data > getattr(other, "data", other)

    def exp(self):
        y = math.exp(self.data)
        return Scalar(y, (self, y))

    def log(self):
        return Scalar(math.log(self.data), (self, 1 / self.data))

    def tanh(self):
        y = math.tanh(self.data)
        return Scalar(y, (self, 1 - y * y))

    def relu(self):
        return Scalar(max(self.data, 0.0), (self, float(self.data > 0)))

    def backward(self):
        order, visited = [], set()

        def visit(node):
            if node not in visited:
                visited.add(node)
                for arg, _ in node.edges:
                    visit(arg)
                order.append(node)

        visit(self)
        self.grad = 1.0
        for node in reversed(order):
            for arg, derivative in node.edges:
                arg.grad += derivative * node.grad


def train_by_sgd(compute_loss, parameters, rows, targets, learning_rate, epochs):
    """Return each epoch's mean loss, for any scalars that have `data`, `grad` and `backward`."""

    def take_step(row, row_targets):
        loss = compute_loss(row, row_targets)
        loss.backward()
        for p in parameters:
            p.data -= learning_rate * p.grad
            p.grad = 0.0
        return loss.data

    return [sum(map(take_step, rows, targets)) / len(rows) for _ in range(epochs)]
