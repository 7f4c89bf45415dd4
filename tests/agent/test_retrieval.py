from contextlib import closing

import pytest

from armchat.agent.meanings import Meanings, without_objects
from armchat.agent.models.embedder import open_embedder
from armchat.agent.models.model import Completion, ModelError
from armchat.agent.retrieval import Retriever
from armchat.agent.settings import Settings
from armchat.bench.plugins.catalog import SETS, invented
from armchat.plugins.registry import Registry


@pytest.fixture(scope="module")
def skills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("skills")
    for skill in invented("dev"):
        skill.install(folder)
    return list(Registry(folder).skills.values())


@pytest.fixture(scope="module")
def retriever():
    with closing(open_embedder(Settings())) as embedder:
        yield Retriever(Meanings(lambda: embedder, Settings().cache / "vectors"))


def names(lines):
    return [line.partition("(")[0] for line in lines]


def offline():
    raise ModelError("Cannot download the encoder.")


@pytest.mark.parametrize("request_", ["the cubes need a wash", "rinse the green one", "黄色いブロックを洗って"])
def test_a_skill_is_found_by_other_words_than_its_example(retriever, skills, request_):
    assert "wash" in names(retriever.lines(request_, skills, []))


@pytest.mark.parametrize(
    "request_", ["put the red block in the bowl", "stack the blocks", "赤いブロックをトレーに入れて"]
)
def test_an_ordinary_request_is_shown_no_skill(retriever, skills, request_):
    assert retriever.lines(request_, skills, []) == []


def test_with_no_plugin_the_encoder_is_never_opened(skills, tmp_path, caplog):
    builtin = [skill for skill in skills if skill.builtin]
    retriever = Retriever(Meanings(offline, tmp_path))
    assert retriever.lines("Tea time, please", builtin, ["tea time", "lea"]) == [
        'routine("tea time") Run the routine tea time.'
    ]
    assert not caplog.records


def test_without_the_encoder_skills_are_found_by_name_after_one_warning(skills, tmp_path, caplog):
    retriever = Retriever(Meanings(offline, tmp_path))
    assert names(retriever.lines("wash the red block", skills, [])) == ["wash"]
    assert retriever.lines("rinse the red block", skills, []) == []
    assert caplog.text.count("Cannot download the encoder.") == 1


@pytest.mark.parametrize(
    ("first", "confidence", "runs"),
    [
        ('rinse("red block")', 0.1, 'wash("red block")'),
        ('answer(count("blocks"))', 0.9, 'answer(count("blocks"))'),
        ('wash("red block")\ntidy()', 0.1, 'wash("red block")\ntidy()'),
    ],
)
def test_only_a_doubtful_single_call_is_steered_to_the_skill_that_was_meant(
    scripted, engine, skills, retriever, monkeypatch, first, confidence, runs
):
    monkeypatch.setattr(engine, "registry", Registry(skills[-1].file.parent))
    monkeypatch.setattr(type(engine), "retriever", retriever)
    session = scripted(Completion(first, confidence=confidence), 'wash("red block")', tuned=True)
    assert session.send("rinse the red one").programs == [runs]


def test_objects_do_not_count_towards_a_requests_meaning():
    assert without_objects("wash the red cube") == without_objects("wash all the blocks") == "wash it"
    assert without_objects("青いブロックを洗って") == "それを洗って"


def test_the_benchmark_has_a_hundred_sound_skills_and_fresh_requests(tmp_path):
    for skill in invented(*SETS):
        skill.install(tmp_path)
        assert not skill.calls.keys() & skill.example.keys()
    registry = Registry(tmp_path)
    assert (sum(not skill.builtin for skill in registry.skills.values()), registry.faults) == (100, [])
    assert sum(len(skill.episodes()) for skill in invented("final")) == 100
