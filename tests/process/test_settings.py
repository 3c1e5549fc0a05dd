"""Settings as programs, files and platforms really give them."""

import os
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from cardhall_server.cli.commands import main
from cardhall_server.process import workers
from cardhall_server.settings import BadSetting, LogLevel, Settings, Transport
from cardhall_server.store.base import StoreError
from cardhall_server.store.redis.url import connector, read_url, without_secrets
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
SECRET = "hunter2-" * 5


@pytest.fixture
def serve(monkeypatch, capsys):
    """Gives the settings that `cardhall serve` would run with, or its one line of refusal."""

    def serve(*flags, **variables):
        started = []
        with monkeypatch.context() as patch:
            patch.setattr(workers, "run", started.append)
            patch.setattr(sys, "argv", ["cardhall", "serve", *flags])
            patch.setattr(sys, "path", [*sys.path])
            for name, value in variables.items():
                patch.setenv(name, value)
            with pytest.raises(SystemExit) as ending:
                main()
        if started:
            return started[0]
        (line,) = (capsys.readouterr().err or ending.value.code).splitlines()
        return line

    return serve


def test_every_variable_in_quotes_is_named_and_not_shown(serve):
    for variable in (f"CARDHALL_{field.name.upper()}" for field in fields(Settings)):
        line = serve(**{variable: f'"{SECRET}"'})

        assert (variable in line, "quotes" in line, "hunter2" in line) == (True, True, False)


@pytest.mark.parametrize("written", ["'{}'", '"{}"\r', '"{}" # ours', "\u201c{}\u201d", '""'])
def test_quotes_of_any_kind_are_named(serve, written):
    assert "quotes" in serve(CARDHALL_JWT_SECRET=written.format(SECRET))
    assert "quotes" in serve("--jwt-secret", written.format(SECRET))


def test_a_secret_may_hold_quotes(serve):
    assert serve(CARDHALL_JWT_SECRET=f'"{SECRET}"x').jwt_secret == f'"{SECRET}"x'


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("PORT", "0.0.0.0:80", "not a number"),
        ("PORT", "$PORT", "not a number"),
        ("PORT", "99999", "65535"),
        ("PORT", "80.5", "integer"),
        ("SOCKETS_PER_NODE", "10.000", "ambiguous. Write 10000"),
        ("SOCKETS_PER_NODE", "10,000", "no separator"),
        ("SOCKETS_PER_NODE", "10 000", "no separator"),
        ("IDLE_SECONDS", "1.800", "ambiguous"),
        ("IDLE_SECONDS", "30s", "no unit"),
        ("IDLE_SECONDS", "NaN", "not a number"),
        ("ARCHIVE_DAYS", "inf", "not a number"),
        ("GUESTS", "nein", "boolean"),
        ("GUESTS", "off", "needs --jwt-secret"),
        ("TRANSPORT", "fast", "tuned"),
        ("ORIGINS", "example.com", "https://example.com"),
        ("ADMIN_TOKEN", "hunter2", "16 characters"),
        ("WORKERS", "2", "needs --redis"),
    ],
)
def test_a_bad_variable_is_named_with_the_cause(serve, name, value, cause):
    line = serve(**{f"CARDHALL_{name}": value})

    assert f"(CARDHALL_{name})" in line
    assert cause in line


def test_a_flag_overrides_a_bad_variable_and_is_blamed_alone(serve):
    settings = serve("--port", "80", "--hold-ms", "0.125", CARDHALL_PORT='"81"')

    assert (settings.port, settings.hold_ms) == (80, 0.125)
    assert "CARDHALL" not in serve("--port", "8.080", CARDHALL_PORT="81")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("CARDHALL_DATABASE_URL", "DATABASE"),
        ("CARDHALL_REDIS_URL", "REDIS"),
        ("CARDHALL_JWT_SECERT", "JWT_SECRET"),
        ("CARDHALL_ADMIN_TOKEN_FILE", "ADMIN_TOKEN"),
        ("CARDHALL_NO_GUESTS", "GUESTS"),
        ("CARDHALL_PROT", "PORT"),
        ("CARDHALL_ORIGIN", "ORIGINS"),
        ("cardhall_workers", "WORKERS"),
    ],
)
def test_a_misspelt_variable_is_refused(serve, typed, meant):
    assert serve(**{typed: "1"}).endswith(f"{typed} is no setting. Did you mean CARDHALL_{meant}?")


def test_the_operators_own_variables_are_left_alone(serve):
    own = "URL", "TOKEN", "VERSION", "SECONDS", "ROUNDS", "DATABASE_PASSWORD", "REDIS_URL"
    variables = {f"CARDHALL_{name}": '"x"' for name in own} | SERVICE_VARIABLES

    assert serve(CARDHALL_REDIS="redis://cache", **variables).redis == "redis://cache"


@pytest.mark.parametrize(
    "url",
    [
        "rediss://default:hunter2#@cache:6380?ssl_cert_reqs=CERT_NONE",
        "valkeys://default:hunter2%23@cache:6380/0",
        "rediss://default:hunter2%23@cache:6380/?family=0",
        "rediss://cache:6380?username=default&password=hunter2#",
    ],
)
def test_a_redis_url_is_read_as_hosts_give_it(url):
    address = read_url(url)
    connection = connector(*address.hosts, address.options)

    assert (connection.host, connection.port, connection.db) == ("cache", 6380, 0)
    assert (connection.username, connection.password) == ("default", "hunter2#")
    assert "hunter2" not in without_secrets(url)


@pytest.mark.parametrize(
    "url",
    [
        "cache:6380,password=hunter2,ssl=True",
        "redis-cli --tls -a hunter2 -u redis://cache",
        "redis://default:hunter2",
        "redis://:12/hunter2@cache",
        "redis://:12?hunter2@cache",
        "redis://:hunter2@cache/one",
    ],
)
def test_a_malformed_redis_url_is_refused_and_not_shown(url):
    with pytest.raises(StoreError, match="not like redis://"):
        read_url(url)

    assert "hunter2" not in without_secrets(url)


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
        ("jwt_secret", f'"{SECRET}"'),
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
