"""Changes to a request that leave its meaning alone, or change its program in step."""

import re
from dataclasses import replace
from random import Random

from armchat.bench.training.grammar import COLORS, Example, Grammar, neaten

ORDER = re.compile(
    r"(put|place|move|set|drop|stick|pop|lay|bring|take|carry|transfer|send|get|grab|pick|lift|hold|fetch|slide|push"
    r"|shift|nudge|rotate|turn|spin|stack|pile|build|make|arrange|line|swap|switch|sort|group|spread|tidy|clean|empty"
    r"|remove|unstack|straighten|gather|add|delete|undo|count|tell|position|form|scoot|drag|give|hand|return)"
    r" [^?!]*[^?!.]"
)
TE_FORM = re.compile(r".*(?<!すべ)(?<!全)(?<!初め)(て|んで|いで)")
ENGLISH_COLOR = re.compile(rf"(?<![a-z])({'|'.join(COLORS)})(?![a-z])", re.IGNORECASE)
# Each colour as a noun, and before a noun.
JAPANESE_COLORS = {
    "red": ("赤", "赤い"),
    "blue": ("青", "青い"),
    "green": ("緑", "緑の"),
    "yellow": ("黄色", "黄色い"),
    "orange": ("オレンジ", "オレンジの"),
    "purple": ("紫", "紫の"),
    "pink": ("ピンク", "ピンクの"),
}
JAPANESE_COLOR = re.compile(rf"({'|'.join(noun for noun, _ in JAPANESE_COLORS.values())})色?(いの|い)?")
COLOR_INSIDE_A_WORD = re.compile("[赤青色]く|真っ[赤青]|黄緑|青緑|赤紫|赤ちゃん|青空|黄(?!色)")
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOURS = {key: row[max(0, at - 1) : at] + row[at + 1 : at + 2] for row in KEY_ROWS for at, key in enumerate(row)}
# Any other word of a program is copied from the request, so a typo in it would have to be copied too.
CORRECTED = {*COLORS, "block", "blocks", "bowl", "tray", "left", "right", "stack", "small", "large", "middle", "corner"}
CORRECTED |= {"behind", "between", "front", "rotate", "swap", "pick", "put", "table", "circle", "line", "largest"}


def is_order(request: str, language: str) -> bool:
    """Whether it is a bare imperative, which can take "could you" or join another."""
    if language == "ja":
        return bool(TE_FORM.fullmatch(request))
    return bool(ORDER.fullmatch(request)) and "please" not in request and ". " not in request


def recolor(example: Example, language: str, random: Random) -> Example:
    """Give the colours that the request names to other colours, in the programs too."""
    if language == "ja":
        nouns = {noun: color for color, (noun, _) in JAPANESE_COLORS.items()}
        named = {nouns[noun] for noun, _ in JAPANESE_COLOR.findall(example.request)}
    else:
        named = {color.lower() for color in ENGLISH_COLOR.findall(example.request)}
    if not named or COLOR_INSIDE_A_WORD.search(example.request) or example.program.startswith(("remember", "routine")):
        return example
    fixed = set(ENGLISH_COLOR.findall(f"{example.before} {example.program}".lower())) - named
    free = [color for color in (JAPANESE_COLORS if language == "ja" else COLORS[:9]) if color not in fixed]
    if len(free) < len(named):
        return example
    new = dict(zip(sorted(named), random.sample(free, len(named)), strict=True))

    def english(text: str) -> str:
        return ENGLISH_COLOR.sub(lambda color: new.get(color[1].lower(), color[1]), text)

    def japanese(color: re.Match[str]) -> str:
        noun, adjective = JAPANESE_COLORS[new[nouns[color[1]]]]
        return {None: noun, "い": adjective, "いの": adjective.removesuffix("の") + "の"}[color[2]]

    request = JAPANESE_COLOR.sub(japanese, example.request) if language == "ja" else english(example.request)
    request = neaten(re.sub(r"\b([Aa])n (?=[bcgpry])", r"\1 ", request))
    return replace(example, request=request, program=english(example.program), before=english(example.before))


def dress(example: Example, grammar: Grammar, random: Random) -> str:
    """The request as someone might type it."""
    request, program = example.request, example.program
    if not program.startswith(("chat", "ask_what", "choose")):
        if is_order(request, grammar.language) and random.random() < (0.35 if grammar.language == "ja" else 0.22):
            request = grammar.wrap("command", request, random)
        if not example.asked and random.random() < (0.04 if example.before else 0.12):
            request = grammar.wrap("wrapper", request, random)
    if grammar.language == "ja":
        return _punctuate(
            request.replace("、", random.choice(("", " "))) if random.random() < 0.06 else request, random
        )
    if random.random() < 0.07:
        request = re.sub(r"\b[Tt]he (?=\w)", "", request)
    for chance in (0.1, 0.025):
        if random.random() < chance:
            request = mistype(request, program, random)
    return _punctuate(_recase(request, program, random), random)


def mistype(request: str, program: str, random: Random) -> str:
    words = [word for word in re.finditer(r"\b[a-z]{3,}\b", request) if word[0] in CORRECTED or word[0] not in program]
    if not words:
        return request
    word = random.choice(words)
    at = random.randrange(word.start() + 1, word.end())
    head, key, tail = request[:at], request[at], request[at + 1 :]
    slips = [head + key + key + tail, head[:-1] + key + head[-1] + tail]
    if len(word[0]) > 3:
        slips += [head + tail, head + tail, head + random.choice(NEIGHBOURS[key]) + tail]
    return random.choice(slips)


def _recase(request: str, program: str, random: Random) -> str:
    roll = random.random()
    if roll < 0.35:
        return request[0].upper() + request[1:]
    copies_case = program != program.lower() or program.startswith(("remember", "forget", "routine"))
    if copies_case or roll > 0.55:
        return request
    return request.upper() if roll < 0.36 else request.lower()


def _punctuate(request: str, random: Random) -> str:
    roll = random.random()
    if request[-1] in ".?!。？！":
        return (request[:-1] or request) if roll < 0.3 else request
    if roll > (0.45 if request[0].isupper() else 0.15):
        return request
    return request + ("!" if roll < 0.025 else "." if request.isascii() else "。")
