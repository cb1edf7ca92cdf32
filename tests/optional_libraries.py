"""Skip decorators for tests that need an optional library, and PyTorch copies of nets."""

from importlib.util import find_spec
from unittest import skipUnless

lazy import torch

needs_pandas = skipUnless(find_spec("pandas"), "pandas is not installed")
needs_sklearn = skipUnless(find_spec("sklearn"), "scikit-learn is not installed")
needs_torch = skipUnless(find_spec("torch"), "PyTorch is not installed")


def create_torch_copy(net, has_output_activation=True):
    """Return an `nn.Sequential` in float64 with the parameters and activations of `net`."""
    nn = torch.nn
    module_types = {
        "sigmoid": nn.Sigmoid,
        "tanh": nn.Tanh,
        "relu": nn.ReLU,
        "softmax": lambda: nn.Softmax(-1),
    }
    modules = []
    for layer, weights, biases in zip(net.layers, net.weights, net.biases):
        linear = nn.Linear(len(weights[0]), len(weights))
        linear.weight, linear.bias = (
            nn.Parameter(torch.tensor(x, dtype=torch.float64)) for x in (weights, biases)
        )
        modules.append(linear)
        if layer.activation in module_types and (
            has_output_activation or layer is not net.layers[-1]
        ):
            modules.append(module_types[layer.activation]())
    return nn.Sequential(*modules)


def get_torch_weights(model):
    """Return the weights and the biases of `model`, nested as those of a Net."""
    linears = [module for module in model if hasattr(module, "weight")]
    return [m.weight.tolist() for m in linears], [m.bias.tolist() for m in linears]
