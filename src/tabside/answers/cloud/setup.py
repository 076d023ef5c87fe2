"""The endpoint that was set up in the admin. One in the environment takes its place."""

import json

from tabside.answers.cloud.endpoint import Endpoint
from tabside.store.store import Store

_SECRET = "cloud"


def stored_endpoint(store: Store) -> Endpoint | None:
    saved = store.secrets.get(_SECRET)
    return Endpoint.model_validate_json(saved) if saved else None


def find_endpoint(store: Store) -> Endpoint | None:
    return Endpoint.from_environment() or stored_endpoint(store)


def save_endpoint(store: Store, values: dict[str, str]) -> None:
    """An empty URL removes the endpoint. The saved key is reused only if the URL is the same."""
    values = {name: value.strip() for name, value in values.items() if value.strip()}
    if "url" not in values:
        store.secrets.put(_SECRET, None)
        return
    endpoint, earlier = Endpoint.checked(values, str.lower), stored_endpoint(store)
    kept = earlier.key if earlier and earlier.url == endpoint.url else endpoint.key
    key = values.get("key", kept.get_secret_value())
    store.secrets.put(_SECRET, json.dumps(endpoint.model_dump(mode="json") | {"key": key}))
