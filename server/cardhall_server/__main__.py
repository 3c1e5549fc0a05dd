"""`python -m cardhall_server`, which is the `cardhall` command."""

from cardhall_server.cli.commands import main

if __name__ == "__main__":
    main()
