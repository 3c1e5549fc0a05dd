"""The JavaScript SDK is a Python package too, so that the wheel has it for the page."""
