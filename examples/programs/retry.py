"""Catches a slipping grasp and tries again. With --no-repair, nothing else would."""

TRIES = 5


def grasp(block):
    for attempt in range(1, TRIES + 1):
        try:
            return pick(block)
        except SkillError:
            say(f"try {attempt} at {block} slipped")
    raise SkillError(f"{block} slipped {TRIES} times")


for block in find("reachable blocks"):
    grasp(block)
    place(*get_obj_pos("tray"))
