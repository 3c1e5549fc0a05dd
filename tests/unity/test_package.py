"""What Unity needs of a package, and what is generated."""

import json
import re

from support.processes import ROOT, cardhall

PACKAGE = ROOT / "clients/unity"


def test_the_generated_types_are_those_of_the_schema():
    made = cardhall("schema", "--built-in", "--language", "csharp")

    assert made.stdout == (PACKAGE / "Core/Wire/Protocol.g.cs").read_text(), "Run scripts/generate."


def test_each_asset_has_a_meta_of_its_own_and_no_meta_is_an_orphan():
    metas = list(PACKAGE.rglob("*.meta"))
    hidden = re.compile(r"(^|/)\.|^(Dotnet|Tools)~|~$|\.meta$")
    paths = {path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*")}

    described = {meta.relative_to(PACKAGE).as_posix().removesuffix(".meta") for meta in metas}
    guids = {re.search("^guid: ([0-9a-f]{32})$", meta.read_text(), re.M)[1] for meta in metas}

    assert described == {path for path in paths if not hidden.search(path)}, "Run scripts/generate."
    assert len(guids) == len(metas)


def test_the_manifest_has_the_projects_version_and_names_its_sample():
    manifest = json.loads((PACKAGE / "package.json").read_text())

    assert f'\nversion = "{manifest["version"]}"\n' in (ROOT / "pyproject.toml").read_text()
    assert (PACKAGE / manifest["samples"][0]["path"] / "TableSample.cs").exists()


def test_only_the_native_transports_leave_the_main_thread_and_nothing_uses_reflection():
    risky = r"Reflection|Activator|GetType\(|\bThread\b|Timer|Task\.(Run|Delay)|ConfigureAwait"

    found = [path.name for path in PACKAGE.rglob("*.cs") if re.search(risky, path.read_text())]

    assert sorted(found) == ["NativeRequest.cs", "SocketTransport.cs"]


def test_the_browser_transport_imports_what_the_jslib_has():
    def arities(pattern, path):
        found = re.findall(pattern, (PACKAGE / path).read_text())
        return {name: parameters.count(",") + 1 for name, parameters in found}

    extern = r"extern \w+ (\w+)\((.*)\)"
    imported = arities(extern, "Core/Transports/BrowserTransport.cs")
    imported |= arities(extern, "Core/Transports/BrowserRequest.cs")

    assert imported
    assert imported == arities(r"(Cardhall\w+): function \((.*)\)", "Plugins/Cardhall.jslib")
