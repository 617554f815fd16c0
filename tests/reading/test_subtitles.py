"""SubRip and WebVTT."""

import pytest

import termbag

SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>Good</i> morning,
café

2
00:00:03,000 --> 00:00:04,000 X1:10
1984
"""
VTT = """WEBVTT
Kind: captions

STYLE
::cue { color: red }

opening
00:01.000 --> 00:02.000 align:start
<v Host>Good<00:01.500><c> morning,</c>
caf&eacute;

NOTE check this

00:03.000 --> 00:04.000
1984
"""


@pytest.mark.parametrize(("name", "text"), [("a.srt", SRT), ("a.vtt", VTT), ("a", SRT), ("a", VTT)])
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_only_the_captions_are_read(write, name, text, line_end, encoding):
    write(name, text.replace("\n", line_end).encode(encoding))
    assert list(termbag.read(name)) == ["Good morning, café", "1984"]


def test_rolling_captions_count_once_and_a_repeat_twice(write):
    captions = ["we went", "we went\nto town", "to town\nby bus", "No!", "No!"]
    cues = (f"00:0{at}.000 --> 00:0{at + 1}.000\n{text}\n\n" for at, text in enumerate(captions))
    name = write("a.vtt", "WEBVTT\n\n" + "".join(cues))
    assert list(termbag.read(name)) == ["we went", "to town", "by bus", "No!", "No!"]


def test_other_text_is_not_taken_for_subtitles(write):
    with pytest.raises(termbag.DataError, match="a.srt has no time codes"):
        list(termbag.read(write("a.srt", "just words")))
