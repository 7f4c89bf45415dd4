"""Failed attempts at a program, each with its error and the program to write instead."""

import re
from dataclasses import dataclass
from random import Random

WRONG_NAMES = {
    "put": ("place_in", "place", "move", "move_to", "put_in", "pick_and_place"),
    "pick_up": ("pick", "grab", "lift", "hold"),
    "stack": ("build_tower", "pile", "stack_up"),
    "shift": ("slide", "push", "nudge", "move"),
    "rotate": ("turn", "spin"),
    "swap": ("switch", "exchange"),
    "arrange": ("line_up", "make_shape"),
    "inside": ("into", "in_bowl"),
    "on": ("on_top_of", "onto"),
    "next_to": ("beside", "near"),
    "at": ("corner", "to"),
    "count": ("how_many", "number_of"),
    "where": ("locate", "find"),
    "which": ("what", "list_of"),
}
PHYSICAL_FAULTS = ("the {} slipped from the gripper", "the {} did not land where it should")


@dataclass(frozen=True)
class Repair:
    failed: str
    error: str
    program: str


def physical_fault(program: str, random: Random) -> str:
    block = re.search(r'"(?:[\w ]+ )?(red|blue|green|yellow|orange|purple|pink) ', program)
    return random.choice(PHYSICAL_FAULTS).format(f"{block[1] if block else random.choice(('red', 'blue'))} block")


def stumble(program: str, random: Random) -> Repair:
    """The program was right, and the arm failed part of the way through."""
    lines = program.splitlines()
    moves = [at for at, line in enumerate(lines) if not line.startswith(("if ", "else", "for ", "answer", "speed"))]
    at = start = random.choice(moves or [0])
    while lines[start].startswith((" ", "else", "elif")):
        start -= 1
    return Repair(program, f"line {at + 1}: {physical_fault(lines[at], random)}", "\n".join(lines[start:]))


def corrupt(program: str, random: Random) -> Repair:
    """The program was written wrongly."""
    lines = program.splitlines()
    at = random.choice([at for at, line in enumerate(lines) if line.endswith(")")])
    line, where = lines[at], f"line {at + 1}: "
    faults = [(random.choice((line[:-1], line + ")", line.replace(", ", " ", 1) + "]")), where + "invalid syntax")]
    if names := [name for name in re.findall(r"(\w+)\(", line) if name in WRONG_NAMES]:
        name = random.choice(names)
        wrong = random.choice(WRONG_NAMES[name])
        faults += [(re.sub(rf"\b{name}\(", f"{wrong}(", line), f"{where}there is no function {wrong}")] * 2
    if put := re.fullmatch(r'(\s*put\("[^"]*"), (\w+)\("([^"]*)".*', line):
        place = put[3] if put[2] == "at" else f"{put[2].replace('_', ' ')} {put[3]}"
        faults.append((f"{put[1]})", f"{where}put: missing a required argument: 'place'"))
        faults.append((f'{put[1]}, at("near {place}"))', f'{where}I do not know the place "near {place}"'))
        faults.append((f'{put[1]}, at("{put[3]} area"))', f'{where}I do not know the place "{put[3]} area"'))
    if len(lines) == 1 and line.startswith("answer("):
        faults += [(line.removeprefix("answer(")[:-1], "the program neither acts nor answers")] * 2
    lines[at], error = random.choice(faults)
    return Repair("\n".join(lines), error, program)
