"""One page about one fitted ensemble."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from .. import __version__
from ..analysis.dependence import grid_for
from ..core.oob import explained
from ..core.randomness import PERMUTATION, key_for
from ..core.table import Table
from ..engine import api as engine
from ..estimators.base import Model
from ..estimators.loading import ENSEMBLES, unfitted
from ..estimators.readings import dependence_curve
from ..formats.text import percent
from ..record import Fit
from . import report_classes
from .dependence import dependence_figures
from .diagram import tree_figure, tree_outline
from .drawing import element
from .models import ensemble_of, oob_of
from .page import Page, code_html, figure_html, folded, page, paragraph, side_by_side, table_html
from .predictions import Confusion, confusion_of, scatter
from .reproduce import python_code, shell_command
from .results import importance_bars, oob_curve_figure
from .summary import Summary, ranked, summarize
from .summary_tables import headline_table, importance_table
from .verdict import leading_features, opening
from .wording import counted, listed, terms_of

MOST_FEATURES, TREE_DEPTH = 100, 3
# Partial dependence predicts each sampled row at every value of three features, so both are few.
FEWEST_SAMPLED, MOST_SAMPLED, ROWS_PER_SAMPLED, MOST_VALUES = 20, 100, 50, 10


class Tested(NamedTuple):
    """The test rows' encoded targets, and the model's predictions for them."""

    y: Sequence[float]
    predicted: Sequence[float]


def report(
    model: Model, X: Any, y: Any, test: tuple[Any, Any] | None = None, target: str = "y"
) -> Page:
    """The summary, figures and settings of an ensemble fitted on X and y."""
    fit = ensemble_of(model)
    return report_page(fit, summarize(fit, X, y, target, test), X, y, test)


def report_page(
    fit: Fit,
    summary: Summary,
    X: Any,
    y: Any,
    test: tuple[Any, Any] | None = None,
    arguments: Sequence[str] | None = None,
    notices: Sequence[str] = (),
) -> Page:
    """The page, from a summary that is already worked out.

    `arguments` are the words of the command after the program's name, starting with "fit".
    Without them, the page shows how to repeat the fit in Python.
    """
    table, tested = fit.training_table(X, y), None
    if test:
        held_out = fit.test_table(*test)
        tested = Tested(held_out.y, fit.predict(held_out.X))
    parts = [paragraph(opening(fit, summary, table.y, tested), id="opening")]
    if "warning" in summary:
        parts.append(paragraph(summary["warning"], class_="warning"))
    if fit.classes:
        confusion = Confusion(fit.classes, summary["confusion"])
        parts.append(report_classes.neglected_classes(confusion))
        on_test = confusion_of(fit, test[1], tested.predicted) if test and tested else None
        mistakes = class_mistakes(summary, confusion, on_test)
    else:
        mistakes = number_mistakes(fit, table, tested)
    parts += [paragraph(f"Note: {notice}.") for notice in notices]
    sections = {
        "How good it is": quality(fit, summary, tested),
        "Where it goes wrong": mistakes,
        "Which columns matter": importance(fit, summary),
        "How the leading columns move the prediction": dependence(fit, summary, table),
        "The first tree": first_tree(fit),
        "To reproduce": reproduction(fit, summary, arguments),
    }
    for title, section in sections.items():
        if content := list(section):
            parts += [element("h2", title), *content]
    return page(f"Bagging report: {summary['target']}", "\n".join(parts))


def quality(fit: Fit, summary: Summary, tested: Tested | None) -> Iterator[str]:
    """The errors, how they fell as members were added, and what the words mean."""
    facts = headline_table(summary)
    if tested and not fit.classes:
        facts.append(["Test variance explained", percent(explained(tested.y, tested.predicted))])
    curve = oob_curve_figure(oob_of(fit).curve, bool(fit.classes))
    caption = "The OOB error as members were added. Once it is level, more will help little."
    yield side_by_side([table_html(facts, header=False), figure_html(curve, caption)])
    yield paragraph(
        "Each member of the model, usually a tree, learned from its own random sample of the "
        "rows, called its bag. The rows that it did not get are out of bag (OOB). A feature is a "
        "column that the model may use. Each node of a tree asks one question, about the best of "
        "m features picked at random."
    )
    if not fit.classes:
        yield paragraph(
            "The typical error is the square root of the mean squared error. The variance "
            "explained is 100% for perfect predictions, and 0% for always guessing the mean."
        )
        return
    meanings = (
        "A rare class hardly shows in the overall error, so the balanced error gives every class "
        "the same weight. The Brier score judges each class's share of the vote as a probability, "
        "and 0 is perfect."
    )
    if summary["auc"] is not None:
        meanings += (
            f" AUC, the area under the ROC curve, is the chance that a row of “{fit.classes[1]}” "
            f"gets a larger share for that class than a row of “{fit.classes[0]}” does."
        )
    yield paragraph(meanings)


def number_mistakes(fit: Fit, table: Table, tested: Tested | None) -> Iterator[str]:
    """Predicted against actual, out of bag and on the test rows, on one scale."""
    predicted = oob_of(fit).predictions
    span = [*table.y, *predicted, *(tested.y if tested else ()), *(tested[1] if tested else ())]
    caption = "The training rows, out of bag. A perfect prediction lies on the dashed line."
    figures = [figure_html(scatter(table.y, predicted, "OOB prediction", span), caption)]
    if tested:
        figures.append(figure_html(scatter(*tested, "prediction", span), "The test rows."))
    yield side_by_side(figures)


def class_mistakes(summary: Summary, oob: Confusion, on_test: Confusion | None) -> Iterator[str]:
    """Which classes are hard, and what they are taken for."""
    if summary["oob_rows"]:
        if len(oob.classes) > 2:
            yield report_classes.confused_pairs(oob)
        yield report_classes.class_errors(oob, summary)
        yield report_classes.confusion_html(
            oob,
            "The training rows, out of bag. Each line counts what one class's rows were called, "
            "so blue is right and orange is wrong.",
        )
    if on_test:
        yield report_classes.confusion_html(on_test, "The test rows.")


def importance(fit: Fit, summary: Summary) -> Iterator[str]:
    """Both importances as bars, and as numbers."""
    entries, given = summary["importance"], summary["given"]
    meanings = [
        "Permutation importance is how much a member's error on its OOB rows rises when one "
        "column is shuffled among them. If the model does not rely on the column, it is near 0."
    ]
    if given:
        meanings.append(f"Here values were swapped only between rows alike in {listed(given)}.")
    if fit.rules:
        meanings.append(
            "Impurity importance is how much a tree's questions about the column improved its "
            "fit to its own bag. That also rewards noise, so trust the permutation figure more."
        )
    explained_here = element("div", "".join(map(paragraph, meanings)))
    yield side_by_side([explained_here, figure_html(importance_bars(entries, top=15))])
    numbers = paragraph(
        "The standard error (std. error) says how far the permutation figure might move with "
        "other bags. “Scaled” is the permutation figure divided by its standard error."
    )
    leading = dict(ranked(entries)[:MOST_FEATURES])
    numbers += table_html(importance_table({**summary, "importance": leading}))
    if len(leading) < len(entries):
        numbers += paragraph(f"These are the top {len(leading)} of {len(entries):,}.")
    yield folded("Importance, as a table", numbers)
    if fit.classes and summary["oob_rows"]:
        yield report_classes.class_importances(summary)


def dependence(fit: Fit, summary: Summary, table: Table) -> Iterator[str]:
    """Partial dependence on the leading features, from a seeded sample of the rows."""
    n_rows = len(table.y)
    size = min(max(FEWEST_SAMPLED, n_rows // ROWS_PER_SAMPLED), MOST_SAMPLED)
    places = engine.shuffled(key_for(fit.seed, PERMUTATION, 0), n_rows)[:size]
    sample, curves = [table.X[place] for place in places], {}
    for feature in leading_features(fit, summary):
        is_category = feature in table.categories
        grid = grid_for([row[feature] for row in table.X], is_category)
        if len(grid) > MOST_VALUES and not is_category:
            grid = [grid[k * (len(grid) - 1) // (MOST_VALUES - 1)] for k in range(MOST_VALUES)]
        curves[feature] = dependence_curve(fit, sample, feature, grid)
    if not curves:
        return
    yield paragraph(
        "To draw each mark, every row is given the same value in one column and keeps its others, "
        "and the predictions are averaged. This is called partial dependence. It shows what the "
        "model does, which need not be cause and effect."
    )
    caption = f"Averaged over all {counted(n_rows, 'row')}."
    if size < n_rows:
        caption = f"Averaged over a seeded random sample of {size} of the {n_rows:,} rows."
    yield side_by_side(figure_html(each, caption) for each in dependence_figures(fit, curves))


def first_tree(fit: Fit) -> Iterator[str]:
    """A diagram for a wide screen, and an outline for a narrow one."""
    if fit.rules is None:
        return
    tree, terms = fit.tree(0), terms_of(fit)
    yield paragraph(
        "A row starts at the top and follows its answers. “If missing” is the answer of a row "
        "that has no value in that column. Draws count the rows of the tree's bag, with repeats. "
        f"The tree has {counted(len(tree), 'node')}, shown to a depth of {TREE_DEPTH} questions."
    )
    yield element("div", figure_html(tree_figure(tree, terms, TREE_DEPTH)), class_="if-wide")
    yield element("div", tree_outline(tree, terms, TREE_DEPTH, missing=True), class_="if-narrow")


def reproduction(fit: Fit, summary: Summary, arguments: Sequence[str] | None) -> Iterator[str]:
    """What to run, and every setting."""
    if arguments is None:
        yield paragraph(f"Run this with reference_bagging {__version__} and the same data:")
        yield code_html(python_code(fit, summary["target"], bool(summary["test_rows"])))
    else:
        yield paragraph(
            f"Run this where reference_bagging {__version__} is installed, or in the top folder of "
            "a clone, with the same data at the same path. It writes this page as report.html."
        )
        yield code_html(shell_command(arguments))
    settings = unfitted(fit.recipe, ENSEMBLES, "the model").get_params(deep=False)
    settings.update(vars(fit.rules) if fit.rules else {}, random_state=fit.seed)
    del settings["executor"]
    rows = [[name, repr(value)] for name, value in settings.items()]
    yield folded("Every setting", table_html(rows, header=False))
