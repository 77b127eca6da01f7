"""Clients written against the release keep working."""

import json

import pytest

from tests.release.released import assert_kept, stored_lines


@pytest.mark.parametrize("case", stored_lines("routes.jsonl"), ids=lambda case: case["route"])
def test_statuses_and_json(described, case):
    reply = described.post(case["route"], **case["request"])
    assert reply.status_code == case["status"], reply.text
    assert reply.headers["content-type"] == case["type"]
    assert_kept(case["reply"], [json.loads(line) for line in reply.text.splitlines()])


def test_health(service):
    assert service.health().keys() >= {"status", "idle", "busy", "starting", "queued", "replaced"}
