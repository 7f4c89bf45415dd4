"""Each precondition is asserted before the move that needs it, with a recovery where there is one."""

try:
    assert holding() is None
except AssertionError:
    put_down()

assert can_reach("green block"), "the green block is out of reach"
assert matches("tray", "empty"), "the tray is not empty"
put("green block", inside("tray"))
