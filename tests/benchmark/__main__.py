"""Run the named benchmarks, or all: python -m tests.benchmark [training] [features] ..."""

import sys
from importlib.util import find_spec

from . import accuracy, deep_models, features, large_models, other_models, playground, training

BENCHMARKS = {
    "training": training,
    "models": other_models,  # models that do not use `Net`
    "deep": deep_models,
    "large": large_models,
    "playground": playground,  # the interactive terminal UI
    "features": features,  # the run time of each public function and command
    "accuracy": accuracy,
}

print(f"Python {sys.version.split()[0]}\n")
for name in sys.argv[1:] or BENCHMARKS:
    if name == "accuracy" and not find_spec("sklearn"):
        print("The accuracy benchmark needs scikit-learn: pip install scikit-learn")
    else:
        BENCHMARKS[name].main()
        print()
