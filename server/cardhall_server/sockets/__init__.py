"""The edge: one connection class, on either of two transports."""
