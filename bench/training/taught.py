"""What an adapter learns by heart. It is saved beside the adapter, so that a test can tell when they part ways."""

import json
from pathlib import Path

from armchat.agent.prompts.tuned import skill_line, tuned_prompt
from armchat.plugins.derived import declaration
from armchat.plugins.registry import Registry

RECORD = "taught.json"


def taught() -> dict[str, list[str]]:
    skills = [skill_line("name", ["parameter"], "Summary.", "request", "program")]
    prompt = tuned_prompt("request", skills=skills, before="a", asked="b", failed="c", error="d")
    return {
        "prompt": prompt.splitlines(),
        "skills": sorted(declaration(skill) for skill in Registry().skills.values() if skill.builtin),
    }


def record_taught(folder: Path) -> None:
    (folder / RECORD).write_text(json.dumps(taught(), indent=2) + "\n")
