"""The forms that were found on a site's pages, and which of them the owner has authorised."""

from dataclasses import dataclass

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from tabside.store import schema
from tabside.store.database import Repository, retried
from tabside.store.indexes import mark_text_changed
from tabside.store.sites import Site
from tabside.store.sources import page_url
from tabside.text.document import Form

FORMS = TypeAdapter(tuple[Form, ...])
_page, _source, _form = schema.pages.c, schema.sources.c, schema.forms.c


@dataclass(frozen=True, slots=True)
class PageForm:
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
        """Identifies the form by its page and fields, so a changed form has a new key."""
        return f"{self.page_id}-{self.form.hash[:8]}"


def _preference(page_form: PageForm) -> tuple[bool, bool]:
    return bool(page_form.id), page_form.published


class Forms(Repository):
    def found(self, site: Site) -> list[PageForm]:
        """Each distinct form once, although a footer may repeat it on every page."""
        distinct: dict[tuple[str, str], PageForm] = {}
        for each in self._read(_source.site_id == site.id):
            key = each.form.hash, each.lang
            if key not in distinct or _preference(each) > _preference(distinct[key]):
                distinct[key] = each
        return list(distinct.values())

    def authorised(self, site: Site) -> list[PageForm]:
        """Those that visitors may be offered."""
        page_forms = self._read((_source.site_id == site.id) & _page.id.in_(select(_form.page_id)))
        return [each for each in page_forms if each.id and each.published]

    def on_page(self, page_id: int) -> list[PageForm]:
        return [each for each in self._read(_page.id == page_id) if each.id]

    @retried
    def authorise(self, site: Site, page_form: PageForm, purpose: str) -> None:
        with self._database.writing() as db:
            key = {"page_id": page_form.page_id, "hash": page_form.form.hash}
            db.execute(delete(schema.forms).filter_by(**key))
            db.execute(insert(schema.forms).values(key | {"purpose": purpose}))
            mark_text_changed(db, site.id)

    @retried
    def revoke(self, site: Site, page_form: PageForm) -> None:
        with self._database.writing() as db:
            db.execute(delete(schema.forms).filter_by(id=page_form.id))
            mark_text_changed(db, site.id)

    @retried
    def _read(self, where: ColumnElement[bool]) -> list[PageForm]:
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
            PageForm(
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
    """Revokes the page's authorised forms that have changed or gone. Returns whether any had."""
    changed = (_form.page_id == page_id) & _form.hash.not_in([form.hash for form in forms])
    return bool(db.execute(delete(schema.forms).where(changed)).rowcount)
