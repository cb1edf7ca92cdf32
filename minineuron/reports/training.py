"""The reports of `train`: the configuration, the frames of --watch, and the result.

The result ends with the verdict: the status of the run, and advice that explains it.
Run keeps its hyperparameters in `recipe`, and its layer statistics in `health`.
Its `train` and `test` are Scores, whose `value` is the accuracy or R2. `labels` are class names.
A derived feature is an input computed by a --feature formula. `data.values` holds the unscaled
input columns. `format_flag` and `format_for_json` write a message's parameter names as flags.
"""

from collections import Counter
from contextlib import suppress
from functools import partial

from ..data.targets import Score
from ..i18n.formatting import escape_text, format_count, format_list
from ..i18n.messages import gettext, use_argument_formatter
from ..render.canvas import join_horizontally
from ..render.curves import loss_curve
from ..render.screen import Animation, Frame, Screen, ShowFrame
from ..render.text import Figure, format_fields, format_table, wrap_text
from ..tabular.run import Run
from ..tabular.verdict import StopReason
from .flags import format_flag, format_for_json
lazy from ..render.diagram import create_diagram
lazy from ..render.drawing import draw
lazy from ..render.maps import CLASS_STYLES, decision_map, fitted_curve, neuron_maps
lazy from ..render.pixels import render_image_row, render_weight_images
lazy from ..render.svg_net import render_diagram_svg

STOP_REASON_TEXTS = {
    StopReason.MAX_EPOCHS: "the epoch limit was reached",
    StopReason.LOW_LOSS: "the loss was low enough",
    StopReason.PLATEAU: "the loss had reached a plateau",
    StopReason.CALLBACK: "stopped by the callback",
    StopReason.INTERRUPTED: "interrupted by the user",
    StopReason.DIVERGED: "then it diverged",
}
# "fit" is the plot of the predictions: a decision map, a fitted curve or misclassified images.
SVG_FIGURE_NAMES = "net", "neurons", "weights", "loss", "fit"
DISPLAY_ORDER = "net", "neurons", "weights", "loss", "confusion", "fit"
INCLUSION_PRIORITY = "fit", "loss", "confusion", "net", "neurons", "weights"
# The documented JSON keys. "slope" is the mean absolute gradient, "twins" the number of duplicate
# neurons, and "spread" the standard deviation.
LAYER_KEYS, FOLDS_KEYS = ("slope", "dead", "saturated", "twins"), ("scores", "mean", "spread")
MAX_LINES = 78  # A report omits figures to stay this short, unless it is `full`.
MAX_MATRIX_CLASSES = 12  # With more classes, a list of errors replaces the confusion matrix.


def report(run: Run, width: int = 80, colour: bool = False, full: bool = False) -> Figure:
    """Return all that the `train` command prints. `full` includes every figure and table."""
    screen = Screen(width, color=colour)
    with use_argument_formatter(format_flag):
        return Figure(f"{format_configuration(run, screen)}\n\n{format_result(run, screen, full)}")


def format_configuration(run: Run, screen: Screen) -> str:
    """Return the data options and the hyperparameters, each with the flag that sets it."""
    hyperparameters, net = run.recipe, run.model.net
    values = hyperparameters._asdict() | {"hidden": ",".join(map(str, hyperparameters.hidden)) or 0}

    def format_flags(*names: str) -> str:
        return " ".join(f"--{name}={values[name]}".removesuffix(".0") for name in names)

    sizes = "-".join(map(str, net.sizes))
    shape = gettext("{sizes}, {kind} output", sizes=sizes, kind=gettext(str(net.output)))
    epochs = format_count(hyperparameters.epochs, "epoch")
    stops = [gettext("after {epochs} (--epochs)", epochs=epochs)]
    if hyperparameters.stop_at:
        stops.append(gettext("at a loss of {loss:g} (--stop-at)", loss=hyperparameters.stop_at))
    if hyperparameters.patience:
        template = "after {n} epochs without improvement (--patience)"
        stops.append(gettext(template, n=hyperparameters.patience))
    fields = [
        *_describe_data(run),
        # --spread is the initialization scale.
        ("net", f"{shape}: {format_flags('hidden', 'activation', 'spread')}"),
        ("training", format_flags("loss", "optimizer", "rate", "schedule", "batch", "l2")),
        ("stop", gettext(", or ").join(stops)),
    ]
    return format_fields([(gettext(label), text) for label, text in fields], screen.width)


