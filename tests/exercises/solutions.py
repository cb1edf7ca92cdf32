"""Two independent solutions to each programming exercise.

BODIES completes the starter file, which is the template that a student receives. ALTERNATIVES are
written from scratch. A `Value` is an autograd scalar.
"""

from textwrap import dedent, indent

from minineuron.exercises import read_starter

# The code that replaces each `raise NotImplementedError`, in order. t is a target, o an output, h a
# hidden output, and d1 to d3 are the gradients of the neurons' weighted sums.
BODIES = {
    "perceptron": [
        """
        total = 0
        for w, x in zip(weights, row):
            total += w * x
        return 1 if total + bias >= 0 else 0
        """,
        """
        error = target - predict(weights, bias, row)
        new_weights = [w + learning_rate * error * x for w, x in zip(weights, row)]
        return new_weights, bias + learning_rate * error
        """,
    ],
    "gradient-descent": [
        """
        dw = db = 0
        for x, t in zip(xs, targets):
            error = w * x + b - t
            dw += error * x; db += error
        count = len(xs)
        return dw / count, db / count
        """,
        """
        w = b = dw = db = 0
        for epoch in range(epochs):
            dw, db = compute_gradient(w, b, xs, targets)
            w -= learning_rate * dw
            b -= learning_rate * db
        return w, b
        """,
    ],
    "backprop": [
        """
        (w1, w2, w3, w4, w5, w6), (b1, b2, b3), (x1, x2) = weights, biases, row
        h1, h2 = sigmoid(w1 * x1 + w3 * x2 + b1), sigmoid(w2 * x1 + w4 * x2 + b2)
        return sigmoid(w5 * h1 + w6 * h2 + b3)
        """,
        """
        (w1, w2, w3, w4, w5, w6), (b1, b2, b3), (x1, x2) = weights, biases, row
        h1, h2 = sigmoid(w1 * x1 + w3 * x2 + b1), sigmoid(w2 * x1 + w4 * x2 + b2)
        o = compute_output(weights, biases, row)
        d3 = (o - target) * o * (1 - o)
        d1, d2 = d3 * w5 * h1 * (1 - h1), d3 * w6 * h2 * (1 - h2)
        return [d1 * x1, d2 * x1, d1 * x2, d2 * x2, d3 * h1, d3 * h2]
        """,
    ],
    "autodiff": [
        "return Value(self.data + other.data, (self, other), (1, 1))",
        "return Value(self.data * other.data, (self, other), (other.data, self.data))",
        "return Value(self.data**n, (self,), (n * self.data ** (n - 1),))",
        "return Value(max(self.data, 0), (self,), (float(self.data > 0),))",
        """
        nodes = []
        def visit(node):
            if node not in nodes:
                for arg in node.args:
                    visit(arg)
                nodes.append(node)
        visit(self)
        self.grad = 1.0
        for node in reversed(nodes):
            for arg, derivative in zip(node.args, node.derivatives):
                arg.grad += node.grad * derivative
        """,
    ],
    "net": [
        """
        self.weights = [Value(random.uniform(-1, 1)) for _ in range(input_count)]
        self.bias, self.use_relu = Value(0.0), use_relu
        """,
        """
        z = sum(w * x for w, x in zip(self.weights, inputs)) + self.bias
        return z.relu() if self.use_relu else z
        """,
        "return self.weights + [self.bias]",
        "self.neurons = [Neuron(input_count, use_relu) for _ in range(neuron_count)]",
        "return [neuron(inputs) for neuron in self.neurons]",
        "return [p for neuron in self.neurons for p in neuron.parameters()]",
        """
        count = len(sizes) - 1
        self.layers = [Layer(sizes[i], sizes[i + 1], i < count - 1) for i in range(count)]
        """,
        """
        for layer in self.layers:
            inputs = layer(inputs)
        return inputs
        """,
        "return [p for layer in self.layers for p in layer.parameters()]",
        """
        for epoch in range(epochs):
            for row, target in zip(rows, targets):
                for p in net.parameters():
                    p.grad = 0.0
                loss = (net(row)[0] - target) ** 2 / 2
                loss.backward()
                for p in net.parameters():
                    p.data -= learning_rate * p.grad
        """,
    ],
}

