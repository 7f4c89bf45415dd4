import os

import pytest


@pytest.fixture(autouse=True)
def _no_settings_from_outside(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("ARMCHAT_", "OPENAI_", "AZURE_", "LLM_")) and name != "ARMCHAT_CACHE":
            monkeypatch.delenv(name)
    monkeypatch.setenv("ARMCHAT_HOME", str(tmp_path))
