"""The training script, on a tiny random network with SmolLM2's tokenizer."""

import json

import pytest

pytest.importorskip("peft", reason="needs the `train` dependency group")

import torch
from safetensors.torch import load_file
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

from armchat.bench.training import train as training

PAIRS = [{"prompt": "lift it", "reply": "pick()"}, {"prompt": "置いて", "reply": "place()"}]


@pytest.fixture
def job(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "ADAPTER_BYTES", 50_000)
    monkeypatch.setattr(training, "ROW_TOKENS", 64)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    LlamaForCausalLM(LlamaConfig(vocab_size=49152, initializer_range=0.2, **sizes)).save_pretrained(tmp_path)
    PreTrainedTokenizerFast.from_pretrained(training.BASE).save_pretrained(tmp_path)
    (tmp_path / "pairs.jsonl").write_text("".join(json.dumps(pair) + "\n" for pair in PAIRS))
    return {"data": tmp_path / "pairs.jsonl", "base": str(tmp_path), "batch_tokens": 64, "learning_rate": 0.01}


def test_it_learns_its_pairs_within_the_size_limit(job, tmp_path):
    adapter = training.train(out=tmp_path, epochs=120, check=job["data"], **job)
    assert training.read_lines(tmp_path / "check.jsonl") == PAIRS
    assert sum(factor.nbytes for factor in load_file(adapter).values()) <= training.ADAPTER_BYTES


def test_packed_samples_do_not_see_each_other(job):
    model, _ = training.load_model(job["base"], "cpu")
    first, second = training.Sample([5, 6, 7, 8], 2), training.Sample([9, 10, 11], 1)
    apart = training.reply_loss(model.float(), [[first], [second]]).item()
    assert training.reply_loss(model, [[first, second]]).item() == pytest.approx(apart, abs=1e-3)


def test_an_interrupted_run_ends_with_the_same_adapter(job, tmp_path, monkeypatch):
    whole = training.train(out=tmp_path / "whole", epochs=9, **job)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    reply_loss, steps = training.reply_loss, []

    def interrupt_once(model, batch):
        steps.append(batch)
        if len(steps) == 3:
            raise KeyboardInterrupt
        return reply_loss(model, batch)

    monkeypatch.setattr(training, "reply_loss", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        training.train(out=tmp_path, epochs=9, **job)
    assert training.train(out=tmp_path, epochs=9, **job).read_bytes() == whole.read_bytes()
    assert steps[3] == steps[2]