def _describe_data(run: Run) -> list[tuple[str, str]]:
    data, (inputs, target, features, *_) = run.data, run.data.schema
    target_type = gettext("a number")
    if labels := target.labels:
        target_type = gettext("{n} classes ({labels})", n=len(labels), labels=format_list(labels))
    one_hot = "{name} ({n} labels, one-hot)"
    names = [gettext(one_hot, name=x.name, n=len(x.labels)) if x.labels else x.name for x in inputs]
    names += [gettext("the feature {name}", name=feature.name) for feature in features]
    template = "{train:,} for training, {test:,} held out for testing"
    if not data.test.rows:
        template = "all {train:,} for training"
    split = gettext(template, train=len(data.train.rows), test=len(data.test.rows))
    split += gettext(": a truth table") if data.is_truth_table and not data.test.rows else ""
    scaling = "standardized by the training rows (--no-scale)" if data.is_scaled else "none"
    scaling = gettext(scaling)
    # Only an input that is not centered, such as a pixel, has an `imputed_value`.
    if data.is_scaled and (scales := [x.scale for x in inputs if x.imputed_value is not None]):
        template = "standardized, but sparse inputs are not centered: {n} (--no-scale)"
        if data.schema.image:
            template = "as pixels, divided by {scale:g} (--no-scale)"
        scaling = gettext(template, n=len(scales), scale=scales[0])
    task = f"{target_type}, {gettext(data.task_type_reason)}"
    return [
        *[("note", gettext(note)) for note in data.notes],
        ("target", f"{target.name} (--target): {task} (--task)"),
        ("inputs", f"{gettext(format_list(names, 8))} (--ignore, --feature)"),
        ("rows", f"{split} (--test), --seed={data.seed}"),
        ("scaling", scaling),
    ]


def format_result(run: Run, screen: Screen, full: bool) -> str:
    """Return as many figures as fit in MAX_LINES, and then the scores and the verdict."""
    width, epochs = screen.width, gettext(format_count(len(run.losses), "epoch"))
    fields = [
        (gettext("trained"), f"{epochs}: {gettext(STOP_REASON_TEXTS[run.stop_reason])}"),
        (gettext("verdict"), f"{gettext(run.status)}. {gettext(run.advice)}"),
    ]
    summary = [_format_scores(run, width), format_fields(fields, width)]
    if full or run.status not in ("learned", "partly learned"):
        summary.insert(0, _format_layer_statistics(run, width))
    figures: dict[str, str] = dict(render_figures(run, screen, full))
    if run.data.schema.target.labels:
        figures["confusion"] = _format_confusion(run, width)
    if run.status != "diverged" and (images := _render_misclassified_images(run, width)):
        figures["fit"] = images
    required_text = "\n\n".join([format_configuration(run, screen), *summary])
    free_lines = MAX_LINES - required_text.count("\n") - 1
    selected = set()
    for name in filter(figures.get, INCLUSION_PRIORITY):
        line_count = figures[name].count("\n") + 2  # with the blank line after it
        if full or line_count <= free_lines:
            selected.add(name)
            free_lines -= line_count
    return "\n\n".join([*(figures[name] for name in DISPLAY_ORDER if name in selected), *summary])


def render_figures(run: Run, screen: Screen, full: bool) -> dict[str, Figure]:
    """Return those of SVG_FIGURE_NAMES that apply to `run`."""
    model, width, color = run.model, screen.width, screen.color
    figures = {"loss": loss_curve(run.losses, run.test_losses, min(width, 100), 7, color)}
    if full or len(model.net.parameters()) < 40:
        text = draw(model, width=width, colour=color)
        # `draw` attaches no SVG to a large net, so attach one here.
        figures["net"] = text.attach_svg(lambda: render_diagram_svg(create_diagram(model)))
    if run.status == "diverged":
        return figures
    if full and len(model.numeric_input_names) == 2 and run.recipe.hidden:
        with suppress(ValueError):  # A derived feature may be undefined in part of the map.
            figures["neurons"] = neuron_maps(model, run.data.collect_points()[0], width, color)
    if full and (image := model.schema.image):
        figures["weights"] = render_weight_images(model.net, image.width, width, color)
    if prediction_plot := _render_prediction_plot(run, screen.limit_width(64)._replace(height=19)):
        figures["fit"] = prediction_plot
    return figures


