"""The character-level language models that are example scripts in minineuron/docs/course."""

import math
import re

from minineuron import minimize
from minineuron.docs.course import gpt, words

from ..helpers import TestCase, run_python
from ..optional_libraries import needs_torch

TEXT = "Banana bandana cabana; nab a cab! Canada, Ana. " * 3


class LanguageModelScripts(TestCase):
    def test_each_script_trains_on_a_text_file_and_samples_similar_words(self):
        path = self.write_file(TEXT, "text.txt")
        for script in "bigram", "embedding", "gpt":
            with self.subTest(script):
                out = run_python("-m", f"minineuron.docs.course.{script}", path).out
                loss, samples = re.fullmatch(r"loss for each letter: (.*)\n(.*)\n", out).groups()
                # There are 5 letters and an end token, so a uniform prediction has the loss log(6).
                self.assertLess(float(loss), 0.8 * math.log(6))
                self.assertLessEqual(set(samples), set("abcdn "))
        self.assertGreaterEqual(sum(word in TEXT.lower() for word in samples.split()), 8)

    def test_a_missing_file_prints_a_one_line_error(self):
        result = run_python("-m", "minineuron.docs.course.bigram", self.directory / "none")
        self.assertRegex(result.err, r"\Acannot read the words.*\n\Z")

    @needs_torch
    def test_gpt_training_matches_pytorch(self):
        import torch
        from torch.nn import functional

        corpus = words.Words([self.write_file(TEXT)])
        model, (rows, targets) = gpt.GPT(len(corpus.alphabet)), gpt.create_examples(corpus, 6)
        tensors = [
            torch.tensor([[w.data for w in ws] for ws in m], dtype=torch.float64).requires_grad_()
            for m in vars(model).values()
        ]
        tokens, positions, query, key, value, projection, mlp_input, mlp_output, output = tensors
        optimizer = torch.optim.SGD(tensors, 0.01)
        for row, expected in zip(rows, targets):
            length = 1 + sum(map(bool, row))  # Token 0 is both the start token and the padding.
            x = tokens[row[:length]] + positions[:length]
            normalized = functional.rms_norm(x, [16], eps=1e-5)
            heads = [
                (normalized @ m.T).view(length, 4, 4).transpose(0, 1) for m in (query, key, value)
            ]
            attention = functional.scaled_dot_product_attention(*heads, is_causal=True)
            x = x + attention.transpose(0, 1).reshape(length, 16) @ projection.T
            x = x + (functional.rms_norm(x, [16], eps=1e-5) @ mlp_input.T).relu() @ mlp_output.T
            optimizer.zero_grad()
            loss = functional.cross_entropy(
                x @ output.T, torch.tensor(expected[:length]), reduction="sum"
            )
            loss.backward()
            optimizer.step()
        minimize(  # The same SGD steps in minineuron, where `rate` is the learning rate.
            model.compute_loss,
            model.parameters(),
            rows,
            targets,
            epochs=1,
            rate=0.01,
            shuffle=False,
            compiled=True,
        )
        self.assert_close([w.data for w in model.parameters()], [m.tolist() for m in tensors], 1e-9)
