"""Gives each file and folder a .meta, without which Unity ignores it, and removes orphans.

A .meta that exists is left alone: scenes refer to scripts by its GUID. Move it with its file.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

_WEBGL_ONLY = """\
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      WebGL: WebGL
    second:
      enabled: 1
      settings: {}
"""
_SCRIPT = "  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n"
_IMPORTERS = {
    "": ("folderAsset: yes\nDefaultImporter", ""),
    ".asmdef": ("AssemblyDefinitionImporter", ""),
    ".cs": ("MonoImporter", _SCRIPT),
    ".jslib": ("PluginImporter", _WEBGL_ONLY),
    ".json": ("PackageManifestImporter", ""),
    ".md": ("TextScriptImporter", ""),
}


def assets(folder: Path) -> Iterator[Path]:
    """What Unity imports, and the samples, whose GUIDs go with them into a project."""
    for path in sorted(folder.iterdir()):
        if path.name == "Samples~":
            yield from assets(path)
        elif not (path.name.startswith(".") or path.name.endswith(("~", ".meta"))):
            yield path
            if path.is_dir():
                yield from assets(path)


def meta_for(asset: Path) -> str:
    guid = hashlib.sha256(f"cardhall/{asset.relative_to(PACKAGE).as_posix()}".encode()).hexdigest()
    importer, settings = _IMPORTERS["" if asset.is_dir() else asset.suffix]
    return (
        f"fileFormatVersion: 2\nguid: {guid[:32]}\n{importer}:\n  externalObjects: {{}}\n{settings}"
    )


def main() -> None:
    wanted = {asset.with_name(f"{asset.name}.meta"): asset for asset in assets(PACKAGE)}
    for orphan in set(PACKAGE.rglob("*.meta")) - set(wanted):
        orphan.unlink()
    for meta, asset in wanted.items():
        if not meta.exists():
            meta.write_text(meta_for(asset))


if __name__ == "__main__":
    main()
