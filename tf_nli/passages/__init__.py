"""A cell's text as spans: sentences, clauses, non-answers, praise and complaint."""
