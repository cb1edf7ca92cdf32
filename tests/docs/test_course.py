"""The tutorial course in the docs: its figures, and the examples of its PyTorch chapter."""

import doctest
import re

from ..helpers import ROOT, TestCase
from ..optional_libraries import needs_torch
from .figures import COMMAND_FIGURES, FIGURES_DIRECTORY, render_figures

COURSE_DIRECTORY = ROOT / "minineuron" / "docs" / "course"
MAX_SVG_CHARACTERS = 40_000


class Figures(TestCase):
    def test_each_svg_file_equals_the_rendered_figure(self):
        figures = render_figures()
        self.assertEqual({path.stem for path in FIGURES_DIRECTORY.iterdir()}, set(figures))
        for name, svg in figures.items():
            with self.subTest(name):
                is_current = (FIGURES_DIRECTORY / f"{name}.svg").read_text("utf-8") == svg
                self.assertTrue(is_current, "run: python -m tests.docs.figures")
                self.assertLess(len(svg), MAX_SVG_CHARACTERS)

    def test_the_course_embeds_each_figure_and_shows_its_command(self):
        text = "".join(page.read_text("utf-8") for page in COURSE_DIRECTORY.glob("*.md"))
        shown = re.findall(r"!\[.+\]\(figures/(.+)\)", text)
        self.assertCountEqual(shown, [path.name for path in FIGURES_DIRECTORY.iterdir()])
        for command, _ in COMMAND_FIGURES.values():
            with self.subTest(command):
                self.assertIn(f"python -m minineuron {command}\n", text)


class PyTorchChapter(TestCase):
    @needs_torch
    def test_the_examples_print_their_documented_output(self):
        text = (COURSE_DIRECTORY / "9-pytorch.md").read_text("utf-8")
        source = "".join(re.findall(r"```python\n(.*?)```", text, re.S))
        test, report = doctest.DocTestParser().get_doctest(source, {}, "9-pytorch", None, 0), []
        result = doctest.DocTestRunner(verbose=False).run(test, out=report.append)
        self.assertEqual(result.failed, 0, "".join(report))
        self.assertGreater(result.attempted, 10)
