"""Updates the index and the activations after an owner changes a site's content."""

from contextlib import suppress

from tabside.answers.activation import withdraw_outdated
from tabside.answers.context import SiteContext
from tabside.errors import TabsideError
from tabside.index.update import index_changes


def refresh(context: SiteContext) -> list[str]:
    """Indexes the change, or queues a job for it. Returns notices for the owner."""
    store, site = context.store, context.site
    # If this fails, the queued job fails in the same way and reports the error.
    with suppress(TabsideError):
        if index_changes(store, site):
            context.assistant.corpus(site, fresh=True)
            return withdraw_outdated(context)
    store.jobs.request(site, sync=False)
    return []
