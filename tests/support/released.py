"""Comparing what a release answered with what the code answers now."""


def holds(now, then):
    """A later release may say more, but nothing else."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then
