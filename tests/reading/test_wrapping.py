"""A lone text file gives its lines, which is doubted if they are wrapped prose."""

import random
import textwrap

import pytest

import termbag

WORDS = "the old harbour lay quiet under a grey morning while fishermen mended their nets".split()


def phrases(count, shortest, longest):
    rng = random.Random(0)
    return [" ".join(rng.choices(WORDS, k=rng.randint(shortest, longest))) for _ in range(count)]


def in_groups(items, separator):
    return [separator.join(items[start : start + 5]) for start in range(0, len(items), 5)]


SENTENCES = [f"{phrase.capitalize()}." for phrase in phrases(100, 5, 25)]
PARAGRAPHS = in_groups(SENTENCES, " ")
HEADLINES = phrases(100, 10, 10)


@pytest.mark.parametrize("width", [50, 72, 100])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_book_is_doubted(write, command, width, newline):
    book = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    write("books/book.txt", book.replace("\n", newline))
    said = command("terms", "books/book.txt").err
    assert said.count("book.txt looks like prose wrapped at a margin") == 1
    assert "--split paragraph" in said
    assert "Warning" not in command("terms", "books/book.txt", "--split", "line").err
    assert "Warning" not in command("terms", "books").err
    paragraphs = termbag.read("books/book.txt", split="paragraph")
    assert [text.replace("\n", " ") for text in paragraphs] == PARAGRAPHS


@pytest.mark.parametrize("lines", [SENTENCES, PARAGRAPHS, HEADLINES, WORDS * 9])
@pytest.mark.parametrize("layout", ["close", "spaced", "grouped"])
def test_a_document_on_each_line_is_not(write, command, lines, layout):
    blocks = {"close": ["\n".join(lines)], "spaced": lines, "grouped": in_groups(lines, "\n")}
    outcome = command("terms", write("x.txt", "\n\n".join(blocks[layout])))
    assert outcome.err == f"Read {len(lines)} documents from 1 file.\n"