def create_record(run: Run) -> dict[str, object]:
    """Return what `train --json` prints."""
    data, target = run.data, run.data.schema.target
    metric = "accuracy" if target.labels else "r2"
    return {
        "status": run.status,
        "advice": format_for_json(run.advice),
        "ending": run.stop_reason,
        "epochs": len(run.losses),
        "rows": len(data.train.rows) + len(data.test.rows),
        "train_rows": len(data.train.rows),
        "test_rows": len(data.test.rows),
        "loss": run.losses[-1] if run.losses else None,
        f"train_{metric}": run.train.value,
        f"test_{metric}": run.test and run.test.value,
        f"baseline_{metric}": (run.test or run.train).baseline,
        "task": "classes" if target.labels else "regression",
        "target": target.name,
        "labels": target.labels,
        "inputs": data.schema.input_names,
        "layers": run.model.net.sizes,
        "settings": {**run.recipe._asdict(), "seed": data.seed},
        "notes": list(map(format_for_json, data.notes)),
        "layer_health": [dict(zip(LAYER_KEYS, layer)) for layer in run.health],
        "folds": run.folds and dict(zip(FOLDS_KEYS, run.folds)),
    }


def create_animation(run: Run) -> Animation:
    """Return an animation that fits `run`, with a frame after some of the epochs."""

    def play_frames(screen: Screen, show_frame: ShowFrame) -> None:
        draw_frame, next_delayed_epoch = partial(render_frame, run, screen), 1

        def show_epoch(_: Run) -> None:
            nonlocal next_delayed_epoch
            epoch = len(run.losses)
            if not screen.can_redraw:
                if str(epoch).rstrip("0") == "1" and epoch < run.recipe.epochs:  # 1, 10, 100, ...
                    show_frame(Frame(draw_frame))
            elif epoch >= next_delayed_epoch:  # The delays make a short run visible.
                next_delayed_epoch = epoch + epoch // 30
                show_frame(Frame(draw_frame, delay=1 / 20))
            else:
                show_frame(Frame(draw_frame, is_skippable=True))

        run.fit(show_epoch, is_callback_read_only=True)
        if run.stop_reason != StopReason.DIVERGED:
            show_frame(Frame(draw_frame))

    return play_frames


