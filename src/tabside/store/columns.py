"""Column types that differ between the databases."""

from typing import Any

from sqlalchemy import Dialect, LargeBinary, Text, TypeDecorator
from sqlalchemy.ext.compiler import compiles

MARIADB_DIMENSIONS = 1024


def padded(vector: bytes) -> bytes:
    """Pads a vector to MariaDB's fixed width. Zeros do not affect cosine similarity."""
    return vector.ljust(4 * MARIADB_DIMENSIONS, b"\0")


class VectorColumn(TypeDecorator[bytes]):
    """Little-endian 32-bit floats, which is also how MariaDB keeps a VECTOR."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: bytes | None, dialect: Dialect) -> bytes | None:
        return padded(value) if value and dialect.name == "mariadb" else value


@compiles(VectorColumn, "mariadb")
def _vector(*_: Any, **__: Any) -> str:
    return f"VECTOR({MARIADB_DIMENSIONS})"


# MariaDB's plain TEXT and BLOB end at 64 kB.
@compiles(Text, "mariadb")
def _text(*_: Any, **__: Any) -> str:
    return "LONGTEXT"


@compiles(LargeBinary, "mariadb")
def _binary(*_: Any, **__: Any) -> str:
    return "LONGBLOB"
