"""Report a phrase file's malformed lines, and print samples of its rules."""

import argparse
from pathlib import Path
from random import Random

from armchat.bench.training.grammar import Grammar
from armchat.bench.training.rules import WHOLE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="in a folder named after its language")
    parser.add_argument("count", type=int, nargs="?", default=20)
    arguments = parser.parse_args()
    path = arguments.file.resolve()
    grammar, random, prefix = Grammar(path.parent.name, path), Random(), f"{path.parent.name}/{path.name}:"
    rules = [rule for name in WHOLE for rule in grammar.sections.get(name, []) if rule.origin.startswith(prefix)]
    for rule in random.choices(rules, k=arguments.count) if rules else []:
        example = grammar.example(rule, random)
        context = example.before or example.asked
        print(f"{context} >> " * bool(context) + f"{example.request} => {example.program}".replace("\n", "\\n"))
    problems = [problem for problem in grammar.problems if problem.startswith(prefix)]
    print(*problems, f"{len(rules)} rules, {len(problems)} malformed", sep="\n")
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()
