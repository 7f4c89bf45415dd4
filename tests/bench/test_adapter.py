"""The adapter knows the built-in skills by heart, so a change to them needs a new adapter."""

import json

from armchat.agent.settings import Settings
from armchat.bench.training.taught import RECORD, taught


def test_the_adapter_was_trained_on_todays_skills_and_prompt():
    assert json.loads((Settings.model_fields["adapter"].default.parent / RECORD).read_text()) == taught()
