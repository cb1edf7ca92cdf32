"""Spanish output. CATALOG maps each English message template to its translation.

A command line with no command name runs `lesson`, which trains a small net. `descend` minimizes a
formula, and `worksheet` generates an exercise that `grade` scores. The verdict is the diagnosis
that ends a training report.
"""

import ast
import math
import os
import re
from string import Formatter
from unittest import mock

from minineuron.cli.main import COMMANDS
from minineuron.i18n.spanish import CATALOG

from ..helpers import ROOT, TestCase, run_command

ENGLISH_WORDS = (
    "the and of is rate epoch epochs weights bias output target step row rows with to wrong sum "
    "as more test train training loss note net entropy mean none sigmoid linear"
)


class Spanish(TestCase):
    COMMAND_LINES = (
        "--explain --momentum 0.9 --epochs 2",
        "--data xor --learn-bias --epochs 60 --surface w5,w6",
        "--layers 30,20,9,1 --epochs 1",
        "--data xor --weights 0,0,0,0,0,0",
        "perceptron --watch",
        "perceptron moons --epochs 3",
        "descend x^2 x=1 --rate 0.1,0.5,0.9,1,1.1",
        "descend x^2+y^2 x=1 y=1 --watch",
        "derive x*x x=2 --explain --graph",
        "worksheet --activation relu --rate 1",
        "worksheet --kind perceptron --answers",
        "train xor --feature sen(x1) --watch",
        "train xor --hidden 0",
        "train xor --spread 0",  # The initial weights are 0.
        "train moons --optimizer sgd --activation relu --rate 1e9 --epochs 5",
        "--loss cross-entropy --epochs 1",
        "train moons --epochs 2 --folds 2 --test 0",
        "train digits --epochs 1 --rows 100",
    )

    def test_the_catalog_has_every_message_and_no_unused_entry(self):
        translated, literals = set(), set()
        for path in (ROOT / "minineuron").rglob("*.py"):
            for node in ast.walk(
                ast.parse(path.read_text("utf-8") if path.parent.name != "spanish" else "")
            ):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                    "gettext",
                    "Message",
                ):
                    translated.add(getattr(node.args[0], "value", None))
                literals.add(
                    node.value if isinstance(node, ast.Constant) else getattr(node, "arg", "")
                )
        self.assertEqual(
            {text for text in translated if isinstance(text, str)} - set(CATALOG), set()
        )
        plurals = {f"{text}s" for text in literals}  # `format_count` builds these.
        self.assertEqual(set(CATALOG) - literals - plurals, set())
        for english, spanish in CATALOG.items():
            with self.subTest(english):
                fields = [
                    {f[1:3] for f in Formatter().parse(t) if f[1]} for t in (english, spanish)
                ]
                self.assertEqual(*fields, english)

    def run_in_both_languages(self, *arguments):
        """Return the command's results in English and in Spanish."""
        return [run_command(*arguments, "--lang", language) for language in ("en", "es")]

    def assert_translated(self, *arguments, status=0):
        english, spanish = self.run_in_both_languages(*arguments)
        self.assertEqual((english.status, spanish.status), (status, status), spanish.err)
        self.assertLessEqual(max(map(len, spanish.out.split("\n"))), 80, arguments)
        english, spanish = (
            (result.out + result.err).replace(str(self.directory), "")
            for result in (english, spanish)
        )
        prose = re.sub(r"--[-\w]+(=\S+)?", "", spanish)  # Flags are typed in English.
        words = set(re.findall(r"\b[a-z]+\b(?!\()", prose.lower()))
        self.assertEqual(words & set(ENGLISH_WORDS.split()), set(), spanish)
        self.assertEqual(*(re.findall(r"-?\d+\.\d{3,}", text) for text in (english, spanish)))
        return spanish

    def write_house_table(self):
        """Write a table with a comment, an identifier, a constant and a missing value."""
        rows = [f"{i},{i * 7 % 41 or ''},b{i % 15},ES,{i * 7 % 41 * 2.5}" for i in range(1, 61)]
        return self.write_file("\n".join(["# casas", "id,metros,barrio,zona,precio", *rows]))

    def test_no_english_is_left_and_no_number_changes(self):
        for line in self.COMMAND_LINES:
            with self.subTest(line):
                self.assert_translated(*line.split())
                records = (self.run_json(*line.split(), "--lang", x) for x in ("en", "es"))
                self.assertEqual(*records)

    def test_every_command_accepts_the_lang_flag(self):
        for name in COMMANDS:
            with self.subTest(name):
                self.assertIn("--lang", self.run_successfully(name, "--help"))

    def test_the_environment_chooses_the_language_and_the_flag_overrides_it(self):
        with mock.patch.dict(os.environ, MININEURON_LANG="es"):
            self.assertIn("veredicto", self.run_successfully("train", "xor"))
            self.assertIn("verdict", self.run_successfully("train", "xor", "--lang", "en"))

    def test_train_show_and_predict_translate_messages_but_not_data(self):
        table, net = self.write_house_table(), self.directory / "red.json"  # Spanish for "net"
        train = "train", table, "--epochs", 5, "--folds", 2
        self.assertIn("por ser un identificador", self.assert_translated(*train))
        self.assertEqual(*self.run_in_both_languages(*train, "--json", "--save", net, "--force"))
        self.assertIn("y 3 más", self.assert_translated("show", net))
        english, spanish = self.run_in_both_languages("predict", net, table)
        self.assertEqual(english.out, spanish.out)
        self.assertEqual(
            spanish.err,
            "nota: líneas de títulos o comentarios omitidas: 1\n"
            "nota: los números que faltan toman la media del entrenamiento: metros (1)\n",
        )
        self.assert_translated("predict", net, table, "--probabilities", status=2)
        self.assert_translated("predict", net, "3,este", status=2)
        for output_format in "python", "torch":
            with self.subTest(output_format):
                english, spanish = self.run_in_both_languages("export", net, "--to", output_format)
                self.assertEqual((english.status, english.out), (0, spanish.out))

    def test_names_from_the_table_are_not_translated(self):
        table = self.write_file(
            "mean,{rate}\n" + "".join(f"{i / 7},{i % 4 / 3}\n" for i in range(40))
        )
        report = self.run_successfully(
            "train", table, "--keep", "mean", "--epochs", 1, "--lang", "es"
        )
        self.assertIn(" objetivo  {rate} (--target)", report)
        self.assertIn(" entradas  mean (--ignore", report)

    def test_an_ambiguity_error_is_translated(self):
        table = self.write_file("a,b\n" + "".join(f"{i * 7 % 11},{i or 'x'}\n" for i in range(40)))
        error = self.assert_translated("train", table, status=2)
        self.assertIn("línea 2, columna 2 ('b'): 'x' no es un número", error)

    def test_the_error_for_an_existing_file_is_translated(self):
        net = self.directory / "red.json"  # Spanish for "net"
        self.run_successfully("train", "xor", "--save", net)
        for line in "train xor --epochs 1", "lesson --epochs 1", "perceptron xor":
            with self.subTest(line):
                error = self.assert_translated(*line.split(), "--save", net, status=2)
                self.assertIn("ya existe. Añade --force", error)

    def test_the_grade_report_is_translated(self):
        sheet = self.write_file(self.run_successfully("worksheet", "--lang", "es"), "sheet.txt")
        self.assertIn("puntos", self.run_successfully("grade", sheet, "--lang", "es"))

    def test_a_formula_syntax_error_is_translated(self):
        for formula in "(x", "2x", "x)", "x*", "*x", "sen x", "f(x)", "sen(x,x)", "1e999", "{x}":
            with self.subTest(formula):
                english, spanish = self.run_in_both_languages("derive", formula)
                self.assertNotEqual(english.err, spanish.err)
                # The lines after the message show the formula and a caret under the error.
                self.assertEqual(english.err.split("\n")[1:], spanish.err.split("\n")[1:])

    def test_the_spanish_name_sen_is_an_alias_of_sin(self):
        record = self.run_json("derive", "sen(x)", "x=0.5")
        self.assert_close(
            [record["f"]["value"], record["df/dx"]["value"]], [math.sin(0.5), math.cos(0.5)]
        )
