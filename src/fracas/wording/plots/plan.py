"""A plan's matrix as two heat maps of victory points: charging, and charged."""

from matplotlib.figure import Figure

from fracas.analysis.plan.matrix import Matrix
from fracas.core.language import _
from fracas.wording.plans import assumed, method_notes, name_of, title_of
from fracas.wording.plots.canvas import heat_map, render, short
from fracas.wording.plots.tournament import signed
from fracas.wording.tournaments import heading


def plot_plan(matrix: Matrix, form: str) -> bytes:
    units, enemies = ([name_of(each) for each in side] for side in (matrix.ours, matrix.theirs))
    sound = [each for each in matrix.results if not each.failed]
    # One or two great prizes would otherwise wash out all the rest.
    most = max(1.0, sorted(abs(each.net) for each in sound)[len(sound) * 95 // 100])

    def draw(figure: Figure) -> None:
        width, height = min(11, 0.6 + 0.5 * len(enemies)), min(10, 1 + 0.32 * len(units))
        figure.set_size_inches(max(8, 2 * width + 3.5), height + 2.6)
        pair = figure.subplots(1, 2, sharey=True)
        for axes, charging in zip(pair, (True, False), strict=True):
            rows = [matrix.row(unit, charging) for unit in range(len(units))]
            values = [[None if each.failed else each.net for each in row] for row in rows]
            image = heat_map(axes, values, enemies, units, (-most, most), signed)
            axes.set_title(f"{short(matrix.armies[0].name)}, {heading(charging)}")
        figure.colorbar(image, ax=pair, label=_("Victory points won less lost"), extend="both")

    notes = [*(each.text for each in assumed(matrix)), *method_notes(matrix)]
    if margin := max(each.margin for each in sound):
        notes.append(_("The widest is ±{margin}.", margin=round(margin + 0.5)))
    return render(draw, title_of(matrix), notes, form)
