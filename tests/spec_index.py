"""Ties slugs in spec/ to functions and properties. Run it to rewrite the index."""

import ast
import json
import re
from collections import Counter

from .support import ROOT

SPEC, PACKAGE = ROOT / "spec", ROOT / "reference_bagging"
MARK = "<!-- index -->\n"


def entries():
    """(slug, chapter, anchor, text) for each entry, in reading order."""
    contents = (SPEC / "README.md").read_text().split(MARK)[0]
    for chapter in re.findall(r"\]\((\w+\.md)\)", contents):
        pattern = r"^### ([a-z-]+)(: .*?)\n(.*?)(?=^##|\Z)"
        for slug, title, text in re.findall(pattern, (SPEC / chapter).read_text(), re.M | re.S):
            yield (
                slug,
                chapter,
                re.sub(r"[^\w -]", "", slug + title).lower().replace(" ", "-"),
                text,
            )


def claims(paths):
    """(name, slugs, is a property) for each top-level function."""
    for path in sorted(paths):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef):
                slugs = re.findall(r"(?<![\w\]])\[([a-z-]{2,})\]", ast.get_docstring(node) or "")
                is_property = any(ast.unparse(d).startswith("given(") for d in node.decorator_list)
                yield f"{path.stem}.{node.name}", slugs, is_property


def definitions():
    return [*PACKAGE.glob("core/*.py"), *PACKAGE.glob("analysis/*.py")]


def functions():
    return list(claims([*definitions(), *PACKAGE.glob("engine/*.py")]))


def quotations():
    """(function, slug, the text that follows the slug) for each quotation in a definition."""
    for path in definitions():
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef):
                parts = re.split(r"^\[([a-z-]+)\] ", ast.get_docstring(node) or "", flags=re.M)
                for slug, text in zip(parts[1::2], parts[2::2]):
                    yield f"{path.stem}.{node.name}", slug, text


def properties():
    return [claim for claim in claims(ROOT.glob("tests/**/test_*.py")) if claim[2]]


def readme():
    vectors = Counter(
        json.loads(line)["equation"]
        for path in SPEC.glob("vectors/*.jsonl")
        for line in path.read_text().splitlines()
    )
    lines, sides = (
        ["| Entry | Functions | Properties | Vectors |", "|---|---|---|---|"],
        [functions(), properties()],
    )
    for slug, chapter, anchor, _ in entries():
        cells = [
            "<br>".join(f"`{name}`" for name, slugs, _ in side if slug in slugs) for side in sides
        ]
        lines.append(
            f"| [{slug}]({chapter}#{anchor}) | {' | '.join(cells)} | {vectors[slug] or ''} |"
        )
    return (SPEC / "README.md").read_text().split(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    (SPEC / "README.md").write_text(readme())
