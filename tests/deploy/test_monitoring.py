"""The alert rules and the dashboard, against promtool and what a real node exports."""

import asyncio
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from cardhall_protocol.errors import Code
from support.backend import SECRET, Backend
from support.calls import Caller
from support.live import Live, finish
from support.processes import ROOT, Processes
from support.waiting import PATIENCE_SECONDS, until_async

DEPLOY, CASES = ROOT / "deploy", Path(__file__).with_name("alert_cases.yml")
(SCRAPING,) = yaml.safe_load((DEPLOY / "prometheus.yml").read_text())["scrape_configs"]
(GROUP,) = yaml.safe_load((DEPLOY / "alerts.yml").read_text())["groups"]
ALERTS = {rule["alert"]: rule for rule in GROUP["rules"]}
# Each is a query, and the text in which labels of its result are shown.
RULE_QUERIES = [(rule["expr"], str(rule["annotations"])) for rule in ALERTS.values()]
PANEL_QUERIES = [
    (target["expr"].replace("$__rate_interval", "5m"), target["legendFormat"])
    for panel in json.loads((DEPLOY / "dashboard.json").read_text())["panels"]
    for target in panel["targets"]
]
GROUPING = re.compile(r"\bby \((.*?)\)")
# Any word that is no function, operator or part of a number is taken for a metric.
SELECTOR = re.compile(r"\b(?!(?:or|and|unless)\b)([a-zA-Z_]\w*)\b(?!\s*\()(?:{(.*?)})?")


def promtool(*args):
    done = subprocess.run(
        ["promtool", *args],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A node's series, each as a name and labels, with what Prometheus adds to a scrape."""
    folder = tmp_path_factory.mktemp("node")
    with Backend() as backend, Processes(folder) as processes:
        backend.failures_left = 1
        server = processes.server(
            *("--redis", processes.redis().url, "--database", f"sqlite:///{folder}/players.db"),
            *("--webhook-url", backend.url, "--webhook-secret", SECRET),
        )
        text = asyncio.run(scrape_after_play(server))
    target = {"job": SCRAPING["job_name"], "instance": "node"}
    samples = [each for family in text_string_to_metric_families(text) for each in family.samples]
    return [("up", target), *((each.name, each.labels | target) for each in samples)]


async def scrape_after_play(server):
    """Refusals and the webhook's posts have no series before the first of them."""
    async with Live() as live, Caller(server) as caller:
        table = await live.table(server, server, server)
        await finish(table)
        await table[0].refusal("create", game="no such game")

        async def scrape():
            text = (await caller.get("/metrics")).text
            return 'outcome="delivered"' in text and text

        return await until_async(scrape)


def unknown_names(query, shown, exported):
    """The metrics, labels and labels' values that are used, but not exported."""
    metrics = defaultdict(lambda: defaultdict(set))
    for name, labels in exported:
        for label, value in labels.items():
            metrics[name][label].add(value)
    # Only a fault brings some of these about.
    metrics["cardhall_refusals_total"]["code"].update(Code)

    groups = [set(re.findall(r"\w+", group)) for group in GROUPING.findall(query)]
    in_text = set(re.findall(r"{{\s*(?:\$labels\.)?(\w+)\s*}}", shown))
    selectors = SELECTOR.findall(GROUPING.sub("", query))
    assert selectors, query
    unknown = {label for group in groups for label in in_text - group}
    for name, matchers in selectors:
        if name not in metrics:
            unknown.add(name)
            continue
        unknown |= in_text.union(*groups) - metrics[name].keys()
        for matcher in filter(None, matchers.split(",")):
            label, _, value = matcher.strip().partition("=")
            if value.strip('"') not in metrics[name].get(label, ()):
                unknown.add(matcher)
    return unknown


@pytest.mark.parametrize("queries", [RULE_QUERIES, PANEL_QUERIES], ids=["rules", "panels"])
def test_a_node_exports_every_metric_and_label_that_is_used(queries, exported):
    unknown = {name for query in queries for name in unknown_names(*query, exported)}

    assert queries
    assert unknown == set()


@pytest.mark.parametrize(
    ("query", "shown", "wrong"),
    [
        ("sum(rate(cardhall_moves[5m]))", "", "cardhall_moves"),
        ("cardhall_rooms > 0 or cardhal_rooms > 0", "", "cardhal_rooms"),
        ("sum by (node) (cardhall_rooms)", "", "node"),
        ('cardhall_rooms{code="forbidden"}', "", 'code="forbidden"'),
        ('cardhall_refusals_total{code="bug"}', "", 'code="bug"'),
        ('cardhall_webhooks_total{outcome="lost"}', "", 'outcome="lost"'),
        ("cardhall_rooms", "{{ $labels.pod }}", "pod"),
        ("sum by (instance) (cardhall_rooms)", "{{worker}}", "worker"),
    ],
)
def test_a_planted_name_is_found(query, shown, wrong, exported):
    assert unknown_names(query, shown, exported) == {wrong}


def test_each_panels_query_parses_and_has_data_from_a_nodes_series(exported, tmp_path):
    rising = []
    for name, labels in exported:
        matchers = ",".join(f'{label}="{value}"' for label, value in labels.items())
        rising.append({"series": f"{name}{{{matchers}}}", "values": "0+1x5"})
    checks = [
        {"expr": f"absent({query})", "eval_time": "5m", "exp_samples": []}
        for query, _ in PANEL_QUERIES
    ]
    case = {"interval": "1m", "input_series": rising, "promql_expr_test": checks}
    (tmp_path / "panels.yml").write_text(yaml.safe_dump({"tests": [case]}))

    assert "SUCCESS" in promtool("test", "rules", tmp_path / "panels.yml")


def test_promtool_takes_the_rules_and_the_configuration_that_loads_them():
    found = f"{len(ALERTS)} rules found"

    assert found in promtool("check", "rules", DEPLOY / "alerts.yml")
    assert found in promtool("check", "config", DEPLOY / "prometheus.yml")


def test_each_alert_fires_on_its_fault_and_none_in_a_healthy_cluster():
    assert set(re.findall(r'alertname="(\w+)"', CASES.read_text())) == ALERTS.keys()
    assert "SUCCESS" in promtool("test", "rules", CASES)


def test_each_alert_says_what_to_do_and_is_in_the_docs():
    page = (ROOT / "docs/monitoring.md").read_text()

    assert set(re.findall(r"`(Cardhall[A-Z]\w+)`", page)) == ALERTS.keys()
    for rule in ALERTS.values():
        assert rule["labels"]["severity"] in ("warning", "critical")
        assert rule["annotations"]["summary"]
        assert rule["annotations"]["action"]
