import re
from importlib import resources
from pathlib import Path

import pytest

from termbag.tasks.report.assembling import assemble

FILES = Path(str(resources.files("termbag.tasks.report")))


def test_every_module_and_style_sheet_is_in_the_page():
    page = assemble("Title", {}).decode()
    modules = {path.relative_to(FILES / "script").as_posix() for path in FILES.rglob("*.js")}
    assert set(re.findall(r'^modules\["(.+)"\] =', page, re.MULTILINE)) == modules
    assert not re.search(r"^(import|export) ", page, re.MULTILINE)
    assert all(sheet.read_text("utf-8") in page for sheet in FILES.rglob("*.css"))


def test_the_script_has_no_way_to_turn_text_into_markup():
    page = assemble("Title", {}).decode()
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", page)


def test_a_payload_cannot_end_its_element():
    with pytest.raises(ValueError, match="must hold no"):
        assemble("Title", {"summary": "</script>"})
