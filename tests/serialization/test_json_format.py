"""Saving and loading JSON.

VERSION_1_PATH and VERSION_2_PATH are paths of models in those versions.
"""

import json
from random import Random

from minineuron import Net, Perceptron, load, save

from ..helpers import (
    BINARY_ROWS,
    ROOT,
    VERSION_1_PATH,
    VERSION_2_PATH,
    TestCase,
    create_random_net_and_options,
)
from ..sample_tables import create_code_like_model


class Saving(TestCase):
    def test_a_version_1_file_predicts_and_round_trips(self):
        # The row is encoded as (2, 0, 1, 3). The output, 14.5, is unscaled to 50 + 5*14.5.
        self.assertEqual(load(VERSION_1_PATH).predict([[2020, "york"]]), [122.5])
        save(load(VERSION_1_PATH), self.directory / "copy")
        self.assertEqual(
            *(json.loads(p.read_text("utf-8")) for p in (self.directory / "copy", VERSION_1_PATH))
        )

    def test_a_version_2_file_predicts_and_round_trips(self):
        model, rows = load(VERSION_2_PATH), [["1.500 €", "x"], ["", ""]]
        with self.assertWarns(UserWarning):  # for the missing values
            self.assertEqual(model.outputs(rows), [[(1.5 + 0.5) / 4], [(0.5 + 0.25) / 4]])
            self.assertEqual(repr(model.predict(rows)), "[True, False]")
        save(model, self.directory / "copy")
        self.assertEqual(
            *(json.loads(p.read_text("utf-8")) for p in (self.directory / "copy", VERSION_2_PATH))
        )

    def test_a_version_3_file_predicts_and_round_trips(self):
        path = ROOT / "tests" / "version3.json"
        # The second input is encoded as 1 or -1. The first row's sum, 0.3 - 0.1 - 0.2, is 0 only
        # in exact arithmetic.
        rows = [[0.3, "yes"], [0.2, "yes"], [0.1, "no"], [None, "no"]]
        with self.assertWarns(UserWarning):  # for the missing values
            self.assertEqual(load(path).predict(rows), ["pass", "fail", "pass", "pass"])
        save(load(path), self.directory / "copy")
        self.assertEqual(
            *(json.loads(p.read_text("utf-8")) for p in (self.directory / "copy", path))
        )

    def test_nets_models_and_perceptrons_round_trip(self):
        rng, path = Random(13), self.directory / "net.json"
        for model in [
            create_code_like_model()[0],
            *(create_random_net_and_options(rng)[0] for _ in range(20)),
        ]:
            with self.subTest(model):
                save(model, path)
                self.assertEqual(load(path), model)
        perceptron = Perceptron(2, strict=True)  # Its threshold test is > instead of >=.
        perceptron.fit(BINARY_ROWS, [-1, 1, 1, 1])
        save(perceptron, path)
        self.assertEqual(vars(load(path)), vars(perceptron))

    def test_the_library_replaces_only_a_saved_net_unless_forced(self):
        path = self.write_file('{"format": "minineuron", "notes": "mine"}')
        self.assertRaisesRegex(OSError, "already exists. Add force=True", save, Net([1, 1]), path)
        save(Net([1, 1]), path, force=True)
        save(Net([2, 1]), path)
        self.assertEqual(load(path), Net([2, 1]))

    def test_corrupt_files_and_newer_versions_are_rejected(self):
        valid = VERSION_1_PATH.read_text("utf-8")
        for pattern, text in {
            "newer": valid.replace('"version": 1', '"version": 4, "more": 0'),
            "damaged": valid[:200],
            "not a saved net": "[]",
            "nested too deeply": "[" * 200_000,
            "expected 4 weights": valid.replace("[-1, 0, 0, 0]", "[-1, 0, 0]"),
            "finite": valid.replace("0.25", "NaN"),
            "unknown activation": valid.replace("relu", "os.system"),
            "unknown key.*'scal'": valid.replace('"scale": 5', '"scal": 5'),
            "columns need 5": valid.replace('"York"', '"York", "Bath"'),
            "unknown function": valid.replace("(año", "exec(año"),
        }.items():
            with self.subTest(pattern):
                self.assert_command_fails(pattern, "show", self.write_file(text, "net.json"))


class LowestVersion(TestCase):
    def test_a_unit_needs_version_2(self):
        layer = {"activation": "linear", "weights": [[1]], "biases": [0]}
        columns = {"inputs": [{"name": "x", "unit": "kg"}], "target": {"name": "y"}}
        text = json.dumps({"format": "minineuron", "version": 2, "layers": [layer], **columns})
        save(load(self.write_file(text, "a.json")), path := self.directory / "b.json")
        self.assertEqual(json.loads(path.read_text("utf-8"))["version"], 2)
