"""The operating system's side of `cardhall serve`: listening, workers, signals and memory."""
