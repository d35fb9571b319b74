"""A report as one HTML page, with no script and no outside resource."""

from base64 import b64encode

from station.core.progress import Progress, silent
from station.evaluation.report.content import Report


def html(report: Report, *, seed: int, progress: Progress = silent) -> str:
    """The page of `report`, which was measured with `seed`. `progress` is told of each chart."""
    # Slow imports, which the tables have no use for.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from station.evaluation.charts.drawing import render

    images = {}
    for done, chart in enumerate(charts := report.charts.values()):
        progress("Drawing", done, len(charts))
        images[chart] = "data:image/svg+xml;base64," + b64encode(render(chart, "svg")).decode()
    pages = Environment(
        loader=PackageLoader("station.evaluation.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    return pages.get_template("page.html").render(**vars(report), seed=seed, images=images)
