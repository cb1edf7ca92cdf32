"""The `descend` command, which runs gradient descent on a formula f.

The status "creeping" means that f is still decreasing, "swinging" that the steps oscillate,
"cycling" that they repeat, and "bottomless" that f is unbounded below. The JSON key "slopes" holds
the gradients.
"""

from ..helpers import TestCase


class Steps(TestCase):
    def test_each_step_on_a_parabola_multiplies_x_by_one_minus_twice_the_rate(self):
        runs = self.run_json("descend", "x^2", "x=1", "--rate", "0.1,0.5,0.9,1,1.1")["runs"]
        statuses = ["creeping", "converged", "swinging", "cycling", "diverged"]
        self.assertEqual([run["status"] for run in runs], statuses)
        for run in runs:
            with self.subTest(rate=run["rate"]):
                xs = [(1 - 2 * run["rate"]) ** n for n in range(21)]
                expected = [xs, [x * x for x in xs], [2 * x for x in xs]]
                self.assert_close([run["points"], run["values"], run["slopes"]], expected)

    def test_momentum_adds_a_fraction_of_the_previous_gradient(self):
        (run,) = self.run_json("descend", "x^2", "x=1", "--momentum", 0.5, "--steps", 2)["runs"]
        self.assert_close(run["points"], [1, 0.8, 0.8 - 0.1 * (0.5 * 2 + 1.6)])

    def test_a_descent_ends_early_when_it_is_undefined_or_diverges(self):
        for text, status in ("ln(x)", "undefined"), ("x^4", "diverged"):
            with self.subTest(text):
                arguments = "descend", text, "x=1", "--rate", 2
                self.assertEqual(self.run_json(*arguments)["runs"][0]["status"], status)
                self.assert_fits_width(self.run_successfully(*arguments, "--watch"))


class Statuses(TestCase):
    def assert_status(self, expected, *commands):
        for command in commands:
            with self.subTest(command):
                (run,) = self.run_json("descend", *command.split())["runs"]
                self.assertEqual(run["status"], expected)

    def test_a_large_relative_decrease_in_the_gradient_is_not_convergence(self):
        self.assert_status(
            "creeping",
            "exp(x)+x^2 x=12 --steps 40",
            "x^2+1000*y^2 x=0.5 y=10 --rate 0.0005",
            "1000000*(x-y)^2+x+y x=1 y=1 --rate 0.0000001",
        )

    def test_the_status_is_independent_of_the_scale_of_f(self):
        self.assert_status("creeping", "x^2/1000000000 x=1")
        self.assert_status("converged", "1000000000*x^2 x=1 --rate 0.0000000003")

    def test_moving_away_from_a_minimum_is_divergence(self):
        self.assert_status("diverged", "x^2 x=0.000001 --rate 1.01")

    def test_momentum_oscillates(self):
        self.assert_status("swinging", "x^2+y^2 x=1 y=1 --optimizer momentum --steps 6")

    def test_a_cubic_is_unbounded(self):
        self.assert_status("bottomless", "x^3 x=-1")

    def test_a_stationary_point_is_reported_by_its_type(self):
        self.assert_status("converged", "x^4 x=0", "x^2+5*y^2 x=4 y=1 --steps 60")
        self.assert_status("saddle", "x^2-y^2 x=1 y=0 --rate 0.4")
        self.assert_status("maximum", "-x^2 x=0")

    def test_a_singular_hessian_does_not_prove_convergence(self):
        self.assert_status(
            "stationary",
            "x^2*y x=0 y=0",
            "z^2+x^2*y x=0 y=0 z=1 --rate 0.4",
            "(x+y+z-1)^2 x=2 y=1 z=0 --steps 40",
            "(x*y-1)^2 x=2 y=1 --steps 30",
        )


class Advice(TestCase):
    def test_following_the_advice_leads_to_the_minimum(self):
        for advice, before, after in [
            ("creeping.*more steps", "--steps 5", "--steps 100"),
            ("cycling.*lower learning rate", "--rate 1", "--rate 0.4"),
            ("diverged.*lower learning rate", "--rate 3", "--rate 0.3"),
        ]:
            for start in "x=-4", "x=0.5", "x=9":
                with self.subTest(advice, start=start):
                    arguments = "descend", "(x-1)^2", start
                    self.assertRegex(self.run_successfully(*arguments, *before.split()), advice)
                    self.assertIn("converged", self.run_successfully(*arguments, *after.split()))
