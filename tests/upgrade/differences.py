"""Comparing JSON values, of which the newer may say more, but nothing else."""


def differences(old, new, path=""):
    """A line for each thing that was removed or changed."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            place = f"{path} > {key}" if path else key
            if key in new:
                yield from differences(value, new[key], place)
            else:
                yield f"{place}: removed"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path}: was {old!r}, is {new!r}"
