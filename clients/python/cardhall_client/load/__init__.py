"""The load tester behind `cardhall load`."""
