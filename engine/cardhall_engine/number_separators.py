"""Refuses numbers that were typed with separators, which countries read differently."""

import re
from typing import Any

from msgspec import ValidationError, inspect

# 10.000 is ten in London and ten thousand in Athens, and 1,500 is the other way round.
_SEPARATED = re.compile(r"[+-]?(\d[\d.]*([,_'\u2019\s]\d[\d.]*)+|[1-9]\d{0,2}(\.\d{3})+)")


def refuse_separators(value: Any, kind: inspect.Type, name: str = "") -> None:
    """Raises `ValidationError` for such a text wherever `kind` has a number, at any depth."""
    match kind, value:
        case inspect.IntType() | inspect.FloatType(), str() if _SEPARATED.fullmatch(value.strip()):
            raise ValidationError(
                f"`{name}` is ambiguous as {value.strip()[:40]!r}. Write thousands with no "
                "separator, and a fraction after a point, such as 10000 or 1.5"
            )
        case inspect.Metadata(type=inner), _:
            refuse_separators(value, inner, name)
        case inspect.UnionType(types=kinds), _ if not any(map(_is_text, kinds)):
            for each in kinds:
                refuse_separators(value, each, name)
        case inspect.CollectionType(item_type=item), list() | tuple():
            for each in value:
                refuse_separators(each, item, name)
        case inspect.TupleType(item_types=items), list() | tuple():
            for each, item in zip(value, items, strict=False):
                refuse_separators(each, item, name)
        case inspect.DictType(value_type=item), dict():
            for each in value.values():
                refuse_separators(each, item, name)
        case _, dict():
            for field in getattr(kind, "fields", ()):
                refuse_separators(value.get(field.encode_name), field.type, field.encode_name)


def _is_text(kind: inspect.Type) -> bool:
    return isinstance(kind.type if isinstance(kind, inspect.Metadata) else kind, inspect.StrType)
