"""--step, which prints the report of the default command, `lesson`, one screen at a time.

`lesson` trains a small net whose diagram has the input X1 and the output O1. LESSON_REFERENCE holds
its expected (output, loss) in each epoch. The verdict is the diagnosis that ends a training report.
"""

import re

from minineuron import load

from ..cases import TerminalCase
from ..helpers import LESSON_REFERENCE, TestCase, run_command

PROMPT = "Press Enter to continue, or q to quit. "


def collect_screens(*arguments, stdin="\n" * 99):
    return run_command("--step", *arguments, stdin=stdin, merge_stderr=True).out.split(PROMPT)


class Pipe(TestCase):
    def test_each_screen_fits_24_lines_and_no_line_is_lost(self):
        for flags in "", "--layers 3,4,2 --optimizer adam", "--data xor --batch 2":
            with self.subTest(flags):
                arguments = "--epochs", 2, *flags.split()
                screens = collect_screens(*arguments)
                self.assertLessEqual(max(screen.count("\n") for screen in screens), 23)
                expected = self.run_successfully("--explain", *arguments).split("\n")
                self.assertEqual(set("".join(screens).split("\n")), set(expected))

    def test_each_phase_has_its_own_screen_with_the_diagram(self):
        *screens, summary = collect_screens("--epochs", 2)
        phases = [re.findall("^(forward|backward|update)", text, re.M) for text in screens]
        self.assertEqual(phases, [["forward"], ["backward"], ["update"]] * 2)
        self.assertTrue(all("(X1)" in text and "(O1)" in text for text in screens))
        self.assertIn("verdict", summary)

    def test_paging_stops_at_the_end_of_stdin(self):
        screens = collect_screens(stdin="\n\n")
        self.assertEqual((len(screens), "verdict" in screens[-1]), (4, True))

    def test_q_quits_and_saves_the_current_weights(self):
        path = self.directory / "net.json"
        screens = collect_screens("--save", path, stdin="\n" * 3 + "q\n")
        self.assertEqual((len(screens), screens[-1]), (5, ""))
        self.assert_close(load(path).predict([[0, 1]]), LESSON_REFERENCE[1][0])


class Terminal(TerminalCase):
    def test_keys_are_read_without_enter_and_each_screen_is_full(self):
        script = [(PROMPT, " "), (PROMPT, "\n"), (PROMPT, "q")]
        status, text = self.run_in_terminal("--step", script=script)
        line_counts = [screen.count("\n") for screen in text.split(PROMPT)]
        self.assertEqual((status, line_counts), (0, [23, 23, 23, 0]))
