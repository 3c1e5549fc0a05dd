"""Where clients come in: sessions, sign-in, limits, and the dispatcher of their commands."""
