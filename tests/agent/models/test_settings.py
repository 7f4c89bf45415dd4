import pytest

from armchat.agent.models.selection import check_spec
from armchat.agent.settings import load_settings
from armchat.sim.errors import ArmchatError


def test_the_environment_overrules_the_config_file(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text('scene = "classic"\nthreads = 3\n')
    monkeypatch.setenv("ARMCHAT_THREADS", "1")
    settings = load_settings()
    assert (settings.scene, settings.threads) == ("classic", 1)


def test_only_a_named_model_is_remote(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text("LLM_MODEL=from-the-current-folder")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-1")
    assert load_settings().default_model == "local"
    monkeypatch.setenv("LLM_MODEL", "qwen3:8b")
    assert load_settings().default_model == "openai:qwen3:8b"


@pytest.mark.parametrize(
    ("config", "named"),
    [("threads = 0", "threads"), ("timeout = nan", "timeout"), ("modle = 'x'", "modle"), ("= =", "config.toml")],
)
def test_a_bad_setting_is_named(tmp_path, config, named):
    (tmp_path / "config.toml").write_text(config)
    with pytest.raises(ArmchatError, match=named):
        load_settings()


@pytest.mark.parametrize(
    ("spec", "variables", "message"),
    [
        ("gpt-4o", {}, "openai:NAME"),
        ("openai:", {}, "openai:NAME"),
        ("hf:owner/repo/../../x.gguf", {}, "hf:OWNER/REPO"),
        ("absent.gguf", {}, "Cannot read"),
        ("local", {"ARMCHAT_ADAPTER": "absent"}, "ARMCHAT_ADAPTER"),
        ("openai:gpt", {}, "OPENAI_API_KEY is not set"),
        ("openai:gpt", {"OPENAI_API_KEY": "sk-\n1"}, "Copy the key again"),
        ("openai:gpt", {"OPENAI_BASE_URL": "localhost:11434"}, "OPENAI_BASE_URL"),
        ("azure:gpt", {}, "AZURE_OPENAI_ENDPOINT"),
    ],
)
def test_a_model_that_cannot_open_is_refused_at_once(monkeypatch, spec, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(ArmchatError, match=message):
        check_spec(spec, load_settings())
