"""The whole process under strain: long solves, full queues, clients that leave, and signals."""

import http.client
import json
import signal
from urllib.parse import urlsplit

import pytest

from tests.service.running import is_gone, serving, wait_until

# No such puzzle turns up, so this request keeps a worker busy until its time limit.
ENDLESS = {"n": 7, "min_moves": 9, "min_excess": 5, "time_limit": 300}


def begin(service, state):
    """Send a long request, and return its open connection once the service has counted it."""
    connection = http.client.HTTPConnection(urlsplit(service.url).netloc, timeout=60)
    connection.request("POST", "/v1/generate", json.dumps(ENDLESS))
    wait_until(lambda: service.health()[state] == 1)
    return connection


def test_a_busy_service_stays_responsive_and_outlives_its_worker(tmp_path):
    with serving(tmp_path / "log", "--workers", 1, "--queue", 1) as service:
        running, queued = begin(service, "busy"), begin(service, "queued")
        assert "<title>flipwise" in service.client.get("/").text
        refused = service.post("colour", graph="C~")
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")

        queued.close()
        wait_until(lambda: service.health()["queued"] == 0)
        running.close()
        assert service.post("colour", graph="C~").status_code == 200

        late = service.post("generate", **ENDLESS | {"time_limit": 0.1})
        assert late.status_code == 504 and "time limit" in late.json()["error"]

        wait_until(lambda: service.health()["idle"] == 1)
        service.workers()[0].kill()
        wait_until(lambda: service.health()["replaced"] >= 1)
        assert service.post("colour", graph="C~").json()["status"] == "coloured"


@pytest.mark.parametrize(
    ("sent", "code"), [(signal.SIGTERM, -15), (signal.SIGINT, 130), (signal.SIGKILL, -9)]
)
def test_a_signal_leaves_no_process_behind(tmp_path, sent, code):
    with serving(tmp_path / "log", "--workers", 1) as service:
        running = begin(service, "busy")
        workers = service.workers()
        service.process.send_signal(sent)
        assert service.process.wait(30) == code
        if sent != signal.SIGKILL:
            assert running.getresponse().status == 503
            assert all(is_gone(worker.pid) for worker in workers)
        wait_until(lambda: workers and all(is_gone(worker.pid) for worker in workers))


def test_a_port_in_use_is_one_clear_message(service, cli):
    port = urlsplit(service.url).port
    outcome = cli("serve", "--port", port)
    assert outcome.code == 2
    assert outcome.err.startswith(f"flipwise: cannot listen on '127.0.0.1', port {port}: Address")


@pytest.mark.parametrize("option", ["--workers=0", "--port=70000", "--max-time-limit=nan"])
def test_bad_options_are_refused(cli, option):
    outcome = cli("serve", option)
    assert outcome.code == 2 and option.split("=")[0] in outcome.err
