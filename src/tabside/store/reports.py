"""Failed Studio commands that their users chose to send."""

from datetime import date
from typing import Any

from sqlalchemy import func, insert, select

from tabside.errors import TabsideError
from tabside.store.database import Repository, retried
from tabside.store.schema import reports
from tabside.store.sites import Site

_MAX_REPORTS = 5000


class Reports(Repository):
    @retried
    def add(self, site: Site, day: date, report: dict[str, Any]) -> None:
        count = select(func.count()).where(reports.c.site_id == site.id)
        with self._database.writing() as db:
            if db.execute(count).scalar_one() >= _MAX_REPORTS:
                raise TabsideError("The site has no room for more reports")
            db.execute(insert(reports).values(site_id=site.id, day=day, report=report))

    @retried
    def all(self, site: Site) -> list[dict[str, Any]]:
        query = select(reports).filter_by(site_id=site.id).order_by(reports.c.id)
        with self._database.reading() as db:
            rows = db.execute(query)
            return [{"id": f"report-{r.id}", "day": str(r.day), **r.report} for r in rows]
