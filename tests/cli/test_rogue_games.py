"""`check` and `simulate` report a game that a room would cut off, or could not store."""

import pytest

from cardhall_engine import Fault, check
from cardhall_engine.limits import MOST_CHECKPOINT_BYTES, MOST_STEP_BYTES
from support.eights import SOURCE, eights
from support.processes import cardhall

DREW = "return [Drew(seat, self.stock[:1])]"


@pytest.fixture
def looping(tmp_path, monkeypatch):
    assert DREW in SOURCE
    (tmp_path / "eights.py").write_text(SOURCE.replace(DREW, "while True: self.view.after(seat)"))
    monkeypatch.chdir(tmp_path)


def test_check_reports_a_loop_with_its_place_and_its_seed(looping):
    result = cardhall("check", "eights:GAME")

    assert result.returncode == 1
    assert result.stdout.startswith("endless: A call takes over 500 ms")
    assert "--seed 0" in result.stdout
    assert "in decide" in result.stderr


def test_simulate_reports_a_loop_with_its_place(looping):
    result = cardhall("simulate", "eights:GAME")

    assert result.returncode != 0
    assert "A call takes over 500 ms. It was cut off in `decide` (" in result.stderr


def test_check_reports_a_game_that_exits():
    with pytest.raises(Fault, match="crash: SystemExit"):
        check(eights(DREW, "raise SystemExit"), rounds=5)


@pytest.mark.parametrize(
    ("field", "size", "finding"),
    [
        ("stock: int", MOST_STEP_BYTES, "A step's"),
        ("stock: Cards", MOST_CHECKPOINT_BYTES, "The table"),
    ],
)
def test_check_knows_the_limits_in_bytes(field, size, finding):
    with pytest.raises(Fault, match=f"too_large: {finding}"):
        check(eights(field, f'padding: str = "x" * {size}\n    {field}'), rounds=1)
