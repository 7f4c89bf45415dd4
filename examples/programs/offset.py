"""The blue block goes 10 cm to the right of the red one. Right is -y."""

x, y = get_obj_pos("red_block")
pick("blue_block")
place(x, y - 0.10)
