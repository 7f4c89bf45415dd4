"""Build the pairs of prompt and reply that the embedded model is trained on."""

import argparse
import gzip
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

from armchat.bench.suites.catalog import all_wordings
from armchat.bench.training.grammar import Grammar
from armchat.bench.training.invented import Inventor
from armchat.bench.training.jobs import Pair, Writer
from armchat.bench.training.rules import WHOLE
from armchat.bench.training.speaker import Speaker

COUNT = 300_000
LANGUAGES = {"en": 70, "ja": 30}
JOBS = {
    Writer.single: 73,
    Writer.joined: 9,
    Writer.plugin: 13,
    Writer.rewrite: 2.5,
    Writer.plan: 2,
    Writer.routine: 0.6,
}
REPEATS = 3  # Of one prompt, at most.


def build(count: int, seed: int) -> list[Pair]:
    """The same seed gives the same pairs. None has the wording of a benchmark."""
    random = Random(seed)
    grammars = {language: Grammar(language) for language in LANGUAGES}
    inventor = Inventor(grammars)
    writers = []
    for grammar in grammars.values():
        for problem in grammar.problems:
            print(problem)
        rules = [rule for section in WHOLE for rule in grammar.sections[section]]
        writers.append(Writer(Speaker(grammar, rules), inventor, random))
    reserved = {normalize(wording) for wording in all_wordings()}
    pairs: list[Pair] = []
    seen: Counter[str] = Counter()
    while len(pairs) < count:
        job = random.choices(list(JOBS), list(JOBS.values()))[0]
        pair = job(random.choices(writers, list(LANGUAGES.values()))[0])
        seen[pair.prompt] += 1
        if seen[pair.prompt] <= REPEATS and reserved.isdisjoint(map(normalize, pair.requests)):
            pairs.append(pair)
    return pairs


def normalize(request: str) -> str:
    """Without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", request).casefold())


def save(pairs: Iterable[Pair], path: Path) -> None:
    lines = (json.dumps({"prompt": pair.prompt, "reply": pair.reply}, ensure_ascii=False) + "\n" for pair in pairs)
    partial = path.with_suffix(".part")
    partial.write_bytes(gzip.compress("".join(lines).encode(), compresslevel=6, mtime=0))
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=COUNT)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("pairs.jsonl.gz"))
    arguments = parser.parse_args()
    save(build(arguments.count, arguments.seed), arguments.out)


if __name__ == "__main__":
    main()
