"""The command, or the Python, that repeats a fit."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from ..estimators.loading import ENSEMBLES, unfitted
from ..record import Fit

REPORT = ["--report", "report.html"]


def shell_command(arguments: Sequence[str]) -> str:
    """The same command, in a form that needs no installation and writes only a new report."""
    words, kept = [word for word in arguments if word != "--force"], []
    while words:
        word = words.pop(0)
        if word == "--":  # what follows is no option
            kept += [word, *words]
            break
        option, equals, _ = word.partition("=")
        abbreviates = [name for name in ("--report", "--save") if name.startswith(option)]
        if len(abbreviates) != 1:
            kept.append(word)
            continue
        if not equals:
            del words[:1]
        # An option must stand here if the data comes next, or a --group list would swallow it.
        if abbreviates == ["--report"] or (words and not words[0].startswith("--")):
            kept += REPORT
    return shlex.join(["python3", "-m", "reference_bagging", *kept])


def python_code(fit: Fit, target: str, has_test: bool) -> str:
    """A program that makes the same report, with the seed that was really used."""
    parameters = {**fit.recipe.parameters, "random_state": fit.seed}
    model = unfitted(fit.recipe._replace(parameters=parameters), ENSEMBLES, "the model")
    learner, plan = model.get_params(deep=False).get("estimator"), fit.bags.plan
    lines = [f"from reference_bagging import {fit.recipe.kind}, plots"]
    if learner is not None and type(learner).__module__ != "__main__":
        lines.append(f"from {type(learner).__module__} import {type(learner).__name__}")
    data = ["X", "y"]
    if fit.bags.given is not None:
        data.append("samples=samples")
    if plan and plan.groups:
        data.append("groups=groups")
    if plan and plan.weights:
        data.append("sample_weight=sample_weight")
    if parameters.get("class_weight") is not None:
        lines.append("# sample_weight is None if only class_weight was used.")
    test = ", test=(X_test, y_test)" if has_test else ""
    lines.append(f"model = {model!r}.fit({', '.join(data)})")
    lines.append(f'plots.report(model, X, y{test}, target={target!r}).save("report.html")')
    return "\n".join(lines)
