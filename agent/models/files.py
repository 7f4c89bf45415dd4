"""Where each model's GGUF file lies in the cache. Converters are imported only when there is work for them."""

from pathlib import Path

from armchat.agent.models.cache import cached, discard, sha256
from armchat.agent.models.model import Progress
from armchat.agent.settings import Settings

BASE = "HuggingFaceTB/SmolLM2-360M-Instruct"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FORMAT = 2  # Raise it when a converter's output changes, so that old files are not used.
MERGES_KEPT = 2  # So that two installations, or two adapters being compared, do not evict each other.


def embedded_path(settings: Settings) -> Path:
    return settings.cache / "embedded" / f"{sha256(settings.adapter)[:16]}-{FORMAT}.gguf"


def embedded_file(settings: Settings, progress: Progress) -> Path:
    """The base model with the adapter merged in."""

    def merge(draft: Path) -> None:
        from armchat.agent.models.download import Repository
        from armchat.agent.models.smollm import convert

        merges = sorted(draft.parent.glob("*.gguf"), key=lambda path: path.stat().st_mtime, reverse=True)
        for stale in [*merges[MERGES_KEPT - 1 :], *draft.parent.glob("*.part")]:
            discard(stale)
        convert(Repository(BASE, settings.cache, progress), draft, settings.adapter)

    return cached(embedded_path(settings), merge)


def hub_file(name: str, settings: Settings, progress: Progress) -> Path:
    """OWNER/REPO/FILE.gguf as it is published, or OWNER/REPO converted."""
    from armchat.agent.models.download import Repository
    from armchat.agent.models.smollm import convert

    owner, repo, *file = name.split("/")
    repository = Repository(f"{owner}/{repo}", settings.cache, progress)
    if file:
        return repository.file("/".join(file))
    return cached(settings.cache / "converted" / name / f"{FORMAT}.gguf", lambda draft: convert(repository, draft))


def encoder_file(settings: Settings, progress: Progress) -> Path:
    """The sentence encoder."""

    def make(draft: Path) -> None:
        from armchat.agent.models.download import Repository
        from armchat.agent.models.minilm import convert

        convert(Repository(ENCODER, settings.cache, progress), draft)

    return cached(settings.cache / "converted" / ENCODER / f"{FORMAT}.gguf", make)
