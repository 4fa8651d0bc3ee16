"""The checks that an audit makes: on nodes, on claimed results and on chance."""
