"""Help pages, error messages, reproducibility and interrupts, across all commands.

With no command name, the arguments go to `lesson`, which trains a small net and prints each epoch.
FLOWERS_PATH is the path of a sample CSV file with three classes.
"""

import contextlib
import re
import shlex
import signal
import subprocess

from minineuron.cli.main import COMMANDS

from ..cases import TerminalCase
from ..helpers import FLOWERS_PATH, ROOT, TestCase, run_command, run_python

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


class Help(TestCase):
    def assert_example_runs(self, example):
        result = run_command(*shlex.split(example))
        is_unsolved_exercise = re.match(r"check \w+ ", example)
        self.assertEqual(result.status, 1 if is_unsolved_exercise else 0, result.err)

    def test_version_prints_the_name_and_the_version_number(self):
        self.assertRegex(self.run_successfully("--version"), r"^minineuron \d+\.\d+")

    def test_the_examples_of_each_help_page_run_in_order_in_an_empty_directory(self):
        for name in "help", *COMMANDS:
            help_text = self.run_successfully(name, "--help")
            examples = re.findall(r"^  python -m minineuron(.*)", help_text, re.M)
            self.assertRegex(help_text, "examples:\n  python -m minineuron")
            (self.directory / name).mkdir()
            for example in examples:
                with self.subTest(name, example=example), contextlib.chdir(self.directory / name):
                    self.assert_example_runs(example.strip())

    def test_the_commands_of_the_readmes_table_run_in_order_in_an_empty_directory(self):
        section = (ROOT / "README.md").read_text("utf-8").partition("## What else it does")[2]
        _, _, *rows = section.strip().partition("\n\n")[0].splitlines()
        examples = [*re.findall("`(.+?)`", row.split("|")[1]) for row in rows]
        self.assertGreater(len(examples), len(rows))
        for example in examples:
            with self.subTest(example), contextlib.chdir(self.directory):
                self.assert_example_runs(example)

    def test_the_manual_lists_every_command_with_a_link(self):
        page = (ROOT / "minineuron" / "docs" / "commands.md").read_text("utf-8")
        self.assertEqual(re.findall(r"^\| \[`(\w+)`\]\(", page, re.M), list(COMMANDS))

    def test_help_and_the_default_command_do_not_import_inspect(self):
        script = (
            "import sys; from minineuron.cli.main import run; run(['--help']); run([]); "
            "sys.exit('inspect' in sys.modules)"
        )
        self.assertEqual(run_python("-S", "-c", script).status, 0)

    def test_top_level_help_imports_no_command_and_no_library_module(self):
        script = (
            "import sys; from minineuron.cli.main import run; run(['--help']); print(*sys.modules)"
        )
        modules = run_python("-c", script).out.splitlines()[-1].split()
        actual = {module for module in modules if module.startswith("minineuron.")}
        self.assertEqual(actual, {"minineuron.cli", "minineuron.cli.main"})


class Errors(TestCase):
    def test_invalid_input_prints_a_one_line_error(self):
        for pattern, command in {
            "unknown command": "trian",
            "--rate.*: expected a number": "--rate fast",
            "6 weights, not 2": "--weights 1,2",
            "2 inputs, but got 3": "--input 1,2,3",
            "make the output linear": "--target 5",
            r"epoch \d+.*lower": "--activation linear --rate 1e9 --epochs 40",
            "neither a file": "train nowhere.csv",
            "two classes": f"perceptron {FLOWERS_PATH}",
            "unknown language 'fr'": "derive x --lang fr",
        }.items():
            with self.subTest(command):
                self.assert_command_fails(rf"\Aminineuron: .*{pattern}.*\n\Z", *command.split())

    def test_common_errors_are_translated(self):
        for command, expected in {
            "trian": "no existe la orden 'trian'",
            "derive": "faltan estos argumentos: FORMULA (consulta",
            "derive x --color": "argumentos desconocidos: --color",
            "descend x x=1 --steps": "--steps: falta su valor",
            "descend x x=1 --steps 1.5": "--steps: se esperaba un entero",
            "descend x": "da un valor a x",
            "derive x^0.5 x=-1": "la base -1 es negativa",
            "perceptron --rate fast": "se esperaba un número",
            "perceptron --rate 0": "--rate debe ser mayor que 0",
            "perceptron --header si": "se esperaba yes o no",
            "perceptron and --weights 1": "tienen 2 entradas",
            "--activation sigmod": "no es un nombre conocido",
            "show nowhere.json": "no existe",
        }.items():
            for arguments in f"--lang es {command}", f"{command} --lang=ES":
                with self.subTest(arguments):
                    self.assert_command_fails(re.escape(expected), *arguments.split())


class Reproducibility(TestCase):
    def test_output_is_independent_of_the_hash_seed_and_the_locale(self):
        script = "from minineuron.cli.main import run\nimport sys\n"
        script += "for command in sys.argv[1:]: assert run(command.split('|')) == 0"
        commands = [
            f"train|{FLOWERS_PATH}|--json",
            "train|moons|--json",
            "train|sine|--epochs|20",
            "worksheet|--answers",
            "perceptron|--rows|30",
            "derive|x^y*tanh(x+y)|x=2|y=.3",
            "--layers|3,4,2|--output|softmax",
        ]
        results = {
            run_python("-c", script, *commands, PYTHONHASHSEED=seed, LC_ALL=locale)
            for seed, locale in [("0", "C"), ("1", "C.UTF-8")]
        }
        self.assertEqual([result.status for result in results], [0])


class Interruptions(TerminalCase):
    def test_a_closed_pipe_prints_no_error(self):
        for command in "--epochs 5000 --every 1", "--help":
            with self.subTest(command), self.start_process(command, **PIPES) as child:
                child.stdout.close()
                self.assertEqual((child.stderr.read(), child.wait()), (b"", 0))

    def test_ctrl_c_prints_no_traceback(self):
        with self.start_process("--epochs 50000 --every 1", **PIPES) as child:
            child.stdout.read(100)
            child.send_signal(signal.SIGINT)
            self.assertEqual((child.communicate()[1], child.returncode), (b"", 130))
