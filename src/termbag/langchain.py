"""termbag's search as a LangChain retriever."""

import functools
import os
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeAlias

from termbag.base.checks import checked, whole
from termbag.documents.arrow import is_table
from termbag.documents.conditions import Clause, clauses_of
from termbag.documents.given import require_one_each
from termbag.errors import InputTypeError, SettingError, import_extra
from termbag.tasks.search.records import Hit, RecordIndex, Records

import_extra("langchain_core", "langchain", "termbag.langchain")

from langchain_core.callbacks import (
    AsyncCallbackManagerForRetrieverRun,
    CallbackManagerForRetrieverRun,
)
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import run_in_executor
from pydantic import ConfigDict, Field, field_validator

__all__ = ["TermbagRetriever"]

Filter: TypeAlias = str | Mapping[str, Any] | list[str | Mapping[str, Any]] | None

_POSITIVE = whole()


class TermbagRetriever(BaseRetriever):
    """Finds the Documents that best answer a query, by BM25. Make one with `from_documents`.

    A call may give its own `k`, and a `filter` that must hold as well as the retriever's.

    Attributes:
        k: The most Documents to return. Only those that share a term with the query are.
        filter: Conditions on the metadata: {"source": ["a", "b"]}, "year>=2020", or a list of such.
        score_key: The key under which each Document's score is added to its metadata, if any.
        operators: Read `"a phrase"`, `+word`, `-word` and `prefix*` as a search box does.
        expand: Add the terms that mark the best hits to the query, and search again.
        index: The documents. Retrievers that are given the same one share its changes.
    """

    # Otherwise a misspelt filter would be ignored, and every document shown.
    model_config = ConfigDict(extra="forbid", validate_assignment=True)

    index: RecordIndex = Field(default_factory=RecordIndex)
    k: int = 4
    filter: Filter = None
    score_key: str | None = None
    operators: bool = False
    expand: bool = False

    @field_validator("k")
    @classmethod
    def _check_k(cls, k: int) -> int:
        return _checked_k(k)

    @field_validator("filter")
    @classmethod
    def _check_filter(cls, filter: Filter) -> Filter:
        _conditions(filter)
        return filter

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str],
        metadatas: Iterable[Mapping[Any, Any]] | None = None,
        ids: Iterable[str] | None = None,
        **options: Any,
    ) -> Self:
        """`options` are the retriever's attributes, and settings of an Index such as `language`."""
        texts = _listed(texts, "texts")
        records = Records(
            texts,
            _one_each(metadatas, len(texts), "metadatas", {}),
            _one_each(ids, len(texts), "ids", None),
        )
        return cls._from_records(records, options)

    @classmethod
    def from_documents(
        cls, documents: Iterable[Document], *, ids: Iterable[str] | None = None, **options: Any
    ) -> Self:
        """`ids` take the place of the Documents' own. `options` are those of `from_texts`."""
        return cls._from_records(_records(documents, ids), options)

    @classmethod
    def _from_records(cls, records: Records, options: dict[str, Any]) -> Self:
        fields = {name: value for name, value in options.items() if name in cls.model_fields}
        settings = {name: value for name, value in options.items() if name not in fields}
        return cls(index=RecordIndex(records, **settings), **fields)

    def add_documents(self, documents: Iterable[Document]) -> None:
        """Add Documents, all or none. An id that is there already is an error."""
        self.index.add(_records(documents))

    def upsert(self, documents: Iterable[Document]) -> None:
        """Add Documents, each in place of any that has its id."""
        self.index.upsert(_records(documents))

    def delete(self, ids: str | Iterable[str] | None = None, *, filter: Filter = None) -> int:
        """Remove the Documents that have these ids and meet the filter, and say how many.

        Unknown ids are passed over, and so are Documents that the retriever's own filter hides.
        """
        conditions = _conditions(filter)
        if ids is None and not conditions:
            raise SettingError("delete was given no ids and no condition. Give either, or both.")
        named = None if ids is None else _named(ids)
        return self.index.discard(named, _conditions(self.filter) + conditions)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole index, whatever the filter. `k` and other attributes are not saved."""
        self.index.save(path)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, threads: int | None = None, **attributes: Any
    ) -> Self:
        """Open what `save` wrote. Nothing in the file is run."""
        return cls(index=RecordIndex.load(path, threads=threads), **attributes)

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: CallbackManagerForRetrieverRun,
        k: int | None = None,
        filter: Filter = None,
        verbose: bool = False,  # `invoke` acts on it, and then hands it on
    ) -> list[Document]:
        hits = self.index.hits(
            query,
            _checked_k(self.k if k is None else k),
            _conditions(self.filter) + _conditions(filter),
            operators=self.operators,
            expand=self.expand,
        )
        return list(map(self._document, hits))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        search = functools.partial(self._get_relevant_documents, query, **options)
        return await run_in_executor(None, search, run_manager=run_manager.get_sync())

    def _document(self, hit: Hit) -> Document:
        if self.score_key is not None:
            hit.metadata[self.score_key] = hit.score
        return Document(hit.text, id=hit.id, metadata=hit.metadata)


def _checked_k(k: Any) -> int:
    return int(checked("k", k, _POSITIVE))


def _conditions(filter: Filter) -> tuple[Clause, ...]:
    parts = filter if isinstance(filter, list | tuple) else [filter]
    for part in parts:
        if isinstance(part, Mapping):
            _refuse_operators(part)
    try:
        return clauses_of(filter)
    except SettingError as error:
        raise SettingError(str(error).replace("where=", "filter=", 1)) from None


def _refuse_operators(filter: Mapping[str, Any]) -> None:
    """Vector stores' filters, such as {"year": {"$gte": 2020}}, would match nothing."""
    for key, value in filter.items():
        if isinstance(value, Mapping) or key in ("$and", "$or", "$not"):
            raise SettingError(
                f"filter={filter!r:.60} is not understood. Write a comparison as 'year>=2020', "
                "a choice as {'year': [2020, 2021]}, and a nested key as 'author.name'."
            )


def _named(ids: Any) -> list[str]:
    is_one = isinstance(ids, str) or not isinstance(ids, Iterable)
    return [str(ids)] if is_one else list(map(str, ids))


def _listed(values: Iterable[Any], name: str) -> list[Any]:
    is_other_iterable = isinstance(values, str | set | Mapping | Document) or is_table(values)
    if is_other_iterable or not isinstance(values, Iterable):
        raise InputTypeError(f"{name}={values!r:.40} is not a list. Give one item per document.")
    return list(values)


def _one_each(given: Iterable[Any] | None, count: int, name: str, default: Any) -> list[Any]:
    values = [default] * count if given is None else _listed(given, name)
    require_one_each(count, values, name)
    return values


def _records(documents: Iterable[Document], ids: Iterable[Any] | None = None) -> Records:
    documents = _listed(documents, "documents")
    for row, document in enumerate(documents):
        if not isinstance(document, Document):
            raise InputTypeError(
                f"The document at index {row} is {document!r:.40}. Give LangChain's Documents."
            )
    if ids is None:
        ids = [document.id for document in documents]
    return Records(
        [document.page_content for document in documents],
        [document.metadata for document in documents],
        _one_each(ids, len(documents), "ids", None),
    )
