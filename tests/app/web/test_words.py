import re

import pytest

from armchat.app.web.pages import STATIC
from armchat.app.web.starters import starters
from armchat.app.web.wording import LANGUAGES, catalogue
from armchat.sim.scene import Scene, load_scene, scene_names


def blanks(language):
    sections = catalogue(language).items()
    return {f"{name}.{key}": set(re.findall(r"{\w+}", text)) for name, part in sections for key, text in part.items()}


def test_the_catalogues_have_the_same_entries_and_blanks():
    assert blanks("ja") == blanks("en")


def test_every_word_that_the_pages_name_is_in_the_catalogue():
    sources = [path for path in STATIC.parent.rglob("*") if path.suffix in (".js", ".html")]
    naming = r'(?:words\(|data-text=|data-label=)"(\w+\.\w+)"'
    named = {key for path in sources for key in re.findall(naming, path.read_text(encoding="utf-8"))}
    assert named and named <= blanks("en").keys()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("scene", scene_names())
def test_every_scene_has_starters(scene, language):
    assert len(starters(load_scene(scene).table, language)) == 5


def test_starters_name_only_what_is_there_and_in_reach():
    assert not re.search("bowl|yellow", " ".join(starters(load_scene("classic").table, "en")))
    assert starters(Scene().table, "en") == ["What is on the table?"]
