"""The definition of bagging, as plain functions over lists and frozen records.

Start with bagging.py, which is the whole method. Its parts answer one question each:

    bootstrap, table          Which rows does a tree see?
    impurity, cuts, splits    Which question should a node ask?
    tree                      When does the asking stop?
    aggregation               How do many answers become one?
    oob, importance           How good is the forest, and which features matter?

The rest can wait: levels (categories), bag_plans (weights, strata and groups), and three tools,
exact, logarithms and randomness.

A line that starts with a word in square brackets, such as [gain], quotes that entry of spec/.
The letters are the spec's: n rows, p features, B trees, and N draws in a node.
"""
