"""One room as a state machine: commands and the time go in, and steps come out.

`rules/` decide what happens and emit records, and `state/` is what those records fold to.
"""
