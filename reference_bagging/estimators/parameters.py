"""get_params, set_params, repr and unfitted copies, in scikit-learn's habits."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import fields
from typing import Any, ClassVar, TypeVar, cast

from ..errors import InputError

Self = TypeVar("Self", bound="Parameters")


class Parameters:
    """The base of a dataclass whose fields are an estimator's parameters."""

    _estimator_type: ClassVar[str | None] = None  # set by the estimators that are made of members

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with `deep`, also those of the base learner."""
        params = {field.name: getattr(self, field.name) for field in fields(cast(Any, self))}
        inner = params.get("estimator")
        if deep and hasattr(inner, "get_params") and not isinstance(inner, type):
            for name, value in cast(Any, inner).get_params().items():
                params[f"estimator__{name}"] = value
        return params

    def set_params(self: Self, **params: Any) -> Self:
        """Change parameters for the next fit; `estimator__name` reaches the base learner."""
        for name, value in sorted(params.items()):
            outer, _, inner = name.partition("__")
            if name not in self.get_params():
                raise InputError(f"{self!r} has no parameter {name!r}")
            if inner:
                getattr(self, outer).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(cast(Any, self))
            if repr(getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_clone__(self: Self) -> Self:
        params = self.get_params(deep=False)
        for name in params.keys() - {"executor"}:  # an executor is shared, never copied
            params[name] = unfitted_copy(params[name])
        return type(self)(**params)


def unfitted_copy(learner: Any) -> Any:
    """A copy that has learned nothing, or a warm start would carry OOB rows into every member."""
    if isinstance(learner, type):
        return learner
    if hasattr(learner, "__sklearn_clone__"):
        return learner.__sklearn_clone__()
    copy = deepcopy(learner)
    if hasattr(copy, "fit"):
        for name in list(getattr(copy, "__dict__", ())):
            if name.endswith("_") and not name.startswith("__"):  # the usual mark of a fitted value
                delattr(copy, name)
    return copy
