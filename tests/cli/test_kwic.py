import re
import sys

from termbag.cli.main import run
from termbag.tables.display import width_of


def test_a_terminal_gets_aligned_and_marked_lines(tmp_path, capsys, monkeypatch):
    path = tmp_path / "texts.csv"
    long = "extraordinarily " * 5
    path.write_text(f'text\n"a\ncat\x1b[2J sat"\n{long}Cats {long}\n我喜欢 cat\n', encoding="utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "50")
    assert run(["kwic", str(path), "cat*"]) == 0
    lines = [re.split(r"(?:\x1b\[\d+m)+", line) for line in capsys.readouterr().out.splitlines()]
    assert [match for _, match, _ in lines] == ["cat", "Cats", "cat"]
    assert len({width_of(left) for left, _, _ in lines}) == 1
    assert max(width_of("".join(line)) for line in lines) == 50
    assert lines[0][2] == r"\x1b[2J sat"


def test_a_pattern_is_needed(capsys):
    assert run(["kwic", "texts.csv"]) == 2
    assert "then a pattern" in capsys.readouterr().err
