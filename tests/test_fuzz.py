"""Damaged input of every kind that we read: only InputError may come out."""

import copy
import json
import re
import resource
import sys
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference_bagging as rb
from reference_bagging.cli.main import main
from reference_bagging.oracle import audit
from reference_bagging.oracle.conformance.protocol import CAPABILITIES, introduced
from reference_bagging.oracle.conformance.reference import reference_reply
from reference_bagging.oracle.conformance.runner import run_vectors
from reference_bagging.oracle.conformance.vectors import bundled_vectors, parse_vectors

from .oracle.planted import implementation
from .support import COMMAND, DATA, run

more = settings(max_examples=4 * settings().max_examples)
VECTORS = [
    v
    for v in bundled_vectors()
    if re.match("(level-cuts|round-once|leaf-budget|soft-vote).*-0[12]", v["id"])
]
ODD = [
    None,
    True,
    0,
    1,
    -1,
    2,
    3,
    10**30,
    10**400,
    0.5,
    5e-324,
    1.7e308,
    -1.7e308,
    float("nan"),
    float("inf"),
]
ODD += [
    "",
    "x",
    "NaN",
    "-Infinity",
    "1",
    "soft",
    "subsample",
    "entropy",
    [],
    [0],
    [[]],
    {},
    {"a": 1},
]
PIECES = [
    *',;\t|"\n\r .-e%$',
    "\n",
    ",",
    "y",
    "x",
    "1",
    "2,5",
    "1.234",
    "NA",
    "\0",
    "\ufeff",
    "9" * 400,
    "é",
]
PIECES += ["31/12/1978", "02/30/2020", "9999-12-31", "T25:00", "+01:00", "TRUE", "01", "3+"]


def damaged(document, rng):
    """A copy with one to three parts replaced, removed or repeated."""
    document = json.loads(json.dumps(document))
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        holder = document
        while holder:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if isinstance(holder[key], (dict, list)) and holder[key] and rng.random() < 0.85:
                holder = holder[key]
                continue
            if (action := rng.random()) < 0.15:
                del holder[key]
            elif action < 0.2 and isinstance(holder, list):
                holder.append(copy.deepcopy(holder[key]))
            else:
                holder[key] = copy.deepcopy(rng.choice(ODD))
            break
    return document


rngs = st.randoms(use_true_random=True)


CSV = "id,x,c,day,on,w,y\n1,1.5,a,2020-01-31,true,1,2\n2,3,b,2020-02-01,false,2,4.5\n"
CSV += "3,5,a,,true,1,7\n"


@more
@given(rng=rngs)
def test_csv(rng, tmp_path_factory):
    folder, pieces = tmp_path_factory.getbasetemp(), re.findall(r"\w+|.", CSV, re.S)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(pieces))
        pieces[at : at + rng.choice([0, 1, 1, 5])] = [rng.choice(PIECES)]
    (folder / "d.csv").write_bytes("".join(pieces).encode(rng.choice(["utf-8"] * 9 + ["utf-16"])))
    data, model = str(folder / "d.csv"), str(folder / "csv.json")
    extra = rng.choice([[], [], ["--weights", "w"], ["--groups", "c"], ["--categorical", "x"]])
    assert main(["fit", data, "--target", "y", "--trees", "2", "--test", data, *extra]) in (0, 2)
    rb.DecisionTreeRegressor().fit([{"x": 1, "c": "a", "day": date.min, "on": True}], [1]).save(
        model
    )
    assert main(["predict", model, data, *rng.choice([[], ["--copy", "id"], ["--no-header"]])]) in (
        0,
        2,
    )


@more
@given(rng=rngs)
def test_python_tables(rng):
    cells = [*ODD, *PIECES, date.max, datetime.min, "31/12/1978", b"x", 1j, (1,), Decimal("1.5")]
    pools = [rng.sample(cells, rng.randint(1, 3)) for _ in range(3)]
    X, y = [[*map(rng.choice, pools[:2])] for _ in range(4)], rng.choices(pools[2], k=4)
    kind = rng.choice([rb.DecisionTreeRegressor, rb.DecisionTreeClassifier])
    with suppress(rb.InputError):
        model = kind(categorical=rng.choice([None, 0])).fit(X, rng.choice([y, [0, 1, 0, 1]]))
        assert len(model.predict([*X, rng.sample(cells, 2)])) == 5


