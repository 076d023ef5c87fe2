"""Changes a site's settings, or restores a saved copy. Both return notices for the owner."""

from typing import Any

from tabside.answers.activation import withdraw_outdated
from tabside.answers.cards import write_cards
from tabside.answers.context import SiteContext
from tabside.errors import TabsideError
from tabside.models import catalogue
from tabside.settings import MODEL_ROLES, NO_WRITER
from tabside.store.history import HistoryEntry


def configure(context: SiteContext, changes: dict[str, Any]) -> list[str]:
    """Applies the changes, and saves the old values in the site's history."""
    site, stored = context.site, context.site.settings.model_dump(mode="json")
    changes = changes | {
        role: _resolve_model(role, changes[role])
        for role in MODEL_ROLES
        if changes.get(role, NO_WRITER) not in (NO_WRITER, stored[role])
    }
    wanted = site.settings.with_changes(changes).model_dump(mode="json")
    if not (earlier := {name: stored[name] for name in stored if stored[name] != wanted[name]}):
        return []
    context.store.history.add(
        site, HistoryEntry(before=f"changing {', '.join(earlier)}", settings=earlier)
    )
    context.store.sites.configure(site, changes)
    if "languages" in earlier:
        context.store.jobs.request(site, sync=True)
    return withdraw_outdated(context)


def _resolve_model(role: str, name: str) -> str:
    """Checks that the model suits the role. Returns its catalogue name, or its full path."""
    if role == "tuned":
        return name and catalogue.tuned(name).name
    profile = catalogue.writer(name)
    if not profile.files:
        raise TabsideError(
            f"{profile.label} needs no setting: it is offered where a browser has it"
        )
    if role == "cpu_writer" and profile.engine != "gguf":
        raise TabsideError(f"{profile.label} needs a GPU. Only a GGUF model runs on a CPU")
    if role == "cpu_writer" and profile.answers_only:
        raise TabsideError(f"{profile.label} needs a GPU. It reads too much for a CPU")
    return profile.name


def restore_entry(context: SiteContext, number: int) -> list[str]:
    if not (entry := context.store.history.all(context.site).get(number)):
        raise TabsideError(f"There is no saved copy {number}")
    notices = configure(context, entry.settings)
    return notices + write_cards(context.reloaded(), list(entry.cards.items()), "restoring a copy")
