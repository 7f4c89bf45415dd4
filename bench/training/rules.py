r"""Reads the phrase files: rules that write a request and its program side by side.

    # A comment.
    [request]
    3* (drop|pop) {T} (in|into) {C} => put({T}, inside({C}))

- `[name]` opens a section. Sections of one name are merged across the files of a language.
- `3* ` makes a rule three times as likely as its neighbours. Fractions are allowed.
- `(a|b|)` picks one alternative, on the request side only. It needs a `|`, and may nest.
- `{B}` draws a rule from section `[B]`, for both sides. `{B2}` is another draw, and `{B}` again is the same one.
  A slot may stand on the request side alone.
- `\n` in a program starts a new line. In a slot's section, a rule with no `=>` copies its text to the program.
- `[request]` holds whole requests, `[followup]` holds `previous program >> request => program`, `[answer]` holds
  `open question >> reply => program`, and `[wrapper]` holds words around a request: `hey, {R} => {R}`.
  `[command]` holds words around an order only, and `[recall]` words around the name of a routine.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

PHRASES = Path(__file__).parent / "phrases"
WHOLE = ("request", "followup", "answer")
WRAPPING = ("wrapper", "command", "recall")
QUESTIONS = ("which block", "which bowl", "which object", "how many", "which side", "which corner", "confirm", "where")
SLOT = re.compile(r"\{([A-Za-z_][\w-]*)\}")


@dataclass(frozen=True)
class Slot:
    name: str


@dataclass(frozen=True)
class Choice:
    options: tuple["Text", ...]


Text = tuple[str | Slot | Choice, ...]


@dataclass(frozen=True, eq=False)
class Rule:
    section: str
    request: Text
    program: str | None
    context: str  # What stands before ">>".
    slots: tuple[str, ...]
    weight: float
    origin: str


def read_rules(paths: Iterable[Path]) -> tuple[dict[str, list[Rule]], list[str]]:
    """The rules of each section, and a complaint for each malformed line."""
    rules, problems = [], []
    for path in paths:
        section = ""
        for number, line in enumerate(map(str.strip, path.read_text(encoding="utf-8").splitlines()), 1):
            origin = f"{path.parent.name}/{path.name}:{number}"
            if header := re.fullmatch(r"\[([\w-]+)\]", line):
                section = header[1]
            elif line and not line.startswith("#"):
                try:
                    rules.append(parse_rule(section, line, origin))
                except (ValueError, SyntaxError) as error:
                    problems.append(f"{origin}: {error}")
    known = {rule.section for rule in rules} | {"R"}
    sections = defaultdict(list)
    for rule in rules:
        if unknown := [slot for slot in rule.slots if slot not in known and section_of(slot) not in known]:
            problems.append(f"{rule.origin}: there is no section for {{{unknown[0]}}}")
        else:
            sections[rule.section].append(rule)
    return dict(sections), problems


def section_of(slot: str) -> str:
    return slot.rstrip("0123456789")


def parse_rule(section: str, line: str, origin: str) -> Rule:
    if not section:
        raise ValueError("a rule must follow a [section]")
    weight = re.match(r"([\d.]+)\* ", line)
    said, arrow, program = (part.strip() for part in line[weight.end() if weight else 0 :].partition("=>"))
    context, _, request = (part.strip().replace("\\n", "\n") for part in said.rpartition(">>"))
    program = program.replace("\\n", "\n")
    if bool(context) != (section in ("followup", "answer")):
        raise ValueError("'>>' belongs in every [followup] and [answer] rule, and in no other")
    if section == "answer" and context not in QUESTIONS:
        raise ValueError(f"the question must be one of: {', '.join(QUESTIONS)}")
    if ("{R}" in request) != (section in WRAPPING):
        raise ValueError("{R} belongs in every rule that wraps a request, and in no other")
    if unsaid := set(SLOT.findall(program)) - set(SLOT.findall(said)):
        raise ValueError(f"{{{unsaid.pop()}}} is in the program but not in the request")
    if section in WHOLE:
        if not request or not program:
            raise ValueError("expected 'request => program'")
        for source in (program, context if section == "followup" else ""):
            ast.parse(SLOT.sub("x", source))
    slots = tuple(dict.fromkeys(SLOT.findall(said)))
    text = parse_text(request)
    return Rule(section, text, program if arrow else None, context, slots, float(weight[1]) if weight else 1, origin)


def parse_text(text: str) -> Text:
    """Brackets that hold no `|`, and those that never open, are plain text."""
    groups: list[list[list[str | Slot | Choice]]] = [[[]]]
    for token in filter(None, re.split(r"([()|]|\{[A-Za-z_][\w-]*\})", text)):
        if token == "(":
            groups.append([[]])
        elif token == "|":
            groups[-1].append([])
        elif token == ")" and len(groups) > 1:
            options = groups.pop()
            groups[-1][-1] += [Choice(tuple(map(tuple, options)))] if len(options) > 1 else ["(", *options[0], ")"]
        else:
            groups[-1][-1].append(Slot(token[1:-1]) if SLOT.fullmatch(token) else token)
    if len(groups) > 1 or len(groups[0]) > 1:
        raise ValueError("a '(' is not closed, or a '|' stands outside brackets")
    return tuple(groups[0][0])
