"""Flags and `CARDHALL_*` variables as people type them, and as env files pass them on."""

import math
import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from typer import BadParameter
from typer.core import TyperCommand

from cardhall_server.settings import BadSetting, check_unquoted

PREFIX = "CARDHALL"

_FLAG = re.compile(r"'?--(?:no-)?([a-z-]+)'?")
# In half of the world the point separates thousands.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
# What people add to a setting's name, as other programs have it.
_ADDITIONS = re.compile(r"^NO_|_(URL|URI|DSN|FILE|PATH)$")


class Command(TyperCommand):
    """Refuses what Typer would misread, and names the variable behind a flag that is wrong."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        flags = self.make_parser(ctx).parse_args([*args])[0]
        variables = ctx.meta[PREFIX] = set()
        try:
            for param in () if "help" in flags else self.params:
                name, text = param.name or "", flags.get(param.name or "")
                if text is None and (text := param.resolve_envvar_value(ctx)):
                    variables.add(name)
                if isinstance(text, str):
                    _check(text, param)
            return super().parse_args(ctx, args)
        except BadParameter as error:
            if error.param and error.param.name in variables:
                error.param_hint = f"{error.param.get_error_hint()} ({_variable(error.param.name)})"
            raise

    def invoke(self, ctx: Any) -> Any:
        def with_variable(flag: re.Match[str]) -> str:
            name = flag[1].replace("-", "_")
            return f"{flag[0]} ({_variable(name)})" if name in ctx.meta[PREFIX] else flag[0]

        try:
            return super().invoke(ctx)
        except BadSetting as error:
            raise BadSetting(_FLAG.sub(with_variable, str(error))) from None


class ServeCommand(Command):
    """Also refuses a misspelt variable, as the server would run without that setting."""

    def invoke(self, ctx: Any) -> Any:
        unset = [name for name in ctx.params if ctx.get_parameter_source(name).name == "DEFAULT"]
        _refuse_misspelt_variables(ctx.params, unset)
        return super().invoke(ctx)


def tidy_variables() -> None:
    """Trim each. One that is then empty counts as not set."""
    for name, value in os.environ.items():
        if name.startswith(f"{PREFIX}_"):
            os.environ[name] = value.strip()
    # Kubernetes sets this for a Service named cardhall. Its other variables name no setting.
    if os.environ.get("CARDHALL_PORT", "").startswith(("tcp://", "udp://", "sctp://")):
        del os.environ["CARDHALL_PORT"]


def _refuse_misspelt_variables(known: Collection[str], unset: Collection[str]) -> None:
    """Only one that is close to a setting with no value: any other may be the operator's own."""
    wanted = {name.upper(): _variable(name) for name in unset}
    for variable, value in os.environ.items():
        prefix, _, name = variable.strip().upper().replace("-", "_").partition("_")
        if prefix != PREFIX or not value or variable in map(_variable, known):
            continue
        bare = _ADDITIONS.sub("", name)
        meant = [each for each in wanted if each == bare or sorted(each) == sorted(name)]
        if meant := meant or get_close_matches(name, wanted, cutoff=0.85):
            raise BadSetting(f"{variable.strip()} is no setting. Did you mean {wanted[meant[0]]}?")


def _variable(name: str | None) -> str:
    return f"{PREFIX}_{name}".upper()


def _check(text: str, param: Any) -> None:
    """No message has the text, which may be a secret in the wrong place."""
    try:
        check_unquoted(text)
        if param.type_descriptor.annotation in (int, float):
            _check_number(text.strip())
    except ValueError as error:
        raise BadParameter(str(error), param=param) from None


def _check_number(text: str) -> None:
    if _THOUSANDS.fullmatch(text):
        whole, fraction = text.replace(".", ""), f"{text}0"
        raise ValueError(f"{text} is ambiguous. Write {whole}, or {fraction} for a fraction.")
    try:
        is_number = math.isfinite(float(text))
    except ValueError:
        is_number = False
    if not is_number:
        raise ValueError("it is not a number like 1500 or 1.5, with no unit and no separator.")
