"""Network diagrams as SVG.

`lesson`, the default command, trains a small net and prints each epoch. `create_lesson_net` returns
that net, and LESSON_REFERENCE holds its expected (output, loss) in each epoch.
"""

from minineuron import Net, draw, export
from minineuron.render.diagram import create_backward_diagram
from minineuron.render.svg_net import render_diagram_svg

from ..helpers import LESSON_REFERENCE, TestCase, create_lesson_net
from ..output_parsers import find_elements, find_text_layout_errors, find_texts


def compute_contrast_ratio(color):
    """Return the contrast ratio of the hex `color` against white (web accessibility formula)."""
    r, g, b = (((int(color[i : i + 2], 16) / 255 + 0.055) / 1.055) ** 2.4 for i in (1, 3, 5))
    return 1.05 / (0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05)


def get_dimensions(svg):
    """Return the width, the height and the font size of the document."""
    root = find_elements(svg, "svg")[0]
    return [float(root.get(name)) for name in ("width", "height", "font-size")]


def find_edges(svg):
    """Return the color and the width of each edge, by weight name."""
    edges = [path for path in find_elements(svg, "path") if path.get("stroke")]
    return {e[0].text.split()[0]: (e.get("stroke"), float(e.get("stroke-width"))) for e in edges}


class NetSvg(TestCase):
    def test_the_lesson_writes_a_figure_for_each_epoch(self):
        self.run_successfully("--svg", self.directory / "slides")
        paths = sorted((self.directory / "slides").iterdir())
        self.assertEqual(len(paths), 10)
        for path, (output, _) in zip(paths, LESSON_REFERENCE):
            with self.subTest(path.name):
                self.assertLessEqual({f"{output:.4f}", "target 1"}, {*find_texts(path.read_text())})

    def test_the_lesson_figure_meets_the_minimum_font_size_and_contrast_ratio(self):
        svg = render_diagram_svg(create_backward_diagram(create_lesson_net(), [0, 1], 1))
        _, height, font_size = get_dimensions(svg)
        self.assertGreater(font_size / height, 18 / 540)  # 18 points on a slide of 7.5 inches
        colors = {e.get("fill") for tag in ("svg", "text") for e in find_elements(svg, tag)}
        self.assertGreater(min(map(compute_contrast_ratio, colors - {None})), 4.5)

    def test_every_weight_of_a_small_net_has_a_label(self):
        for sizes in [2, 2, 1], [2, 4, 3, 1], [1, 1]:
            with self.subTest(sizes=sizes):
                net = Net(sizes)
                labels = {f"{name} = {p.data:.4f}" for name, p in net.named_parameters().items()}
                self.assertLessEqual(labels, set(find_texts(export(net, "svg"))))

    def test_any_net_has_a_16_by_9_aspect_ratio_and_no_overlapping_text(self):
        cases = [1, 1], [2, 2, 1], [1, 3], [5, 7, 3, 2], [2, 16, 8, 1], [30, 3, 26], [2] * 9
        for sizes in cases:
            net, row, targets = Net(sizes), [1] * sizes[0], [0] * sizes[-1]
            backward = render_diagram_svg(create_backward_diagram(net, row, targets))
            for kind, svg in {"weights": draw(net).svg, "backward": backward}.items():
                with self.subTest(sizes=sizes, kind=kind):
                    width, height, font_size = get_dimensions(svg)
                    self.assert_close(width / height, 16 / 9, 0.01)
                    self.assertGreater(font_size / height, 1 / 70)
                    self.assertEqual(find_text_layout_errors(svg), [])

    def test_a_large_net_shows_each_weight_by_color_and_width(self):
        net = Net([2, 16, 8, 1])
        edges = find_edges(draw(net).svg)
        weights = {name: p.data for name, p in net.named_parameters().items() if name[0] == "w"}
        widths = [edges[name][1] for name in sorted(weights, key=lambda name: abs(weights[name]))]
        self.assertEqual(widths, sorted(widths))
        self.assertGreater(widths[-1], 10 * widths[0])
        colors = {(value > 0, edges[name][0]) for name, value in weights.items()}
        self.assertEqual(colors, {(True, "#0072b2"), (False, "#d55e00")})

    def test_the_edges_of_a_large_backward_pass_show_the_gradients(self):
        svg = render_diagram_svg(create_backward_diagram(Net([2, 16, 8, 1]), [0, 1], 1))
        self.assertEqual(find_edges(svg)["w1"][0], "#888888")  # Its input is 0.
        self.assertRegex(" ".join(find_texts(svg)), "gradients: blue is positive")

    def test_a_figure_displays_in_the_repl_and_in_a_notebook(self):
        figure = draw(Net([1, 1]), names=["<script>ñ&"])
        self.assertEqual(repr(figure), str(figure))
        self.assertIn("<script>ñ&", find_texts(figure._repr_svg_()))

    def test_a_notebook_displays_a_very_large_net_as_text(self):
        self.assertIsNone(draw(Net([784, 32, 10]))._repr_svg_())
