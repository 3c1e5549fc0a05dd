"""The rules of a room. They read its state and emit records, and change nothing themselves."""
