"""Rendering a student's figure with one drawing, where Jupyter's trimming of margins takes two."""

import base64
import io
from typing import Any

import numpy as np
from IPython.core import pylabtools

_MAX_SIDE = 1600
"""Pixels. Pages show figures no larger than this."""
_in_jupyters_way: Any = pylabtools.print_figure


def render_quickly() -> None:
    vars(pylabtools)["print_figure"] = _print_figure


def rehearse() -> None:
    """Load the backend, the fonts and the encoder, and fill their caches."""
    from matplotlib import pyplot

    figure, axes = pyplot.subplots()
    axes.hist([0, 1], label="a")
    axes.legend()
    _print_figure(figure)
    pyplot.close(figure)
    pyplot.uninstall_repl_displayhook()  # It would draw each figure once more, for a screen.


def _print_figure(figure: Any, fmt: str = "png", **options: Any) -> Any:
    if fmt != "png" or not figure.axes or not hasattr(figure.canvas, "buffer_rgba"):
        return _in_jupyters_way(figure, fmt, **options)
    dpi = min(figure.dpi, _MAX_SIDE / max(figure.get_size_inches()))
    if dpi == figure.dpi:
        figure.canvas.draw()
        pixels = np.asarray(figure.canvas.buffer_rgba())
        if not _spills_over(figure, pixels):
            return _as_png(pixels)
    return _in_jupyters_way(figure, fmt, **options | {"dpi": dpi})


def _spills_over(figure: Any, pixels: Any) -> bool:
    edges = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    if (edges != edges[0]).any():
        return True
    legends = [axes.get_legend() for axes in figure.axes if axes.get_legend()]
    loose = [*legends, *figure.legends, *figure.texts]
    return not all(figure.bbox.overlaps(artist.get_window_extent()) for artist in loose)


def _as_png(pixels: Any) -> str:
    from PIL import Image

    file = io.BytesIO()
    image = Image.fromarray(pixels)
    (image.convert("RGB") if pixels[0, 0, 3] == 255 else image).save(file, "png", compress_level=3)
    return base64.b64encode(file.getvalue()).decode()