@pytest.fixture(scope="module")
def saved_models(tmp_path_factory):
    """The text of format 1 and format 2 files, each with the rows that it was fitted on."""
    path = tmp_path_factory.mktemp("models") / "m"
    old = json.loads((DATA / "models_format_1.json").read_text()).values()
    saved = [(model["file"], model["X"], model["y"]) for model in old]
    X = [
        {"n": n % 5, "level": f"k{n}", "day": date(2020, 1, n + 1), "on": n < 4} for n in range(12)
    ]
    y, plan = [n // 6 for n in range(12)], {"groups": [n // 2 for n in range(12)]}
    for model, options in [
        (rb.RandomForestClassifier(2, class_weight={1: 0.1}, stratify=True), plan),
        (rb.BaggingRegressor(rb.DecisionTreeRegressor(many_levels="subsets"), 3), {}),
        (rb.DecisionTreeClassifier(categorical=["n"]), {"sample_weight": [2] * 12}),
    ]:
        model.fit(X, y, **options).save(path)
        saved.append((path.read_text(), X, y))
    return saved


@settings(max_examples=8 * settings().max_examples)
@given(rng=rngs)
def test_models(rng, saved_models, tmp_path_factory):
    folder, (text, X, y) = tmp_path_factory.getbasetemp(), rng.choice(saved_models)
    document = json.loads(text)
    del document["checksum"]
    (folder / "m.json").write_text(json.dumps(damaged(document, rng)))
    with suppress(rb.InputError):
        model = rb.load(folder / "m.json")
        assert len(model.predict(X)) == len(X)
        for name in "m.json", "m.py", "m.c":
            (model.save if name == "m.json" else model.export)(folder / name)
        if hasattr(model, "predict_quantiles"):
            model.predict_quantiles(X, X, y)
        if hasattr(model, "oob_error_"):
            assert len(model.oob_prediction_) == len(model.outlier_scores(X, y, oob=True))
            model.permutation_importance(X, y)


@more
@given(st.sampled_from(VECTORS), rngs)
def test_dumps(vector, rng):
    request, reply = vector["input"], reference_reply(vector["input"])
    classes = list(range(request["classes"])) or None
    dump = {
        **{"format": "reference-bagging dump", "version": 1, "X": request["X"], "y": request["y"]},
        "settings": {
            "max_features": 1,
            "draws": len(request["y"]),
            "sampling": "bootstrap",
            "max_leaf_nodes": 3,
        },
        "conventions": rng.choice(list(rb.oracle.PRESETS)),
        "forest": {
            "levels": request["levels"],
            "classes": classes,
            "voting": request["voting"],
            "trees": reply["trees"],
        },
        "tree_features": [[*range(len(request["levels"]))]] * request["trees"],
        **{"bags": reply["bags"], "claims": reply["claims"]},
    }
    with suppress(rb.InputError):
        report = audit(damaged(dump, rng))
        assert str(report) and json.dumps(report.to_json(), allow_nan=False)


@more
@given(st.sampled_from(VECTORS), rngs)
def test_protocol_replies_greetings_and_vector_files(vector, rng):
    reply = reference_reply(vector["input"])
    (result,) = run_vectors(
        [vector], implementation(lambda _: damaged(reply, rng), CAPABILITIES), 1e-9
    )
    assert result.outcome in ("pass", "fail", "error")
    with suppress(rb.InputError):
        greeting = {
            "protocol": 1,
            "library": "x",
            "capabilities": ["gini"],
            "conventions": {"size": "rows"},
        }
        introduced(damaged(greeting, rng), reference_reply)
    with suppress(rb.InputError):
        vectors = parse_vectors(json.dumps(damaged(vector, rng)).encode(), "file")
        run_vectors(vectors, implementation(lambda _: reply, CAPABILITIES), 1e-9)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (400 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
@pytest.mark.parametrize(
    ("command", "start", "size", "message"),
    [
        (["audit"], b"{", 2**33, "larger than the limit"),
        (["export", "-o", "m.py"], b"{", 2**33, "larger than the limit"),
        (["audit"], b"[" * 10**7, 0, "nested too deeply"),
        (["fit", "--target", "y"], b"x,y\n" + b"1," * 10**7, 0, "characters long"),
        (["fit", "--target", "y"], b"x,y\n" + b"1,2\n" * 99, 2**33, "larger than the limit"),
        (
            ["fit", "--target", "y", "--task", "classification"],
            b"x,y\n" + b"".join(b"1,k%d\n" % k for k in range(2000)),
            0,
            "over the limit of 1,000",
        ),
    ],
    ids=["huge dump", "huge model", "nesting", "long line", "huge table", "classes"],
)
def test_past_a_limit_the_refusal_needs_little_time_or_memory(
    command, start, size, message, tmp_path
):
    with open(tmp_path / "input", "wb") as file:
        file.write(start)
        file.truncate(size or None)  # sparse, so it takes no disk
    done = run(*COMMAND, *command, tmp_path / "input", check=False, preexec_fn=capped)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
