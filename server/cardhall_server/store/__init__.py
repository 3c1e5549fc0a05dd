"""Where journals are kept. A store knows nothing of games: steps and checkpoints are bytes."""
