"""Other search engines, each with stems, behind one interface."""

import bm25q
import bm25s
import Stemmer
import tantivy

from termbag.base.threads import available_threads


class Bm25s:
    library = bm25s
    options = ()

    def __init__(self, texts):
        self.stemmer = Stemmer.Stemmer("english")
        self.index = self.library.BM25(backend="numba", **dict(self.options))
        self.index.index(self.split(texts), show_progress=False)

    def split(self, texts):
        return self.library.tokenize(
            texts, stopwords="en", stemmer=self.stemmer, show_progress=False
        )

    def search(self, queries, top=10):
        threads = available_threads() if len(queries) > 1 else 1
        return self.index.retrieve(
            self.split(queries), k=top, n_threads=threads, show_progress=False
        )


class Bm25q(Bm25s):
    library = bm25q
    options = (("quantize", "adaptive"),)


class Tantivy:
    """In memory unless it has a folder. It stores texts and positions, as termbag does."""

    def __init__(self, texts, folder=None):
        schema = tantivy.SchemaBuilder().add_text_field(
            "text", stored=True, tokenizer_name="en_stem"
        )
        self.index = tantivy.Index(schema.build(), folder and str(folder))
        self.writer = self.index.writer()
        self.add(texts)

    def add(self, texts):
        for text in texts:
            self.writer.add_document(tantivy.Document(text=text))
        self.writer.commit()
        self.index.reload()
        self.searcher = self.index.searcher()

    def search(self, query):
        """Scores and addresses, with no id or text."""
        return self.searcher.search(self.index.parse_query(query, ["text"]), 10, count=False).hits

    def texts_of(self, query):
        return [self.searcher.doc(address)["text"][0] for _, address in self.search(query)]
