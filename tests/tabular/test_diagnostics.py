"""`run.health`, the list of statistics that a training run has for each layer."""

from minineuron import dataset, train

from ..helpers import TestCase


class LayerStatistics(TestCase):
    def test_the_dead_neuron_count_and_the_mean_gradient_match_the_net(self):
        run = train(
            dataset("moons", rows=30),
            hidden=[12],
            activation="relu",
            optimizer="sgd",
            rate=1,
            test=0,
        )
        (hidden, output_layer), rows = run.model.net.layers, run.data.train.rows
        outputs = [[y.data for y in hidden(row)] for row in rows]
        self.assertEqual(run.health[0].dead_count, sum(max(ys) == 0 for ys in zip(*outputs)))
        # For a sigmoid and cross-entropy, an output weight's gradient is (output - target) * h.
        errors = [output_layer(hs)[0].data - t for hs, t in zip(outputs, run.data.train.targets)]
        gradients = [abs(error * h) for error, hs in zip(errors, outputs) for h in hs]
        self.assert_close(run.health[1].mean_gradient, sum(gradients) / len(gradients))

    def test_a_large_initialization_scale_saturates_every_neuron(self):
        # `spread` is the initialization scale of the first layer.
        run = train(dataset("moons"), hidden=[9], spread=500, epochs=1, l2=0)
        self.assertEqual(run.health[0].saturated_count, 9)
