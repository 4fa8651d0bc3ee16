"""The definition of bagging, as plain functions over lists and frozen records.

Start with bagging.py, which is the whole method. Its parts answer one question each:

    bootstrap, table          Which rows does a tree see?
    impurity, cuts, splits    Which question should a node ask?
    tree                      When does the asking stop?
    aggregation               How do many answers become one?
    oob, importance           How good is the forest, and which features matter?

The rest can wait: levels and many_levels (categories), bag_plans (weights, strata and groups),
and three tools: exact, logarithms and randomness.

A line that starts with a word in square brackets, such as [gain], quotes the formula of that entry
in spec/. You can skip those lines. In them, round(q) is the float nearest to q. The letters are:

    n rows, numbered i;   p features, numbered j;   B trees, numbered b;   classes, numbered k
    N_bi, or w_i within one tree: how many times row i was drawn;   d: the draws in a bag
    N: the draws in a node;   c_k: those of class k;   f_b(x): tree b's answer for a row x
"""
