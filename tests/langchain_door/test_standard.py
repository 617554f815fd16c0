"""LangChain's own tests of a retriever."""

import pytest
from langchain_tests.integration_tests import RetrieversIntegrationTests

from termbag.langchain import TermbagRetriever

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


class TestStandard(RetrieversIntegrationTests):
    retriever_constructor = TermbagRetriever
    retriever_query_example = "tea"

    @property
    def retriever_constructor_params(self):
        texts = ["green tea", "black tea", "tea cake", "iced tea", "coffee"]
        return {"index": TermbagRetriever.from_texts(texts).index}
