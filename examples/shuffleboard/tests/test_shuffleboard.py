import armchat_shuffleboard

from armchat.testing import check_skills


def test_the_examples_work() -> None:
    check_skills(armchat_shuffleboard)
