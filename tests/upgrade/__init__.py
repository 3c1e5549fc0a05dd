"""The program behind scripts/upgrade. It knows a server only from the outside."""
