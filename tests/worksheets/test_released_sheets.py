"""The text of a worksheet must never change, because grading regenerates it from its seed.

A sheet (worksheet) is an exercise to solve by hand. A roster is a CSV file of students.
--signed uses -1 and 1 instead of 0 and 1, and --output sets the output layer's activation.
"""

import hashlib
from itertools import product

from minineuron import worksheet

from ..helpers import TestCase

KINDS = "backprop", "perceptron"
# The options of `worksheet`, and the SHA-256 prefix of what version 0.3.0 printed for them.
DIGESTS = {
    "": "37011f4ee01db118",
    "--kind perceptron": "7bfb775477db7d35",
    "--kind perceptron --layers 4,1 --rate 1": "46888b2023c42c65",
    "--layers 3,2,2 --activation relu --output softmax": "455e1d3dad25c7a8",
    "--layers 2,3,2,1 --activation leaky-relu --output sigmoid --loss cross-entropy": (
        "7f26673f835b24dc"
    ),
    "--signed": "b57c20350264cb0c",
    "--weights 0.1,0.5,-0.7,0.3,0.2,0.4 --input 1,1": "9835f2bea571273c",
    "--layers 2,1 --activation z/(1+z^2) --loss (t-o)^2": "06f1f634064936a3",
    "--layers 9,3,2 --activation linear": "438397e84bcca9bc",
}
# Its digest omits this key, in which 0.3.0 printed a weighted sum of 0 as 1.1e-16.
CORRECTED_KEY = "--layers 3,2,2 --activation relu --output softmax", 1123456789, "--answers"


def compute_digest(text):
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class ReleasedSheets(TestCase):
    def test_sheets_and_answer_keys_equal_those_of_version_0_3_0_in_both_languages(self):
        for options, expected in DIGESTS.items():
            with self.subTest(options):
                variants = product([0, 1352, 1123456789], ["en", "es"], ["", "--answers"])
                text = "".join(
                    self.run_successfully(
                        *f"worksheet {options} --seed {seed} --lang {language} {answers}".split()
                    )
                    for seed, language, answers in variants
                    if (options, seed, answers) != CORRECTED_KEY
                )
                self.assertEqual(compute_digest(text), expected)

    def test_the_names_and_texts_of_a_rosters_sheets_match_the_recorded_digest(self):
        roster = self.write_file("ID;name\n007;Ana\n ana@example.com ;Li\nPérez Núñez;Bob\n")
        for kind, language, answers in product(KINDS, ["en", "es"], ["", "--answers"]):
            options = f"--seed 3 --kind {kind} --lang {language} {answers}".split()
            directory = self.directory / f"{kind}-{language}"
            self.run_successfully("worksheet", "--roster", roster, "--out", directory, *options)
        paths = sorted(self.directory.glob("*/*"))
        text = "".join(path.name + path.read_text("utf-8") for path in paths)
        self.assertEqual(compute_digest(text), "038d5ff16bc40b13")

    def test_the_sheets_that_the_library_returns_match_the_recorded_digests(self):
        for expected, options in {
            "be84709972905006": {},
            "cff1d15c0d10aeea": {"answers": True},
            "fefda9259cd78f62": {"kind": "perceptron"},
            "d83c022e2ec15823": {"layers": [3, 2, 2], "activation": "relu", "output": "softmax"},
        }.items():
            with self.subTest(options):
                text = "".join(worksheet(seed, **options) for seed in range(25))
                self.assertEqual(compute_digest(text), expected)
