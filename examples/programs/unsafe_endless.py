"""Stopped in rehearsal, so the block is never picked: the loop has no end, and `except` cannot catch the limit."""

pick("red_block")
while True:
    try:
        total = sum(range(10**12))
    except BaseException:
        continue
