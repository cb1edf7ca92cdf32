"""Comparisons with PyTorch and scikit-learn, which are skipped unless those are installed.

A `Value` is a scalar with autograd. `minimize` trains parameters on any loss function, eagerly or
with generated code (`compiled`). `rate` is the learning rate, and `batch` is the batch size.
"""

import warnings
from importlib.util import find_spec
from random import Random

from minineuron import (
    Net,
    Perceptron,
    Table,
    Value,
    dot,
    export,
    grad,
    load,
    minimize,
    read_csv,
    train,
)

from .deep_models import DEEP_MODELS, GENERIC_OPERATIONS, MININEURON_OPERATIONS
from .helpers import (
    BINARY_ROWS,
    FLOWERS_PATH,
    VERSION_1_PATH,
    XOR,
    TestCase,
    create_random_expression,
    create_random_net_and_options,
    execute_module,
)
from .models import MODELS, compute_generic_dot, create_minimize_arguments
from .optional_libraries import create_torch_copy, get_torch_weights, needs_sklearn, needs_torch

# These cannot be lazy imports, which unittest's loader resolves when it inspects the module.
if find_spec("torch"):
    import torch
if find_spec("sklearn"):
    from sklearn import datasets, linear_model, neural_network


def create_tensor(data, requires_grad=False):
    return torch.tensor(data, dtype=torch.float64, requires_grad=requires_grad)


def create_torch_parameter(data):
    return create_tensor(data, requires_grad=True)


def create_torch_optimizer(model, kwargs):
    linears = [layer for layer in model if hasattr(layer, "weight")]
    groups = [{"params": [layer.weight for layer in linears], "weight_decay": kwargs["l2"]}]
    if kwargs["learn_bias"]:
        groups.append({"params": [layer.bias for layer in linears]})
    if kwargs["optimizer"] == "adam":
        return torch.optim.Adam(groups, lr=kwargs["rate"])
    momentum = 0.9 if kwargs["optimizer"] == "momentum" else 0.0
    return torch.optim.SGD(groups, lr=kwargs["rate"], momentum=momentum)


def fit_torch_copy(net, kwargs, epochs, max_grad_norm=None):
    """Return the weights, the biases and the losses of a PyTorch copy of `net` after training.

    `kwargs` holds the keyword arguments for `Net.fit`, including the rows and the targets.
    """
    functional, is_squared = torch.nn.functional, kwargs["loss"] == "squared"
    model = create_torch_copy(net, has_output_activation=is_squared)
    optimizer = create_torch_optimizer(model, kwargs)
    parameters = [*group["params"] for group in optimizer.param_groups]
    if is_squared:
        criterion, scale = functional.mse_loss, 0.5
    elif net.output == "softmax":
        criterion, scale = functional.cross_entropy, 1
    else:
        criterion, scale = functional.binary_cross_entropy_with_logits, 1
    batches = [create_tensor(kwargs[key]).split(kwargs["batch"]) for key in ("rows", "targets")]
    losses = [0.0] * epochs
    for epoch in range(epochs):
        for rows, targets in zip(*batches):
            model.zero_grad()
            total_loss = scale * criterion(model(rows), targets, reduction="sum")
            (total_loss / len(rows)).backward()
            if max_grad_norm:
                torch.nn.utils.clip_grad_norm_(parameters, max_grad_norm)
            optimizer.step()
            losses[epoch] += total_loss.item() / len(kwargs["rows"])
    return [*get_torch_weights(model), losses]


def minimize_with_torch(args, optimizer_type, row_count, epochs, rate=0.01):
    """Return the parameters after training on the first `row_count` rows."""
    compute_loss, parameters, rows, targets = args
    optimizer = optimizer_type(parameters, lr=rate)
    for example in list(zip(rows[:row_count], targets)) * epochs:
        optimizer.zero_grad()
        compute_loss(*example).backward()
        optimizer.step()
    return [p.item() for p in parameters]


def minimize_compiled(args, optimizer, row_count, epochs, rate=0.01):
    """Return the parameters after compiled training on the first `row_count` rows."""
    compute_loss, parameters, rows, targets = args
    options = {
        "epochs": epochs,
        "rate": rate,
        "optimizer": optimizer,
        "shuffle": False,
        "compiled": True,
    }
    minimize(compute_loss, parameters, rows[:row_count], targets[:row_count], **options)
    return [p.data for p in parameters]


@needs_torch
class Autograd(TestCase):
    def test_values_gradients_and_hessians_match_pytorch(self):
        rng, autograd = Random(15), torch.autograd.functional
        for _ in range(300):
            expression = f"{create_random_expression(rng)} + (x * y * z) ** 3"
            f, point = eval(f"lambda x, y, z: {expression}"), [rng.uniform(-1, 1) for _ in range(3)]
            with self.subTest(expression, point=point):
                xs, tensors = list(map(Value, point)), tuple(map(create_tensor, point))
                y = f(*xs)
                y.backward()
                self.assert_close(y.data, f(*tensors).item())
                gradient = [t.item() for t in autograd.jacobian(f, tensors)]
                self.assert_close([x.grad for x in xs], gradient, tolerance=1e-10)
                hessian = [[t.item() for t in row] for row in autograd.hessian(f, tensors)]
                actual = [[second.data for second in grad(first, xs)] for first in grad(y, xs)]
                self.assert_close(actual, hessian, tolerance=1e-9)


