"""Run every example in the source, the README and the manual, and compare its output."""

import doctest
import os
import pkgutil
import re
import shlex
import shutil
from importlib import import_module

import minineuron
from minineuron.cli.main import COMMANDS

from .helpers import ROOT, TestCase, run_command, run_python

DOCS = ROOT / "minineuron" / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def load_tests(loader, tests, pattern):
    for module in pkgutil.walk_packages(minineuron.__path__, "minineuron."):
        tests.addTests(doctest.DocTestSuite(import_module(module.name)))
    return tests


def run_console_line(line):
    """Run the command of a `$` line, which may end in `> FILE`, and return its output."""
    line, _, file = line.partition(" > ")
    arguments = shlex.split(line)[1:]
    result = (
        run_command(*arguments[2:])
        if arguments[:2] == ["-m", "minineuron"]
        else run_python(*arguments, cwd=".")
    )
    if not file:
        return result.out + result.err
    with open(file, "w") as out:
        out.write(result.out)
    return result.err


class DocumentationPages(TestCase):
    def test_every_example_prints_its_documented_output(self):
        shutil.copytree(ROOT / "minineuron", self.directory / "minineuron")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.directory)
        for page in PAGES:
            scope = {}
            for language, block in re.findall(
                r"```(console|pycon|json)\n(.*?)```", page.read_text("utf-8"), re.S
            ):
                with self.subTest(page=page.name, block=block[:60]):
                    getattr(self, f"run_{language}_block")(block, scope)

    def run_console_block(self, block, scope):
        for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            with self.subTest(line):
                actual, checker = run_console_line(line), doctest.OutputChecker()
                self.assertTrue(checker.check_output(expected, actual, doctest.ELLIPSIS), actual)
                is_error = actual.startswith("minineuron:")
                self.assertEqual(is_error, expected.startswith("minineuron:"), actual)

    def run_pycon_block(self, block, scope):
        test, report = doctest.DocTestParser().get_doctest(block, scope, "page", None, 0), []
        failure_count = (
            doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
            .run(test, out=report.append, clear_globs=False)
            .failed
        )
        scope.update(test.globs)
        self.assertFalse(failure_count, "".join(report))

    def run_json_block(self, block, scope):
        # Later examples on the page read this file by name.
        self.write_file(block, "handwritten.json")

    def test_the_target_of_every_link_exists(self):
        for page in PAGES:
            for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
                with self.subTest(page=page.name, link=link):
                    self.assertTrue((page.parent / link).exists())

    def test_every_cli_flag_and_every_public_name_is_in_the_manual(self):
        flags = {
            flag
            for name in COMMANDS
            for flag in re.findall(r"--[\w-]+", self.run_successfully(name, "--help"))
        }
        pages = set(DOCS.glob("*.md")) - {DOCS / "changelog.md"}
        text = "".join(page.read_text("utf-8") for page in pages)
        names = [*flags, *minineuron.__all__]
        self.assertEqual([name for name in names if not re.search(rf"{name}\b", text)], [])
