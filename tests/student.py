"""A simulated student, who solves worksheets independently of the package and can inject errors.

A worksheet (`sheet`) is the text of an exercise with blanks to fill in: one step of backpropagation
on a net with layer sizes 2-2-1, or two epochs of the perceptron rule. It names the inputs x, the
target t, the pre-activations z, the hidden outputs h, the output o1, the loss E and the learning
rate `rate`.
"""

import re
from fractions import Fraction

from .helpers import sigmoid

RECOMMENDED_SEED = 1352  # The manual recommends this worksheet seed: its weights all differ.
# Maps the grader's name for an error to (affected variable, incorrect formula). `v` maps each
# variable's name to its value. In these names, a slope is a derivative, a wire is a connection
# between neurons, and a step uphill is gradient ascent.
ERROR_PATTERNS = {
    "flipped sign": ("dE/do1", lambda v: v["t"] - v["o1"]),
    "forgotten slope of the activation": ("dE/dz3", lambda v: v["dE/do1"]),
    "already updated weight": (
        "dE/dh1",
        lambda v: v["dE/dz3"] * (v["w5"] - v["rate"] * v["dE/dw5"]),
    ),
    "wrong wire's weight": ("dE/dh2", lambda v: v["dE/dz3"] * v["w5"]),
    "forgotten bias": ("z2", lambda v: v["w2"] * v["x1"] + v["w4"] * v["x2"]),
    "forgotten rate": ("w6'", lambda v: v["w6"] - v["dE/dw6"]),
    "step uphill": ("b3'", lambda v: v["b3"] + v["rate"] * v["dE/db3"]),
}


def simulate_perceptron(weights, bias, rows, targets, rate, epochs, strict, negative_label):
    """Return each state of the weights and the bias under the perceptron rule, as Fractions.

    If `strict`, a weighted sum of exactly 0 predicts `negative_label` instead of 1.
    """
    w, rate = [Fraction(str(x)) for x in [*weights, bias]], Fraction(str(rate))
    states = [w]
    for row, t in list(zip(rows, targets)) * epochs:
        x = [Fraction(str(v)) for v in [*row, 1]]
        total = sum(a * b for a, b in zip(w, x))
        y = 1 if total > 0 or (total == 0 and not strict) else negative_label
        states.append(w := [a + rate * (t - y) * b for a, b in zip(w, x)])
    return states


def compute_answers(sheet, error=None, round_result=lambda x: round(x, 4)):
    """Return the given values and answers of a 2-2-1 sheet by name. w1' is w1 after the update.

    `error` is a key of ERROR_PATTERNS, or a pair like its values.
    """
    v = {name: float(x) for name, x in re.findall(r"([wb]\d) = +(-?[\d.]+) -", sheet)}
    v["x1"], v["x2"] = map(float, re.findall(r"\(X\d\).*\n +(-?[\d.]+)", sheet))
    v["t"] = float(re.search(r"(?:target|objetivo) (\d)", sheet)[1])  # English or Spanish
    v["rate"] = float(re.search(r" (0\.\d+),", " ".join(sheet.split()))[1])
    wrong_name, wrong_formula = ERROR_PATTERNS.get(error, error) or (None, None)

    def set_answer(name, x):
        v[name] = round_result(wrong_formula(v) if name == wrong_name else x)

    inputs = {1: {"w1": "x1", "w3": "x2"}, 2: {"w2": "x1", "w4": "x2"}, 3: {"w5": "h1", "w6": "h2"}}
    outputs = {1: "h1", 2: "h2", 3: "o1"}
    for k, y in outputs.items():
        set_answer(f"z{k}", sum(v[w] * v[x] for w, x in inputs[k].items()) + v[f"b{k}"])
        set_answer(y, sigmoid(v[f"z{k}"]))
    set_answer("E", (v["o1"] - v["t"]) ** 2 / 2)
    for k, y in reversed(outputs.items()):
        set_answer(f"dE/d{y}", v["o1"] - v["t"] if k == 3 else v["dE/dz3"] * v[f"w{4 + k}"])
        set_answer(f"dE/dz{k}", v[f"dE/d{y}"] * v[y] * (1 - v[y]))
        for p, x in [*inputs[k].items(), (f"b{k}", None)]:
            set_answer(f"dE/d{p}", v[f"dE/dz{k}"] * (v[x] if x else 1))
            set_answer(f"{p}'", v[p] - v["rate"] * v[f"dE/d{p}"])
    return v


def fill_sheet(sheet, answers, format_answer="{:.4f}".format):
    """Return a backpropagation sheet with `answers` in its blanks."""

    def fill_line(match):
        return match[1] + format_answer(answers.get(match[2] + "'", answers[match[2]]))

    return re.sub(r"(?m)^(  (\S+) = .* = )________$", fill_line, sheet)


def solve_sheet(sheet, error=None):
    """Return a 2-2-1 sheet that is filled in correctly, except for `error`."""
    return fill_sheet(sheet, compute_answers(sheet, error))


def solve_perceptron_sheet(sheet, error=None):
    """Return a solved perceptron sheet, and whether `error` was injected (at most once)."""
    rate = float(re.search(r"rate ([\d.]+)", sheet)[1])
    w = list(map(float, re.search("start(.*)", sheet)[1].split()))
    has_error, misclassified, lines = False, [], []
    for line in sheet.split("\n"):
        if "______  ___ " in line:
            *x, t = [int(word) for word in line.split()[2:] if "_" not in word]
            total = round(sum(a * b for a, b in zip(w, [*x, 1])), 6)
            if error == "forgotten bias" and not has_error and w[-1]:
                total, has_error = round(total - w[-1], 6), True
            y, signs = int(total >= 0), [1] * len(w)
            if error == "tie" and not has_error and total == 0:  # The correct output is 1.
                y, has_error = 0, True
            if error == "flipped sign" and not has_error and y != t and x[0]:
                signs[0], has_error = -1, True
            w = [round(a + sign * rate * (t - y) * b, 6) for a, b, sign in zip(w, [*x, 1], signs)]
            if error == "arithmetic" and not has_error and y != t:
                w[-1], has_error = round(w[-1] + 0.1, 6), True
            misclassified.append(y != t)
            for number in total, y, *w:
                line = re.sub("_+", f"{number:g}", line, count=1)
        lines.append(line)
    # The last question asks whether epoch 2, after the first 4 rows, had a misclassification.
    reply = "? Yes" if any(misclassified[4:]) else "? no"
    return "\n".join(lines).replace("? ________", reply), has_error
