"""Stopped in rehearsal, so the block is never picked: a coordinate must be a finite number."""

pick("red_block")
place(math.inf - math.inf, 0.0)
