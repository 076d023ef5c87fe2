"""Which models may write answers on a site, and what they were tested with."""

from pydantic import BaseModel
from sqlalchemy import delete, insert, select

from tabside.store.database import Repository, retried
from tabside.store.schema import activations
from tabside.store.sites import Site


class Fingerprint(BaseModel, frozen=True):
    model: str
    settings: str
    index: str
    content: int


class TestedQuestion(BaseModel, frozen=True):
    question: str
    page: str
    quote: str


class Activation(BaseModel, frozen=True):
    tested: Fingerprint
    questions: tuple[TestedQuestion, ...]
    keep: bool
    """Whether it stays live after a content change, as long as no tested answer is lost."""
    time: int
    withdrawn: str = ""
    """Why it was withdrawn, or empty while it is live."""


class Activations(Repository):
    @retried
    def all(self, site: Site) -> dict[str, Activation]:
        with self._database.reading() as db:
            rows = db.execute(select(activations).filter_by(site_id=site.id))
            return {row.role: Activation.model_validate(row.activation) for row in rows}

    @retried
    def put(
        self, site: Site, role: str, new: Activation | None, instead_of: Activation | None = None
    ) -> None:
        """With `instead_of`, nothing is written if another activation has taken its place."""
        key = {"site_id": site.id, "role": role}
        with self._database.writing() as db:
            stored = db.scalar(select(activations.c.activation).filter_by(**key))
            if instead_of and stored != instead_of.model_dump(mode="json"):
                return
            db.execute(delete(activations).filter_by(**key))
            if new:
                db.execute(
                    insert(activations).values(**key, activation=new.model_dump(mode="json"))
                )
