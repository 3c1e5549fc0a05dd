"""The `cardhall` command line."""
