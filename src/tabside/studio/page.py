"""Studio's page, which carries its vocabulary so that it is usable the moment it has loaded."""

from jinja2.utils import htmlsafe_json_dumps

from tabside.bundle import STATIC
from tabside.errors import TabsideError
from tabside.models.profiles import TunedProfile
from tabside.studio.tools import STUDIO


def require_studio(profile: TunedProfile) -> None:
    if profile.vocabulary != STUDIO.manifest()["hash"]:
        raise TabsideError(f"{profile.name} was tuned for other tools than Studio's")


def studio_page(*, served: bool) -> str:
    """A page that is not `served` is for a static host, and calls no API."""
    page = (STATIC / "studio.html").read_text("utf-8")
    start = htmlsafe_json_dumps({"served": served, "vocabulary": STUDIO.manifest()})
    return page.replace('"START"', start)
