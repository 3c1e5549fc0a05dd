"""A test that takes a `seed` runs once for each of `--seeds`.

Many seeds:  scripts/test tests/simulation -n auto --seeds 1000
One again:   scripts/test tests/simulation --seeds 1000 -k seed_417_
"""


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        seeds = range(metafunc.config.getoption("seeds"))
        metafunc.parametrize("seed", seeds, ids="seed_{}_".format)
