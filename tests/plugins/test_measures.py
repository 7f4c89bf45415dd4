import pytest

from armchat import SkillError
from armchat.plugins.measures import metres, spot_of


@pytest.mark.parametrize(
    ("amount", "expected"),
    [
        ("10 cm", 0.1),
        ("１０ｃｍ", 0.1),
        ("35mm", 0.035),
        ("0.2 m", 0.2),
        ("2 inches", 0.0508),
        ("3 blocks", 0.12),
        (0.05, 0.05),
    ],
)
def test_an_amount_keeps_its_unit(amount, expected):
    assert metres(amount, block_width=0.04) == pytest.approx(expected)


@pytest.mark.parametrize("amount", ["3 miles", "2 minutes", "lots", ""])
def test_an_unknown_unit_is_not_guessed_at(amount):
    with pytest.raises(SkillError, match="amount"):
        metres(amount, block_width=0.04)


def test_spots_follow_the_frame():
    assert [spot_of(text) for text in ("top left corner", "near", "the centre", "bowl")] == [
        (1, 1),
        (-1, 0),
        (0, 0),
        None,
    ]
