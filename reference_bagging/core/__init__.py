"""The mathematics of bagging, as pure functions over lists and dataclasses.

Start with bagging.py, which is the whole method in a page. Then read its parts: bootstrap, data,
impurity, cuts, splits, tree, aggregation, oob, importance.

The rest can wait. exact and randomness are tools, and levels extends splits to categories.
screen, ideal, sorting and routing add speed without changing a result.

A word in square brackets, such as [gain], names the entry of spec/ that a function implements.
"""
