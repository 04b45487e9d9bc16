"""The plot of time against size."""

from pathlib import Path

from matplotlib.figure import Figure

Series = dict[str, list[tuple[int, float]]]


def plot(panels: dict[str, Series], path: Path) -> None:
    """Milliseconds against triangles. A series named "kind: peer" is dashed, in its kind's colour."""
    figure = Figure(figsize=(5.5 * len(panels), 4.4), layout="constrained")
    colors: dict[str, str] = {}
    for axes, (title, series) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for name, points in series.items():
            color = colors.setdefault(name.split(":")[0], f"C{len(colors)}")
            axes.loglog(*zip(*points, strict=True), "x--" if ":" in name else "o-", color=color, label=name, ms=4)
        axes.set(title=title, xlabel="Triangles", ylabel="Milliseconds")
        axes.grid(alpha=0.3)
        axes.legend(fontsize=8, frameon=False)
    figure.savefig(path, dpi=110)
