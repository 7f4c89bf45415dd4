import json
from pathlib import Path

import pytest

from armchat.plugins.derived import brief_parameters, declaration, tool_schemas
from armchat.plugins.grammar import call_grammar, program_grammar
from armchat.plugins.reference import reference


@pytest.fixture
def serve(save, engine):
    save('''
        @skill
        def serve(robot, dish: Thing, style: Literal["hot", "cold"], sides: list[Thing] = (), n: int = 2) -> float:
            """Serve a dish
            to the table.

            This part is for people.
            """
    ''')
    return engine.registry.skills["serve"]


def test_a_skill_is_shown_without_its_robot(serve):
    shown = 'serve(dish: Thing, style: "hot" | "cold", sides: list[Thing] = (), n: int = 2) -> float'
    assert declaration(serve) == shown
    assert brief_parameters(serve) == ["dish", "style: hot|cold", "sides=()", "n=2"]
    assert serve.summary == "Serve a dish to the table."


def test_a_tool_schema_follows_from_the_signature(serve):
    (tool,) = tool_schemas([serve])
    parameters = tool["function"]["parameters"]
    assert parameters["required"] == ["dish", "style"]
    assert parameters["properties"]["style"]["enum"] == ["hot", "cold"]
    assert parameters["properties"]["sides"] == {"type": "array", "items": {"type": "string"}}


def test_every_built_in_tool_schema_stands_alone(engine):
    tools = tool_schemas(engine.registry.skills.values())
    assert "inside" not in [tool["function"]["name"] for tool in tools]
    assert "$ref" not in json.dumps(tools)


def test_a_statement_of_the_grammar_is_a_skill_that_acts_with_its_own_arguments(engine):
    skills = [engine.registry.skills[name] for name in ("place", "on", "which")]
    assert 'action ::= "place(" "" number ", " number "" ")"' in program_grammar(skills).splitlines()


def test_the_grammar_of_one_call_follows_from_the_signature(serve, engine):
    root = call_grammar(serve, engine.registry.skills.values()).splitlines()[0]
    assert root.startswith(r"""root ::= "answer(" "serve(" "" text ", " ("\"hot\"" | "\"cold\"") (", " ("[" text""")


def test_a_model_that_reads_instructions_is_told_of_a_plugin(serve, scripted):
    session = scripted('chat("greeting")')
    session.send("hello")
    assert declaration(serve) in session.model.prompts[0][0]["content"]


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    fix = "python -m armchat.plugins.reference > docs/reference.md"
    assert page.read_text(encoding="utf-8").strip() == reference(), fix
