"""The report of `descend`: a table of steps for each run, then the plots and the statuses."""

from collections.abc import Sequence
from functools import partial
from math import ceil, dist
from string import ascii_uppercase
from typing import NamedTuple

from ..i18n.formatting import format_fixed
from ..i18n.messages import gettext
from ..lessons.gradient_descent import DescentResult, Status
from ..render.curves import create_series_plot
from ..render.function_plots import create_descent_plot
from ..render.screen import Animation, Frame, Screen, ShowFrame
from ..render.text import Figure, format_fields, format_table, wrap_text
from ..render.text_plot import render_plot
from ..symbolic.parser import Expression
from .derivatives import choose_function_name

# Each message starts with the status's documented value, which --json also prints.
# "creeping" means slow, "swinging" oscillating, and "bottomless" unbounded.
STATUS_MESSAGES = {
    Status.CONVERGED: "converged: the gradient is almost 0, and this is a local minimum.",
    Status.SADDLE: (
        "saddle: the gradient is almost 0, but f increases in one direction and decreases in "
        "another."
    ),
    Status.MAXIMUM: "maximum: the gradient is almost 0, but this is a local maximum.",
    Status.STATIONARY: (
        "stationary: the gradient is almost 0, but the second-derivative test is inconclusive, so "
        "this may not be a minimum."
    ),
    Status.SLOW: "creeping: f is still decreasing. Try more steps.",
    Status.OSCILLATING: "swinging: the steps overshoot the minimum and oscillate.",
    Status.CYCLING: "cycling: the same points repeat forever. Try a lower learning rate.",
    Status.DIVERGED: "diverged: each step overshoots further. Try a lower learning rate.",
    Status.UNBOUNDED: "bottomless: f is unbounded below, so there is no minimum in this direction.",
    Status.UNDEFINED: "undefined: the next step leads where f or its gradient is undefined.",
}


class DescentRun(NamedTuple):
    """A descent, and the optimizer and the learning rate that produced it."""

    optimizer: str
    rate: float
    descent: DescentResult


class DescentReport(NamedTuple):
    """Runs that minimize `f` from the same point, for up to `step_count` steps."""

    f: Expression
    variables: list[str]
    runs: list[DescentRun]
    step_count: int

    def create_record(self) -> dict[str, object]:
        """Return the object that --json prints."""
        runs = [
            {
                "optimizer": optimizer,
                "rate": rate,
                "points": descent.points,
                "values": descent.values,
                "slopes": descent.gradients,
                "status": descent.status,
            }
            for optimizer, rate, descent in self.runs
        ]
        return {"variables": self.variables, "runs": runs}

    def format_text(self, screen: Screen) -> str:
        """Return the whole report."""
        tables = [self._format_steps(run, screen.width) for run in self.runs]
        figures = self.render_figures(screen).values()
        return "\n\n".join([*tables, *figures, self._format_statuses(screen.width)])

    def render_figures(self, screen: Screen) -> dict[str, Figure]:
        """Return the "path" on f, if it has one or two variables, and the "curve" of f by step."""
        screen, figures = screen.limit_width(100), {}
        if len(self.variables) <= 2:
            figures["path"] = self._render_paths(self.step_count, screen._replace(height=17))
        series = {}
        for run in self.runs:
            values = run.descent.values[: _count_visible_points(run.descent, max_ratio=30)]
            series[self._format_label(run)] = dict(enumerate(values))
        markers = ascii_uppercase if len(self.runs) > 1 else "*"  # as on the paths
        plot = create_series_plot(
            series, gettext("step"), choose_function_name(self.variables), markers
        )
        return figures | {"curve": render_plot(plot, screen._replace(height=9))}

    def create_animation(self) -> Animation:
        """Return the animation of the paths, for --watch."""
        if len(self.variables) > 2:
            template = "--watch can draw one variable or two, not {n}"
            raise ValueError(gettext(template, n=len(self.variables)))

        def render_frame(step: int, screen: Screen) -> str:
            paths = self._render_paths(step, screen._replace(height=screen.height - 6))
            return f" {gettext('step')} {step}\n{paths}"

        def play_frames(screen: Screen, show_frame: ShowFrame) -> None:
            stride = ceil(self.step_count / (60 if screen.can_redraw else 2))
            for step in [*range(0, self.step_count, stride), self.step_count]:
                delay = max(0.1, 0.6 * 0.9**step)
                show_frame(Frame(partial(render_frame, step, screen), delay))

        return play_frames

    def _format_label(self, run: DescentRun) -> str:
        return self._format_optimizer(run) + gettext("rate {rate:.15g}", rate=run.rate)

    def _format_optimizer(self, run: DescentRun) -> str:
        """Return the prefix of a label, which is empty if every optimizer is sgd."""
        return "" if all(other.optimizer == "sgd" for other in self.runs) else f"{run.optimizer}, "

    def _format_statuses(self, width: int) -> str:
        labels = [f"{self._format_optimizer(run)}{run.rate:.15g}" for run in self.runs]
        messages = [gettext(STATUS_MESSAGES[run.descent.status]) for run in self.runs]
        label_width = max(map(len, labels)) + 1
        return format_fields(zip([label.ljust(label_width) for label in labels], messages), width)

    def _format_steps(self, run: DescentRun, width: int) -> str:
        """Return the table that a student would fill in. The middle of a long one is omitted."""
        f = choose_function_name(self.variables)
        header = [gettext("step"), *self.variables, f, *(f"d{f}/d{x}" for x in self.variables)]
        points, values, gradients, _ = run.descent
        rows = [
            [str(step), *map(format_fixed, [*point, value, *gradient])]
            for step, (point, value, gradient) in enumerate(zip(points, values, gradients))
        ]
        max_rows = 8 if len(self.runs) > 1 else 51
        if len(rows) > max_rows:
            rows[max_rows - 3 : -2] = [["...", *[""] * (len(header) - 1)]]
        title = wrap_text(self._format_label(run), width, " ")
        return f"{title}\n{format_table([header, *rows], width)}"

    def _render_paths(self, step: int, screen: Screen) -> Figure:
        """Return each run's path up to `step`, on axes that fit the complete paths."""
        paths, visible_points = {}, list[Sequence[float]]()
        for run in self.runs:
            path = run.descent.points[: _count_visible_points(run.descent, max_ratio=1.3)]
            paths[self._format_label(run)] = path[: step + 1]
            visible_points += path
        _, best_point = min(*zip(run.descent.values, run.descent.points) for run in self.runs)
        # The axes extend past the lowest point, so that both sides of a minimum are visible.
        visible_points.append([x - 0.6 * (x0 - x) for x0, x in zip(visible_points[0], best_point)])

        def evaluate_function(*point: float) -> float:
            return self.f.evaluate(dict(zip(self.variables, point))).data

        names = [*self.variables, choose_function_name(self.variables)]
        plot = create_descent_plot(evaluate_function, paths, names, visible_points)
        return render_plot(plot, screen, round_ticks=True)


def _count_visible_points(descent: DescentResult, max_ratio: float) -> int:
    """Return the number of points to plot.

    A divergent run is truncated where its distance from the start exceeds `max_ratio` times the
    length of its first step.
    """
    points = descent.points
    if descent.status not in (Status.DIVERGED, Status.UNBOUNDED) or len(points) < 2:
        return len(points)
    max_distance = max_ratio * dist(points[0], points[1])
    return next((i for i, p in enumerate(points) if dist(p, points[0]) > max_distance), len(points))
