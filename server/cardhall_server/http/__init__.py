"""The HTTP routes: thin fronts on the same rooms as the sockets. None holds a rule."""
