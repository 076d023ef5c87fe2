"""The forms that were found on a site's pages, and which of them the owner has authorised."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.indexes import mark_text_changed
from tabside.store.sites import Site, page_url
from tabside.text.document import Form

FORMS = TypeAdapter(tuple[Form, ...])
_page, _source, _form = schema.pages.c, schema.sources.c, schema.forms.c


@dataclass(frozen=True, slots=True)
class FoundForm:
    form: Form
    page_id: int
    url: str
    lang: str
    published: bool
    id: int | None = None
    """Set once it is authorised."""
    purpose: str = ""

    @property
    def key(self) -> str:
        """Names it as the owner saw it: with other fields it would be another."""
        return f"{self.page_id}-{self.form.hash[:8]}"


def _standing(found: FoundForm) -> tuple[bool, bool]:
    return bool(found.id), found.published


class Forms(Repository):
    def found(self, site: Site) -> list[FoundForm]:
        """Each distinct form once, although a footer may repeat it on every page."""
        distinct: dict[tuple[str, str], FoundForm] = {}
        for each in self._read(_source.site_id == site.id):
            key = each.form.hash, each.lang
            if key not in distinct or _standing(each) > _standing(distinct[key]):
                distinct[key] = each
        return list(distinct.values())

    def authorised(self, site: Site) -> list[FoundForm]:
        """Those that visitors may be offered."""
        found = self._read((_source.site_id == site.id) & _page.id.in_(select(_form.page_id)))
        return [each for each in found if each.id and each.published]

    def on_page(self, page_id: int) -> list[FoundForm]:
        return [each for each in self._read(_page.id == page_id) if each.id]

    @retried
    def authorise(self, site: Site, found: FoundForm, purpose: str) -> None:
        with self._database.writing() as db:
            key = {"page_id": found.page_id, "hash": found.form.hash}
            db.execute(delete(schema.forms).filter_by(**key))
            db.execute(insert(schema.forms).values(key | {"purpose": purpose}))
            mark_text_changed(db, site.id)

    @retried
    def revoke(self, site: Site, found: FoundForm) -> None:
        with self._database.writing() as db:
            db.execute(delete(schema.forms).filter_by(id=found.id))
            mark_text_changed(db, site.id)

    @retried
    def _read(self, where: ColumnElement[bool]) -> list[FoundForm]:
        place = (_page.path, _page.link, _page.source_id, _source.location, _source.base_url)
        query = (
            select(_page.id, _page.forms, _page.lang, _page.published, *place)
            .join(schema.sources)
            .where(where, _page.forms.is_not(None))
            .order_by(func.length(_page.path), _page.path)
        )
        with self._database.reading() as db:
            pages = db.execute(query).all()
            rows = db.execute(
                select(schema.forms)
                .select_from(schema.forms.join(schema.pages).join(schema.sources))
                .where(where)
            )
            allowed = {(row.page_id, row.hash): (row.id, row.purpose) for row in rows}
        return [
            FoundForm(
                form,
                page.id,
                page_url(page),
                page.lang,
                page.published,
                *allowed.get((page.id, form.hash), (None, form.heading)),
            )
            for page in pages
            for form in FORMS.validate_python(page.forms)
        ]


def revoke_changed(db: Connection, page_id: int, forms: tuple[Form, ...]) -> bool:
    """The owner authorised a form as it was. Returns whether any has changed or gone."""
    changed = (_form.page_id == page_id) & _form.hash.not_in([form.hash for form in forms])
    return bool(db.execute(delete(schema.forms).where(changed)).rowcount)
