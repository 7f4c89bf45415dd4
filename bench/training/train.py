"""Train the embedded model's LoRA adapter on request and program pairs.

This file imports nothing from armchat, so that it can be copied alone to a machine with a GPU.
"""

import argparse
import gzip
import itertools
import json
import math
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
PROMPT = "{}<|im_start|>"  # No roles: every token of a prompt is time before the first motion.
END = "<|im_end|>"
LINEAR_LAYERS = ("q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj")

ADAPTER_BYTES = 24_900_000  # 25 MB, less the file's header.
ROW_TOKENS = 256  # Samples are packed into rows this long. Longer ones are dropped.
BATCH_TOKENS = {"cuda": 16_384, "cpu": 512}
LEARNING_RATE = {"cuda": 1.5e-3, "cpu": 9e-4}
WARM_UP_SHARE = 0.03
REPORT_SECONDS = 10
CHECKPOINT_SECONDS = 60
CHECK_PROMPTS = {"cuda": 1024, "cpu": 16}  # Answered at once.
CHECK_REPLY_TOKENS = 128


@dataclass(frozen=True)
class Sample:
    tokens: list[int]
    prompt_length: int


Batch = list[list[Sample]]


def train(
    data: Path,
    out: Path,
    *,
    base: str = BASE,
    epochs: float = 1,
    minutes: float = math.inf,
    seed: int = 0,
    init: Path | None = None,
    check: Path | None = None,
    learning_rate: float | None = None,
    batch_tokens: int | None = None,
) -> Path:
    """Train until `epochs` or `minutes` run out, and return the adapter's path. An interrupted run resumes."""
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    # cuDNN's attention compiles a kernel for each new shape.
    torch.backends.cuda.enable_cudnn_sdp(False)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    # AutoTokenizer drops the step that splits digits, and so differs from llama.cpp.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(base, padding_side="left")
    model, rank = load_model(base, device)
    if init:
        adapter = adapter_weights(model, rank)
        for name, weight in load_file(init).items():
            adapter[name].copy_(weight)

    samples = tokenize(read_lines(data), tokenizer)
    batches = list(pack(samples, epochs, max(1, (batch_tokens or BATCH_TOKENS[device]) // ROW_TOKENS), seed))
    print(f"{len(samples)} samples, {len(batches)} steps, rank {rank}, on {device}", flush=True)
    fit(model, batches, learning_rate or LEARNING_RATE[device], minutes * 60, out / "checkpoint.pt")

    path = out / "adapter.safetensors"
    save_file({name: weight.half().cpu().contiguous() for name, weight in adapter_weights(model, rank).items()}, path)
    (out / "checkpoint.pt").unlink(missing_ok=True)
    if check:
        lines = read_lines(check)
        replies = reply_greedily(model, tokenizer, [line["prompt"] for line in lines])
        checked = [json.dumps(line | {"reply": reply}) + "\n" for line, reply in zip(lines, replies, strict=True)]
        (out / "check.jsonl").write_text("".join(checked))
    return path


def load_model(base: str, device: str) -> tuple[Any, int]:
    """The frozen base with a fresh adapter, and the largest rank that fits ADAPTER_BYTES."""
    model: Any = AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16)
    widths = 0
    for name, layer in list(model.named_modules()):
        if name.endswith(LINEAR_LAYERS):
            widths += layer.in_features + layer.out_features
        elif name.endswith("norm"):
            # One fused kernel, where transformers makes six passes in float32.
            fused = torch.nn.RMSNorm(layer.weight.shape, layer.variance_epsilon)
            fused.weight = layer.weight
            model.set_submodule(name, fused)
    rank = ADAPTER_BYTES // (2 * widths)
    # Tensor cores want a multiple of 8. The padding is zero in both factors, so it never gets a gradient.
    padded = math.ceil(rank / 8) * 8
    inject_adapter_in_model(LoraConfig(r=padded, lora_alpha=padded, target_modules=list(LINEAR_LAYERS)), model)
    for name, weight in model.named_parameters():
        if "lora_A" in name:
            weight.data[rank:] = 0
    return model.to(device, torch.bfloat16), rank


def adapter_weights(model: Any, rank: int) -> dict[str, Any]:
    """Views of the adapter's factors, named as in its file. A layer's merged weight is W + lora_B @ lora_A."""
    return {
        name.removesuffix(".default.weight"): weight.data[:rank] if "lora_A" in name else weight.data[:, :rank]
        for name, weight in model.named_parameters()
        if "lora_" in name
    }


def read_lines(path: Path) -> list[dict[str, Any]]:
    content = path.read_bytes()
    return [json.loads(line) for line in (gzip.decompress(content) if path.suffix == ".gz" else content).splitlines()]


def tokenize(pairs: list[dict[str, Any]], tokenizer: Any) -> list[Sample]:
    encode = tokenizer.backend_tokenizer.encode_batch_fast
    prompts = encode([PROMPT.format(pair["prompt"]) for pair in pairs], add_special_tokens=False)
    replies = encode([pair["reply"] + END for pair in pairs], add_special_tokens=False)
    samples = [Sample(prompt.ids + reply.ids, len(prompt)) for prompt, reply in zip(prompts, replies, strict=True)]
    kept = [sample for sample in samples if len(sample.tokens) <= ROW_TOKENS]
    if len(kept) < len(samples):
        print(f"Dropped {len(samples) - len(kept)} samples of over {ROW_TOKENS} tokens")
    return kept


def pack(samples: list[Sample], epochs: float, rows: int, seed: int) -> Iterator[Batch]:
    """Shuffle the samples, and put each in the first row with room for it."""
    generator = random.Random(seed)
    shuffled = itertools.chain.from_iterable(generator.sample(samples, len(samples)) for _ in itertools.count())
    batch: Batch = [[] for _ in range(rows)]
    room = [ROW_TOKENS] * rows
    for sample in itertools.islice(shuffled, round(epochs * len(samples))):
        length = len(sample.tokens)
        if max(room) < length:
            yield batch
            batch, room = [[] for _ in range(rows)], [ROW_TOKENS] * rows
        row = next(row for row, free in enumerate(room) if free >= length)
        batch[row].append(sample)
        room[row] -= length
    if any(batch):
        yield batch


def reply_loss(model: Any, batch: Batch) -> Any:
    """Mean cross-entropy of the replies' tokens. No sample attends to another."""
    tokens: list[int] = []
    owners: list[int] = []
    predicting: list[int] = []
    for row in batch:
        for owner, sample in enumerate(row):
            predicting += range(len(tokens) + sample.prompt_length - 1, len(tokens) + len(sample.tokens) - 1)
            tokens += sample.tokens
            owners += [owner] * len(sample.tokens)
        padding = -len(tokens) % ROW_TOKENS
        tokens += [0] * padding
        owners += [-1] * padding
    # A copy from pinned memory does not wait for the GPU to finish the step before.
    ids, owner_of, at = (
        torch.tensor(values, pin_memory=model.device.type == "cuda").to(model.device, non_blocking=True)
        for values in (tokens, owners, predicting)
    )
    owner_of = owner_of.view(-1, 1, ROW_TOKENS)
    visible = (owner_of[..., :, None] == owner_of[..., None, :]).tril()
    mask = torch.where(visible, 0.0, -math.inf).to(model.dtype)
    hidden = model.model(input_ids=ids.view(-1, ROW_TOKENS), attention_mask=mask, use_cache=False).last_hidden_state
    logits = model.lm_head(hidden.flatten(0, 1).index_select(0, at))
    return torch.nn.functional.cross_entropy(logits.float(), ids[at + 1])


def fit(model: Any, batches: list[Batch], learning_rate: float, seconds: float, checkpoint: Path) -> None:
    """AdamW, with a rate that falls to zero as the batches or the seconds run out, whichever comes first."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    # Updates are too small for bfloat16, so they accumulate in one float32 copy.
    master = torch.nn.utils.parameters_to_vector(weights).detach().float()
    optimizer = torch.optim.AdamW([master], betas=(0.9, 0.99), weight_decay=0, fused=True)
    job = [len(batches), seconds, learning_rate, batches[0][0][0].tokens]
    first_step, spent = 0, 0.0
    if checkpoint.exists() and (saved := torch.load(checkpoint, map_location=model.device))["job"] == job:
        master.copy_(saved["master"])
        optimizer.load_state_dict(saved["optimizer"])
        first_step, spent = saved["step"], saved["seconds"]
        print(f"Resuming at step {first_step}")
    # From here on the weights are views of `working`, so one copy updates them all.
    working = master.bfloat16()
    torch.nn.utils.vector_to_parameters(working, weights)

    started, reported, checkpointed = time.monotonic() - spent, spent, spent
    losses = []
    for step, batch in enumerate(batches[first_step:], first_step + 1):
        progress = max((step - 0.5) / len(batches), spent / seconds)
        if progress >= 1:
            break
        optimizer.param_groups[0]["lr"] = learning_rate * min(progress / WARM_UP_SHARE, 1 - progress)
        loss = reply_loss(model, batch)
        master.grad = torch.cat([gradient.flatten() for gradient in torch.autograd.grad(loss, weights)]).float()
        torch.nn.utils.clip_grad_norm_(master, 1.0)
        optimizer.step()
        working.copy_(master)

        losses.append(loss.detach())
        spent = time.monotonic() - started
        if spent - reported > REPORT_SECONDS or step == len(batches):
            print(f"step {step}, {progress:.0%}, {spent:.0f} s, loss {torch.stack(losses).mean():.4f}", flush=True)
            reported, losses = spent, []
        if spent - checkpointed > CHECKPOINT_SECONDS:
            state = {"job": job, "master": master, "optimizer": optimizer.state_dict(), "step": step, "seconds": spent}
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            checkpointed = spent


def reply_greedily(model: Any, tokenizer: Any, prompts: list[str]) -> list[str]:
    replies: list[str] = []
    size = CHECK_PROMPTS[model.device.type]
    for start in range(0, len(prompts), size):
        texts = [PROMPT.format(prompt) for prompt in prompts[start : start + size]]
        inputs = tokenizer(texts, padding=True, return_tensors="pt").to(model.device)
        outputs = model.generate(**inputs, do_sample=False, max_new_tokens=CHECK_REPLY_TOKENS)
        replies += tokenizer.batch_decode(outputs[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
    return replies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("--data", type=Path, required=True, help='lines of {"prompt", "reply"}; may be gzipped')
    parser.add_argument("--out", type=Path, required=True, help="folder for adapter.safetensors")
    parser.add_argument("--base", help="Hugging Face name or folder")
    parser.add_argument("--epochs", type=float, help="default: 1")
    parser.add_argument("--minutes", type=float, help="limit on training, not counting loading or --check")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--init", type=Path, help="adapter to start from")
    parser.add_argument("--check", type=Path, help='lines of {"prompt"}, to answer in check.jsonl')
    parser.add_argument("--learning-rate", type=float)
    parser.add_argument("--batch-tokens", type=int)
    train(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
