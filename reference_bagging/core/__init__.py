"""The mathematics of bagging, as pure functions over lists and frozen dataclasses.

Read in this order: data, bootstrap, impurity, cuts, splits, tree, aggregation, oob,
importance. The rest can wait: exact and randomness are tools, levels extends splits to
categories, and screen, ideal and routing add speed without changing a result.

A word in square brackets, such as [gain], names the entry of spec/ that a function implements.
"""
