"""A tournament as heat maps: the chance to win and the net points, charging and charged."""

from matplotlib.figure import Figure

from fracas.analysis.batch.tournament import Tournament
from fracas.core.language import _
from fracas.wording.plots.canvas import as_percent, heat_map, render, short, whole_percent
from fracas.wording.tournaments import heading, tournament_notes


def plot_tournament(found: Tournament, form: str) -> bytes:
    units, opponents = ([each.name for each in found.entrants(army)] for army in (0, 1))
    nets = [abs(net) for bout in found.bouts if not bout.failed and (net := bout.net_points) is not None]
    most, ours = max([1.0, *nets]), short(found.armies[0].name)

    def draw(figure: Figure) -> None:
        width, height = min(11, 0.6 + 0.5 * len(opponents)), min(10, 1 + 0.32 * len(units))
        figure.set_size_inches(max(8, 2 * width + 3.5), (1 + bool(nets)) * height + 2.4)
        rows = figure.subplots(1 + bool(nets), 2, squeeze=False, sharex=True, sharey=True)
        for in_points, row in enumerate(rows):
            for axes, charging in zip(row, (True, False), strict=True):
                values = [
                    [
                        None if bout.failed else bout.net_points if in_points else bout.wins[0]
                        for bout in bouts
                    ]
                    for bouts in found.grid(charging)
                ]
                scale = ((-most, most), signed) if in_points else ((0, 1), whole_percent)
                image = heat_map(axes, values, opponents, units, *scale)
                axes.set_title(f"{ours}, {heading(charging)}")
            label = _("Points destroyed less lost") if in_points else _("Chance to win")
            figure.colorbar(image, ax=row, label=label, format=None if in_points else as_percent())

    return render(draw, found.title, tournament_notes(found), form)


def signed(points: float) -> str:
    return f"{round(points):+}".replace("-", "−") if round(points) else "0"
