"""The prompt that the embedded model is trained on. Changing it means retraining."""

import unicodedata
from collections.abc import Sequence

from armchat.agent.prompts.glossary import glossed


def tuned_prompt(
    request: str,
    *,
    skills: Sequence[str] = (),
    before: str = "",
    asked: str = "",
    failed: str = "",
    error: str = "",
    plan: bool = False,
) -> str:
    """One labelled line for each thing that is known, with the request last so that the rest can be cached."""
    lines = [("before", before), *(("skill", skill) for skill in skills)]
    lines += [("asked", asked), ("failed", failed), ("error", error)]
    # A plan's steps are copied from the request and shown to the user, so they keep the user's words.
    lines.append(("plan", request) if plan else ("say", glossed(unicodedata.normalize("NFKC", request))))
    return "\n".join(f"{label}: {_one_line(text)}" for label, text in lines if text)


def skill_line(name: str, parameters: Sequence[str], summary: str, request: str = "", program: str = "") -> str:
    """How a plugin skill or a routine is shown to the model, with one example."""
    example = f" {request} -> {program}" if request else ""
    return f"{name}({', '.join(parameters)}) {summary}{example}"


def _one_line(text: str) -> str:
    lines = unicodedata.normalize("NFKC", text).splitlines()
    return " | ".join(" ".join(line.split()) for line in lines if line.strip())
