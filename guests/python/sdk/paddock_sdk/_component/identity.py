"""Writes a service's identity."""

from dataclasses import asdict
from types import SimpleNamespace

from wit_world.imports import types as wit

from .. import _json
from .._definition import Definition
from . import wire


def of(definition: Definition, version: str, project_description: str) -> wit.ServiceIdentity:
    options, config = definition.options, definition.config
    needs = [
        {key: value for key, value in asdict(need).items() if value is not False}
        for need in options.needs
    ]
    fields = SimpleNamespace(
        name=definition.name,
        version=version,
        description=definition.description or project_description,
        scope=options.scope,
        auto_initialize=options.auto_initialize,
        lifetime=options.lifetime,
        stateless=options.stateless,
        config_schema=config and _json.dumps(config.schema, "the config schema"),
        needs=_json.dumps(needs, "the needs"),
        offers=definition.offers,
    )
    identity: wit.ServiceIdentity = wire.lowerer(wit.ServiceIdentity)(fields)
    return identity
