"""Programming exercises: their starter files, and a checker that names known mistakes."""

lazy from importlib.resources import files

from ..i18n.messages import Message

EXERCISES = {
    "perceptron": Message("the perceptron's output and its learning rule"),
    "gradient-descent": Message("linear regression by gradient descent"),
    "backprop": Message("the forward and backward passes of a 2-2-1 net"),
    "autodiff": Message("a Value class with automatic differentiation"),
    "net": Message("Neuron, Layer, Net and a training loop that learns XOR"),
}


def get_module_name(exercise: str) -> str:
    """Return the name of the exercise's module in this package, and of its starter file."""
    if exercise not in EXERCISES:
        template = "unknown exercise {name!r}: choose from {names}"
        raise ValueError(Message(template, name=exercise[:40], names=", ".join(EXERCISES)))
    return exercise.replace("-", "_")


def read_starter(exercise: str, language: str) -> str:
    """Return the source of the file that a student completes, in `language` "en" or "es"."""
    path = files(__name__) / "starters" / f"{get_module_name(exercise)}.{language}.txt"
    return path.read_text("utf-8")