def render_frame(run: Run, screen: Screen) -> str:
    """Return one frame of --watch."""
    heading = [gettext("epoch {n:,} of {total:,}", n=len(run.losses), total=run.recipe.epochs)]
    if run.losses:
        heading.append(f"{gettext('loss')} {run.losses[-1]:.4g}")
    if run.test_losses:
        heading.append(f"{gettext('test loss')} {list(run.test_losses.values())[-1]:.4g}")
    width, height = screen.width, max(3, min(screen.height - 7, screen.width // 4))
    prediction_plot = _render_prediction_plot(run, Screen(width * 5 // 9, height, screen.color))
    curve_width = max(20, width - width * 5 // 9 - 2 if prediction_plot else width)
    curve = loss_curve(run.losses, run.test_losses, curve_width, height, screen.color)
    plots = join_horizontally([prediction_plot, curve] if prediction_plot else [curve], width)
    return f" {'   '.join(heading)}\n{plots}"


def _render_prediction_plot(run: Run, screen: Screen) -> Figure:
    """Return the decision map or the fitted curve, or an empty Figure if neither applies."""
    labels, numeric_input_count = run.data.schema.target.labels, len(run.model.numeric_input_names)
    if numeric_input_count != (2 if labels else 1) or len(labels) > len(CLASS_STYLES):
        return Figure()
    rows, targets, test_indices = run.data.collect_points()
    plot, (width, height, color, _) = decision_map if labels else fitted_curve, screen
    try:
        return plot(run.model, rows, targets, width, height, color, test_indices=test_indices)
    except ValueError:
        if not run.data.schema.derived_features:
            raise
        text = gettext("No plot: a feature is undefined for some inputs.")
        return Figure(wrap_text(text, screen.width, " "))


def _render_misclassified_images(run: Run, width: int) -> str:
    data, score = run.data, run.test or run.train
    image, labels = data.schema.image, data.schema.target.labels
    noun, split = ("test image", data.test) if run.test else ("training image", data.train)
    results = zip(split.indices, score.targets, score.predictions)
    errors = [(i, target, prediction) for i, target, prediction in results if target != prediction]
    if not (image and labels and errors):
        return ""
    scale = image.max_value or 1
    images = [
        (_format_misclassification(run, *classes), [xs[i] / scale for xs in data.values])
        for i, *classes in errors[:20]
    ]
    title = gettext("misclassified: {images}, such as", images=format_count(len(errors), noun))
    return f"{wrap_text(title, width, ' ')}\n{render_image_row(images, image.width, width)}"


def _format_misclassification(run: Run, target: float, prediction: float) -> str:
    a, b = (run.data.schema.target.labels[int(index)] for index in (target, prediction))
    return escape_text(gettext("{target} as {prediction}", target=a, prediction=b))


def _format_layer_statistics(run: Run, width: int) -> str:
    rows = [list(map(gettext, ["layer", "neurons", "mean gradient", "dead", "saturated"]))]
    for number, (layer, statistics) in enumerate(zip(run.model.net.layers, run.health), 1):
        gradient, dead_count, saturated_count, _ = statistics
        cells = len(layer.neurons), f"{gradient:.1e}", dead_count, saturated_count
        rows.append([f"{number} ({gettext(str(layer.activation))})", *map(str, cells)])
    return format_table(rows, width, left_columns=1)


def _format_scores(run: Run, width: int) -> str:
    has_classes = bool(run.data.schema.target.labels)

    def format_score(x: float) -> str:
        return f"{x:.1%}" if has_classes else f"{x:z.3f}" if abs(x) < 1e6 else f"{x:.1e}"

    def format_row(name: str, score: Score) -> list[str]:
        n = len(score.targets)
        error = f"{round(score.error * n):,}" if has_classes else f"{score.error:.4g}"
        return [name, f"{n:,}", format_score(score.value), format_score(score.baseline), error]

    metric, error_name = ("accuracy", "wrong") if has_classes else ("R2", "RMSE")
    rows = [["", *map(gettext, ["rows", metric, "baseline", error_name])]]
    rows += [format_row(gettext(x), s) for x, s in [("train", run.train), ("test", run.test)] if s]
    statistic = gettext("majority class") if has_classes else gettext("mean")
    notes = [gettext("The baseline predicts the {x} of the training rows.", x=statistic)]
    if run.folds:
        template = (
            "Over {n} folds of the training rows: mean {mean}, standard deviation {deviation}. "
            "Compare hyperparameters by this, not by the test score."
        )
        mean, deviation = format_score(run.folds.mean), format_score(run.folds.standard_deviation)
        notes.append(gettext(template, n=len(run.folds.scores), mean=mean, deviation=deviation))
    table = format_table(rows, width, left_columns=1)
    return "\n".join([table, *(wrap_text(note, width, " ") for note in notes)])


def _format_confusion(run: Run, width: int) -> str:
    labels, score = list(map(escape_text, run.data.schema.target.labels)), run.test or run.train
    split = gettext("test rows") if run.test else gettext("training rows")
    counts = Counter(zip(score.targets, score.predictions))
    rows = [
        [label, *(str(counts[target, prediction] or ".") for prediction in range(len(labels)))]
        for target, label in enumerate(labels)
    ]
    matrix = format_table([["", *labels], *rows], width, left_columns=1)
    fits_width = "\n\n" not in matrix and max(map(len, labels)) < width // 3
    if len(labels) <= MAX_MATRIX_CLASSES and fits_width:
        template = "confusion matrix of the {rows}: true class by row, predicted by column"
        title = gettext(template, rows=split)
        return f"{wrap_text(title, width, ' ')}\n{matrix}"
    pairs = [(t, p) for (t, p), _ in counts.most_common() if t != p]
    errors = [f"{_format_misclassification(run, t, p)} ({counts[t, p]})" for t, p in pairs]
    error_list = format_list(errors, 10) or gettext("none")
    return wrap_text(gettext("errors in the {rows}: {x}", rows=split, x=error_list), width, " ")
