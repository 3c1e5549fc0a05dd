"""Settings as programs, files and platforms really give them."""

import os
from pathlib import Path

import pytest

from cardhall_server.settings import BadSetting, LogLevel, Settings, Transport
from support.processes import cardhall

# What Kubernetes sets for a Service named cardhall, and for one named cardhall-redis.
SERVICE_VARIABLES = {
    "CARDHALL_PORT": "tcp://10.0.0.7:80",
    "CARDHALL_PORT_80_TCP": "tcp://10.0.0.7:80",
    "CARDHALL_PORT_80_TCP_ADDR": "10.0.0.7",
    "CARDHALL_PORT_80_TCP_PORT": "80",
    "CARDHALL_PORT_80_TCP_PROTO": "tcp",
    "CARDHALL_SERVICE_HOST": "10.0.0.7",
    "CARDHALL_SERVICE_PORT": "80",
    "CARDHALL_REDIS_PORT": "tcp://10.0.0.8:6379",
    "CARDHALL_REDIS_SERVICE_HOST": "10.0.0.8",
}


def test_variables_from_a_windows_file_start_a_server(processes, monkeypatch):
    values = {"LOG_LEVEL": "info", "TRANSPORT": " plain ", "DEV": "true", "WORKERS": "1"}
    empty = dict.fromkeys(("REDIS", "GUESTS", "JWT_PUBLIC_KEY", "HOLD_MS", "HOST", "ORIGINS"), "")
    for name, value in (values | empty).items():
        monkeypatch.setenv(f"CARDHALL_{name}", f"{value}\r")

    assert "--dev is on" in processes.server().output


def test_other_commands_read_such_variables_too():
    variables = {"CARDHALL_ROUNDS": "2\r", "CARDHALL_SEED": "\r"}

    assert "in 2 rounds" in cardhall("check", "bluff", env=os.environ | variables).stdout


def test_the_variables_of_a_kubernetes_service_are_no_settings():
    # The port is read before this is refused, and the usual port need not be free.
    result = cardhall("serve", "--workers", 2, env=os.environ | SERVICE_VARIABLES)

    assert "--workers needs --redis" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("port", 65536),
        ("workers", 0),
        ("frame_kib", 1.5),
        ("idle_seconds", float("nan")),
        ("hold_ms", float("inf")),
        ("name_length", "long"),
        ("nesting", None),
        ("guests", "perhaps"),
        ("transport", "fast"),
        ("admin_token", 1234567890123456789),
        ("origins", [7]),
    ],
)
def test_a_program_is_refused_what_the_command_line_is(name, value):
    with pytest.raises(BadSetting, match=f"--{name.replace('_', '-')}"):
        Settings(**{name: value})


def test_a_program_may_give_text_as_the_command_line_does():
    settings = Settings(
        port="80\r",
        dev="false",
        transport="TUNED",
        log_level="error",
        jwt_public_key=Path("studio.pem"),
        jwt_issuer=None,
        origins="https://a.example, https://b.example",
    )

    assert (settings.port, settings.dev, settings.jwt_issuer) == (80, False, "")
    assert settings.transport is Transport.TUNED
    assert settings.log_level is LogLevel.ERROR
    assert settings.jwt_public_key == "studio.pem"
    assert settings.origins == ["https://a.example", "https://b.example"]
