"""Refused: NumPy's file functions do not exist for a program."""

np.savetxt("positions.txt", [get_obj_pos("red_block")])
