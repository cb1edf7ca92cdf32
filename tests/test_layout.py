"""The dependency order of the package, and the independence of its core.

The core is the autograd, net and optimizer modules, which must work when copied on their own.
"""

import ast
import re
import shutil
import sys
from graphlib import TopologicalSorter

from .helpers import ROOT, TestCase, run_python

PACKAGE = ROOT / "minineuron"
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if "docs" not in path.relative_to(PACKAGE).parts and path != PACKAGE / "__init__.py"
}
CORE = ["perceptron", "ops", "value", "activations", "net", "losses", "optimizers", "training"]
# The other modules and subpackages, as architectural layers from highest to lowest. Each imports
# only from itself, from later layers and from the core.
LAYERS = """__main__ cli reports playground exercises worksheets lessons serialization render
tabular data symbolic trainer compiler validation i18n""".split()  # noqa: SIM905
XOR_SCRIPT = """
from core.losses import squared
from core.net import Net
from core.optimizers import Optimizer

net, rows = Net([2, 3, 1], "tanh", "sigmoid"), [[0, 0], [0, 1], [1, 0], [1, 1]]
optimizer = Optimizer(net.parameters())
for epoch in range(1000):
    for row, target in zip(rows, [0, 1, 1, 0]):
        optimizer.zero_grad()
        squared(net(row), [target]).backward()
        optimizer.step()
print([round(net(row)[0]) for row in rows])
"""


def iterate_nodes(module):
    return ast.walk(ast.parse(MODULES[module].read_text("utf-8")))


def find_imports(module):
    """Return the package's modules that `module` imports, lazily or not."""
    parents, imported = MODULES[module].relative_to(PACKAGE).parts[:-1], set()
    for node in iterate_nodes(module):
        if isinstance(node, ast.ImportFrom) and node.level:
            source = [*parents[: len(parents) + 1 - node.level], *filter(None, [node.module])]
            for alias in node.names:
                submodule = ".".join([*source, alias.name])
                imported.add(submodule if submodule in MODULES else ".".join(source))
    # The one permitted upward import is the lazy import of `trainer` for `Net.fit`.
    return imported - {"", "trainer" if module == "net" else ""}


def get_layer_index(module):
    return len(LAYERS) if module in CORE else LAYERS.index(module.split(".")[0])


class PackageLayout(TestCase):
    def test_the_top_level_modules_are_the_core_the_trainer_and_validation(self):
        actual = {path.stem for path in PACKAGE.glob("*.py")} - {"__init__", "__main__"}
        self.assertEqual(actual, {*CORE, "trainer", "validation"})

    def test_no_module_imports_from_a_higher_layer(self):
        for module in MODULES:
            with self.subTest(module):
                index = get_layer_index(module)
                higher = {other for other in find_imports(module) if get_layer_index(other) < index}
                self.assertEqual(higher, set())

    def test_the_imports_have_no_cycle(self):
        graph = {module: find_imports(module) for module in MODULES}
        order = TopologicalSorter(graph).static_order()  # It raises CycleError on a cycle.
        self.assertEqual(set(order), set(MODULES))

    def test_a_standalone_copy_of_the_core_trains_xor(self):
        (self.directory / "core").mkdir()
        for module in CORE:
            shutil.copy(MODULES[module], self.directory / "core")
        result = run_python("-S", "-c", XOR_SCRIPT, cwd=self.directory)
        self.assertEqual(result, (0, "[0, 1, 1, 0]\n", ""))

    def test_the_package_imports_only_the_standard_library(self):
        for module in MODULES:
            with self.subTest(module):
                nodes = list(iterate_nodes(module))
                names = [x.module for x in nodes if isinstance(x, ast.ImportFrom) and not x.level]
                names += [a.name for x in nodes if isinstance(x, ast.Import) for a in x.names]
                packages = {name.split(".")[0] for name in names}
                self.assertEqual(packages - sys.stdlib_module_names, set())

    def test_only_the_cli_its_reports_and_their_translation_mention_a_cli_flag(self):
        for module, path in MODULES.items():
            if not module.startswith(("cli", "reports", "i18n.spanish")):
                with self.subTest(module):
                    flags = re.findall(r"(?<![\w-])--[a-z][\w-]+", path.read_text("utf-8"))
                    self.assertEqual(flags, [])
