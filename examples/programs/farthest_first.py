"""Every block in reach goes to the tray, the farthest from it first. Only low-level functions are used."""

tray = get_obj_pos("tray")
blocks = [name for name in get_object_names() if name.endswith("_block")]
for block in sorted(blocks, key=lambda name: math.dist(get_obj_pos(name), tray), reverse=True):
    if is_reachable(*get_obj_pos(block)):
        pick(block)
        place(*tray)
    else:
        say(f"{block} is too far away")