ALTERNATIVES = {
    "perceptron": """
def predict(w, b, x):
    return not sum(map(lambda a, c: a * c, w, x)) < -b

def update_parameters(w, b, x, t, rate):
    if predict(w, b, x) != t:
        step = rate if t else -rate
        for i in range(len(w)):
            w[i] += step * x[i]
        b += step
    return [tuple(w), b]
""",
    "gradient-descent": """
from statistics import fmean

def compute_gradient(w, b, xs, ts):
    squares, products = [x * x for x in xs], [x * t for x, t in zip(xs, ts)]
    return w * fmean(squares) + b * fmean(xs) - fmean(products), w * fmean(xs) + b - fmean(ts)

def fit_line(xs, ts, rate, n):
    if n == 0:
        return [0, 0]
    point = fit_line(xs, ts, rate, n - 1)
    return [p - rate * g for p, g in zip(point, compute_gradient(*point, xs, ts))]
""",
    "backprop": """
import cmath

def forward(w, b, x):
    activate = lambda z: (1 + cmath.tanh(z / 2)) / 2
    hidden = [activate(w[j] * x[0] + w[j + 2] * x[1] + b[j]) for j in (0, 1)]
    return activate(b[2] + sum(w[4 + j] * hidden[j] for j in (0, 1)))

def compute_output(w, b, x):
    return forward(w, b, x).real

def compute_gradients(w, b, x, t):
    for i in range(6):  # the complex-step derivative
        shifted = [wj + 1e-20j * (i == j) for j, wj in enumerate(w)]
        yield ((forward(shifted, b, x) - t) ** 2 / 2).imag * 1e20
""",
    "autodiff": """
import itertools

class Value:
    ids = itertools.count()

    def __init__(self, data, **edges):
        self.data, self.grad, self.edges, self.id = data, 0, edges.values(), next(Value.ids)

    def __add__(a, b):
        b = b if type(b) is Value else Value(b)
        return Value(a.data + b.data, left=(a, 1), right=(b, 1))

    def __mul__(a, b):
        b = b if type(b) is Value else Value(b)
        return Value(a.data * b.data, left=(a, b.data), right=(b, a.data))

    def __pow__(a, n):
        return Value(a.data**n, base=(a, n * a.data ** (n - 1)))

    def relu(a):
        return a * (a.data > 0)

    def backward(self):
        self.grad, pending = 1, {self.id: self}
        while pending:
            node = pending.pop(max(pending))
            for arg, derivative in node.edges:
                arg.grad += derivative * node.grad
                pending[arg.id] = arg
""",
    "net": """
import random
from functools import reduce
from minineuron import Module, Optimizer, Value, dot

class Neuron(Module):
    def __init__(self, n, relu):
        self.weights = [Value(2 * random.random() - 1) for _ in range(n)]
        self.bias, self.activate = Value(0), Value.relu if relu else lambda z: z

    def __call__(self, xs):
        return self.activate(self.bias + dot(self.weights, xs))

class Layer(Module):
    def __init__(self, m, n, relu):
        self.neurons = tuple(Neuron(m, relu) for _ in range(n))

    def __call__(self, xs):
        return [neuron(xs) for neuron in self.neurons]

class Net(Module):
    def __init__(self, sizes):
        self.hidden = [Layer(m, n, True) for m, n in zip(sizes, sizes[1:-1])]
        self.last = Layer(*sizes[-2:], False)

    def __call__(self, xs):
        return self.last(reduce(lambda hs, layer: layer(hs), self.hidden, xs))

def train(net, rows, targets, rate, epochs):
    optimizer = Optimizer(net.parameters(), rate=rate)
    for row, target in list(zip(rows, targets)) * epochs:
        ((target - net(row)[0]) ** 2).backward(0.5)
        optimizer.step()
        optimizer.zero_grad()
""",
}


def create_solution(exercise, *edits, language="en"):
    """Return the completed starter file, after each (old, new) replacement in its new code."""
    bodies = [dedent(body).strip() for body in BODIES[exercise]]
    for old, new in edits:
        assert any(old in body for body in bodies), old
        bodies = [body.replace(old, new) for body in bodies]
    lines = []
    for line in read_starter(exercise, language).split("\n"):
        prefix, _, suffix = line.partition("raise NotImplementedError")
        lines.append(indent(bodies.pop(0), prefix) if prefix.isspace() and not suffix else line)
    assert not bodies
    return "\n".join(lines)
