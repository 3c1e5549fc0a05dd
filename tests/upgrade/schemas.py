"""JSON Schema and OpenAPI documents, in a form in which an addition changes nothing else."""

import json

PROSE = {"description", "summary", "title", "info"}
# Maps whose keys are names that the project chose, so that a field may be called `title`.
NAMED = {"properties", "schemas", "$defs", "games"}


def normalized(value, named=False):
    """Without prose. Each list becomes a map, and `required` a mark on each field."""
    if isinstance(value, list):
        return {_name_of(item): normalized(item) for item in value}
    if not isinstance(value, dict):
        return value
    if named:
        return {name: normalized(each) for name, each in value.items()}
    found = {key: normalized(each, key in NAMED) for key, each in value.items() if key not in PROSE}
    if "properties" in found:
        required = found.pop("required", ())
        for name, field in found["properties"].items():
            field["is required"] = name in required
    return found


def _name_of(item):
    if not isinstance(item, dict):
        return str(item)
    name = item.get("name") or item.get("$ref") or item.get("type")
    return str(name or json.dumps(normalized(item), sort_keys=True))
