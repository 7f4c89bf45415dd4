"""Judges an episode from the poses and words in its result lines. It shares no code with the robot's own goals.

An expectation is an expression such as `inside([red_block, blue_block], gray_bowl or gray_tray) and held(pink_block)`.
`and` joins claims; `or` offers alternatives, between claims or within any argument. XS is an object or a list of them.
Lengths are in metres. A WAY is left, right, top, bottom, top_left, top_right, bottom_left or bottom_right (top is +x,
left is +y), and a PLACE is a way, middle or (x, y). `blocks` lists every block; `some(N, XS)` is any N of them.

Poses, after the last request:
    on(XS, Y)  inside(XS, Y)            directly on a block; in or on Y with any blocks between
    held(X)  on_table(XS)
    at(XS, PLACE[, RADIUS])             within 6 cm, with more room for several; a tower counts by its foot
    edge(XS, WAY)  half(XS, WAY)        anywhere along that side of the work area; anywhere in that half
    corners(XS)                         each at a corner of its own
    moved(XS, WAY[, D[, MAX]])          from its own start: any way along, by D, or by D to MAX
    shifted(XS, DX, DY)                 from its own start
    side(XS, WAY, Y[, D[, MAX]])        on that side of Y: nearby, D away (centres or edges), or centres D to MAX apart
    next_to(XS, Y)  between(X, A, B)  nearer(X, Y)  farther(X, Y)  apart(XS, D)
    turned(XS, DEGREES)  yaw(XS, DEGREES)   counter-clockwise from its start: on the spot; anywhere
    stack(XS)  pile(XS)                 one tower: in this order from the bottom; in any order
    line(XS[, "horizontal" | "vertical" | "diagonal"])  row(XS, WAY)    a row runs in this order towards WAY
    circle(XS[, Y])  triangle(XS)  square(XS)  grid(XS, ROWS, COLUMNS)  pyramid(XS)  together(XS)
    centered(XS, PLACE)                 their mean lies there
    swapped(A, B)  took_spot(X, Y)      X lies where Y started
    back(XS[, K])                       where it started, or was after request K
    free(XS)                            may end anywhere
    after(K, CLAIMS)                    true after request K, counted from 1

Words, in the last reply or in what the program said. All but the last two rows need that request to move nothing:
    count(N)  yes()  no()  nothing()  distance(A, B)  length(METRES)  where(X)
    names(XS[, OTHERS])                 names these and no other, bar OTHERS, their supports and those asked about
    says("word" or "言葉")
    declined()  chat()                  refused; refused or answered
    outcome("partial" or "done")
    asked()  unasked()                  for a request that any reading serves, until the user has chosen one

Always: blocks that no claim moves stay put, unless they lay on one that it moves or builds on; the gripper ends empty
unless `held` says otherwise; and the robot asks only where an answer is scripted.
"""

from armchat.bench.checker.verdict import Verdict, judge

__all__ = ["Verdict", "judge"]
