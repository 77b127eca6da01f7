import json

from tests.flips.test_forged_certificates import FALSE, LONG_WAY


def test_a_false_proof_is_rejected_over_http(service):
    forged = json.loads(FALSE.read_text())
    reply = service.post("verify", puzzle="?n=7&seed=42", solution=LONG_WAY, certificate=forged)
    verdict = reply.json()
    assert not verdict["valid"] and not verdict["optimal"] and "DRAT" in verdict["reason"]
