"""Whatever a model would write for a table of blocks behaves as it does in plain Python."""

import contextlib
import io
import math

import numpy as np
import pytest

from armchat.agent.sandbox.vocabulary import MODULES

PROGRAMS = [
    "n = 0\nwhile n < 5:\n    n += 2\n    if n == 2: continue\nelse:\n    print(n)",
    "print([x * y for x in range(3) for y in (1, 2) if x], {k: v for k, v in zip('ab', (1, 2))}, {x for x in [1]})",
    "print(sorted([(1, 2), (0, 5)], key=lambda p: -p[1]), max([], default=0), sum(x for x in range(4)))",
    "a, (b, *c), d = 1, (2, 3, 4), 5\na, d = d, a\nprint(a, b, c, d, *c, [*c, 0], {**{'k': 1}}, sep='|')",
    "it = iter([(1, 2), (3, 4)])\np = x, y = next(it)\nprint(p, x, y)",
    "p = [0, 1, {'z': 1}]\np[0] += 1\np[2]['z'] *= 3\ndel p[1]\np[:1] = [7, 8]\nprint(p)",
    "x: float = 1\ny: int\ndef f(a: list[int], *b: str, c: np.ndarray | None = None) -> None: print(a, b, c)\nf(x)",
    "from __future__ import annotations\nfrom typing import Tuple\nP = Tuple[float, float]\nx: P = ()\nprint(x)",
    "for _ in range(2): _, __ = 1, 2\ndef _twice(_n): return 2 * _n\nprint(_twice(_))",
    "x = 0.12345\nprint(f'{x:.2f} {x=} {\"a\"!r:>{6}}', '%d cm' % 3, '{:.1f} {n} {[0]}'.format(x, [4], n=2))",
    "try:\n    1 / 0\nexcept (KeyError, ZeroDivisionError) as e:\n    print(type(e).__name__, e.args)",
    "def f():\n    try:\n        return 1\n    finally:\n        print(2)\nprint(f())",
    "try:\n    raise ValueError('no') from None\nexcept:\n    print('caught')",
    "try:\n    pass\nexcept Exception:\n    pass\nelse:\n    print('else')",
    "try:\n    assert 1 > 2, 'why'\nexcept AssertionError as e:\n    print(e)",
    "def count(n):\n    def up():\n        nonlocal n\n        n += 1\n    up()\n    return n\nprint(count(0))",
    "def f():\n    global total\n    total = 3\nf()\nprint(total)",
    "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\nprint(fib(12))",
    "def g():\n    yield 1\n    yield from [2]\nprint(list(g()), (n := 4) + n)",
    "def main(): print('main')\nif __name__ == '__main__':\n    main()",
    "match {'at': [1, 2]}:\n    case 0 | None: pass\n    case {'at': [int(x), *rest]} if x: print(x, rest)",
    "class P:\n    def __init__(self): self.x = 1\n    def up(self): self.x += 1\np = P()\nprint(p.up(), p.x)",
    "class Full(Exception): pass\ntry:\n    raise Full('bowl')\nexcept Full as e:\n    print(e)",
    "id, dir, input, printed = 1, 2, 3, 4\nprint(id + dir + input + printed)",
    "print(type(1) is int, type([]) == list, isinstance(1.0, int | float), isinstance(np.ones(1), np.ndarray))",
    "print('赤い_block'.split('_')[0].upper(), ', '.join(map(str, reversed(range(3)))), divmod(7, 2), round(2.567, 1))",
    "import math\nfrom math import cos, pi as PI\nprint(math.hypot(3, 4), cos(PI), math.dist((0, 0), (1, 1)))",
    "from math import *\nprint(sqrt(pow(2, 2)))",
    "import numpy as np, numpy.linalg\nfrom numpy.linalg import norm\nprint(norm([3, 4]), numpy.linalg.det(np.eye(2)))",
    "p = np.array([[1., 2], [3, 4]])\np[0] += 1\np[p > 3] = 0\nprint(p.T @ p, p.mean(axis=0).tolist(), repr(p))",
    "print(np.median([1, 2]), np.unique([2, 1, 2]), np.percentile([1, 2], 50), np.polyfit([0, 1], [1, 3], 1).round(3))",
    "print(np.linalg.svd(np.eye(2)).S, np.cross([1, 0, 0], [0, 1, 0]), np.ones(1) / 0, np.arange(3).std())",
    "rng = np.random.default_rng(1)\nprint(rng.uniform(), rng.integers(5), rng.choice(['a', 'b']))",
    "import itertools\nprint(list(itertools.combinations('abc', 2)), list(itertools.chain.from_iterable([[1], [2]])))",
    "from collections import Counter, defaultdict\nd = defaultdict(list)\nd[1].append(2)\nprint(d, d[2])",
    "import collections, copy\nprint(collections.Counter('aab').most_common(2), copy.deepcopy({1: [np.ones(1)]}))",
    "import functools, statistics\nprint(functools.reduce(max, [1, 2]), statistics.mean([1.0, 2]))",
]


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("source", PROGRAMS)
def test_a_program_prints_what_plain_python_prints(host, source):
    with contextlib.redirect_stdout(io.StringIO()) as expected:
        exec(source, {"math": math, "np": np, "__name__": "__main__"})
    assert expected.getvalue()
    assert host.run(source).output == expected.getvalue()


@pytest.mark.parametrize("module", ["numpy", "numpy.linalg", "numpy.random", "random", "statistics"])
def test_no_function_needs_a_file_once_the_worker_is_confined(host, module):
    source = f"""
from {module} import *
m, v = np.array([[2.0, 1], [1, 3]]), [1.0, 2.0]
for function in [{", ".join(sorted(MODULES[module]))}]:
    for args in [(), (2,), (v,), (m,), (v, 1), (m, v), (m, m), (v, v, 1), (v, v, v)]:
        try:
            repr(function(*args))
        except Exception as error:
            assert not isinstance(error, ImportError) and type(error).__name__ != "PermissionError", error
print("all called")
"""
    assert host.run(source, cpu_seconds=5).output == "all called\n"
