"""What to read from the input."""

from dataclasses import dataclass
from typing import ClassVar

from termbag.documents.choosing import ColumnOptions
from termbag.documents.conditions import Clause

SPLITS = ("file", "paragraph", "line", "sentence")


@dataclass(frozen=True)
class ReadOptions(ColumnOptions):
    """The arguments of `read`, other than the inputs."""

    usual_id: ClassVar[str | None] = "id"

    split: str | None = None
    language: str | None = None
    select: str | None = None
    encoding: str | None = None
    input_format: str | None = None
    sheet: tuple[str, ...] = ()
    header_rows: int | None = None
    where: tuple[Clause, ...] = ()

    @property
    def expects_table(self) -> bool:
        return bool(self.text) or self.header_rows is not None
