"""The manual's links lead somewhere, and it names every setting."""

import re
from dataclasses import fields

from cardhall_server.settings import Settings
from support.processes import ROOT

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [*MANUAL, *ROOT.glob("*.md"), *ROOT.glob("examples/*/README.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\((?!http)(.*?)\)", prose(page))
    ]

    assert links
    assert [(page.name, link) for page, link in links if not resolves(page, link)] == []


def test_every_setting_is_named():
    flags = re.findall(r"--(?:no-)?([a-z-]+)", " ".join(map(prose, MANUAL)))

    assert {field.name.replace("_", "-") for field in fields(Settings)} - set(flags) == set()
