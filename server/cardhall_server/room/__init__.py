"""One room as a state machine: commands and the time go in, and steps come out."""
