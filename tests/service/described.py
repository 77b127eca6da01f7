"""Hold replies to the service's own OpenAPI document."""

import json

from jsonschema import Draft202012Validator


def closed(schema):
    """The published schemas leave room for later keys. Today's replies must need none of it."""
    return schema | {"additionalProperties": False} if "properties" in schema else schema


class Described:
    def __init__(self, service):
        self._service = service
        self.document = json.loads(service.client.get("/openapi.json").text, object_hook=closed)

    def post(self, route, **request):
        return self.check(self._service.post(route, **request))

    def check(self, reply):
        operation = self.document["paths"][reply.url.path][reply.request.method.lower()]
        content = operation["responses"][str(reply.status_code)]["content"]
        schema = content[reply.headers["content-type"]]["schema"]
        validator = Draft202012Validator(schema | {"components": self.document["components"]})
        for line in reply.text.splitlines():
            validator.validate(json.loads(line))
        return reply
