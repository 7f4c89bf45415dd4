"""Blocks on a circle around the tray, spread over the part of it that the arm reaches."""

RADIUS = 0.18  # m
STEPS = 36

x, y = get_obj_pos("tray")
outward = math.atan2(y, x)  # the gap is on the far side, so starting there keeps the arc in one piece
circle = [(x + RADIUS * np.cos(a), y + RADIUS * np.sin(a)) for a in outward + np.linspace(0, math.tau, STEPS)]
arc = [spot for spot in circle if is_reachable(*spot)]
blocks = find("reachable blocks")
for index, block in enumerate(blocks):
    pick(block)
    place(*arc[(2 * index + 1) * len(arc) // (2 * len(blocks))])
