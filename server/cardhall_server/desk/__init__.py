"""What sockets and HTTP share: who a caller is, what it may do, and the way to its room."""