@needs_torch
class Training(TestCase):
    def test_random_nets_and_options_match_pytorch(self):
        rng = Random(16)
        for index in range(120):
            net, kwargs = create_random_net_and_options(rng)
            with self.subTest(index):
                epochs = 65 if index % 10 == 0 else 8
                expected = fit_torch_copy(net, kwargs, epochs=epochs)
                history = net.fit(**kwargs, epochs=epochs, shuffle=False, compiled=index % 3 > 0)
                actual = [net.weights, net.biases, history.losses]
                self.assert_close(actual, expected, tolerance=1e-7)

    def test_gradient_clipping_matches_pytorch(self):
        rng = Random(17)
        for index in range(40):
            net, kwargs = create_random_net_and_options(rng)
            # PyTorch adds weight decay after clipping, whereas `l2` is part of the gradient.
            kwargs["l2"], options = 0, {"epochs": 8, "max_grad_norm": rng.choice([0.05, 0.3])}
            with self.subTest(index, **options):
                expected = fit_torch_copy(net, kwargs, **options)
                history = net.fit(**kwargs, **options, shuffle=False, compiled=index % 2 == 0)
                # PyTorch divides by norm + 1e-6, which limits the agreement.
                actual = [net.weights, net.biases, history.losses]
                self.assert_close(actual, expected, tolerance=1e-5)

    def test_custom_models_match_pytorch(self):
        for name, create_model in MODELS.items():
            with self.subTest(name):
                torch_args = create_minimize_arguments(
                    create_model, compute_generic_dot, create_torch_parameter
                )
                expected = minimize_with_torch(torch_args, torch.optim.Adam, row_count=30, epochs=2)
                args = create_minimize_arguments(create_model, dot, Value)
                actual = minimize_compiled(args, "adam", row_count=30, epochs=2)
                self.assert_close(actual, expected, tolerance=1e-7)

    def test_the_deep_models_match_pytorch(self):
        options = {"row_count": 12, "epochs": 1, "rate": 0.05}
        for name, create_model in DEEP_MODELS.items():
            with self.subTest(name):
                torch_args = create_minimize_arguments(
                    create_model, GENERIC_OPERATIONS, create_torch_parameter
                )
                expected = minimize_with_torch(torch_args, torch.optim.SGD, **options)
                args = create_minimize_arguments(create_model, MININEURON_OPERATIONS, Value)
                self.assert_close(
                    minimize_compiled(args, "sgd", **options), expected, tolerance=1e-9
                )


@needs_torch
class TorchExport(TestCase):
    def test_a_regression_model_saved_in_format_version_1_keeps_its_prediction(self):
        exported = execute_module(export(load(VERSION_1_PATH), "torch"))
        self.assert_close(exported["predict"]([2020, "York"]), 122.5)  # a year and a city

    def test_a_classifier_has_the_same_predictions_and_outputs(self):
        table = read_csv(FLOWERS_PATH)
        model, rows = train(table).model, [row[1:-1] for row in zip(*table.columns)]
        exported = execute_module(export(model, "torch"))
        self.assertEqual(list(map(exported["predict"], rows)), model.predict(rows))
        self.assert_close(list(map(exported["outputs"], rows)), model.outputs(rows))

    def test_a_softmax_net_can_be_trained_through_its_logits(self):
        net = Net([2, 8, 2], activation="tanh", output="softmax")
        model = execute_module(export(net, "torch"))["logits"]
        optimizer = torch.optim.Adam(model.parameters(), lr=0.05)
        for _ in range(200):
            optimizer.zero_grad()
            logits = model(create_tensor(BINARY_ROWS))
            loss = torch.nn.functional.cross_entropy(logits, torch.tensor(XOR))
            loss.backward()
            optimizer.step()
        self.assertLess(loss.item(), 0.01)  # If softmax is applied twice, the minimum is 0.31.


@needs_sklearn
class ScikitLearn(TestCase):
    def test_the_test_accuracy_is_comparable_on_real_datasets(self):
        for load_dataset in datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer:
            with self.subTest(load_dataset.__name__), warnings.catch_warnings(action="ignore"):
                xs, ys = load_dataset(return_X_y=True)
                rows = [[*x, y] for x, y in zip(xs.tolist(), ys.tolist())]
                run = train(Table([f"c{i}" for i in range(len(rows[0]))], rows))
                classifier = neural_network.MLPClassifier(random_state=0)
                classifier.fit(run.data.train.rows, run.data.train.targets)
                expected = classifier.score(run.data.test.rows, run.data.test.targets)
                self.assertGreater(run.test.value, expected - 0.04)  # `value` is the accuracy.

    def test_a_perceptron_that_updates_on_ties_has_the_same_parameters(self):
        rng = Random(19)
        for index in range(100):
            # Small integers are exact as floats, and give many ties (weighted sums of 0).
            rows = [[rng.randint(-2, 2) for _ in range(3)] for _ in range(6)]
            targets = [-1, 1, *rng.choices([-1, 1], k=4)]
            with self.subTest(index, rows=rows, targets=targets):
                # With the labels -1 and 1, t - y is 2*t, so the rate 0.5 corresponds to eta0=1.
                p = Perceptron(3)
                history = p.fit(rows, targets, rate=0.5, epochs=20, update_on_tie=True)
                reference = linear_model.Perceptron(
                    max_iter=history.epochs, tol=None, shuffle=False
                )
                reference.fit(rows, targets)
                expected = reference.coef_[0].tolist(), reference.intercept_[0]
                self.assertEqual((p.weights, p.bias), expected)
