"""The machine instructions of a move, which unlike a time repeat from run to run."""
