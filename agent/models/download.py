"""Files from Hugging Face. `hf_hub_download` throws an interrupted download away, so the transfer is done here."""

from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import HfFileMetadata, get_hf_file_metadata, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from armchat.agent.models.cache import cached, sha256
from armchat.agent.models.model import ModelError, Progress

TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 20
ANNOUNCED_BYTES = 20_000_000  # Smaller files come too quickly to need a progress bar.
SHA256_DIGITS = 64


@dataclass(frozen=True)
class Repository:
    """A model repository, whose files are fetched on first use and then kept."""

    name: str
    cache: Path
    progress: Progress

    def file(self, filename: str) -> Path:
        return cached(self.cache / "downloads" / self.name / filename, lambda draft: self._download(filename, draft))

    def _download(self, filename: str, draft: Path) -> None:
        url = hf_hub_url(self.name, filename)
        try:
            metadata = get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS)
            self._transfer(url, metadata, draft)
        except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
            raise ModelError(
                f"Hugging Face answered HTTP {error.response.status_code} for {self.name}/{filename}. "
                "Check the name, set HF_TOKEN if the model is gated, or try again later."
            ) from None
        except (httpx2.HTTPError, OfflineModeIsEnabled, ValueError) as error:
            raise ModelError(
                f"Cannot download {self.name} from Hugging Face ({error}). Check the network and run again: "
                "the download resumes, and is needed only once."
            ) from None
        # A large file's ETag is its SHA-256.
        etag = metadata.etag or ""
        if draft.stat().st_size != metadata.size or (len(etag) == SHA256_DIGITS and sha256(draft) != etag):
            draft.unlink()
            raise ModelError(f"{self.name}/{filename} arrived damaged. Run again to download it afresh.")

    def _transfer(self, url: str, metadata: HfFileMetadata, draft: Path) -> None:
        size = metadata.size or 0
        with draft.open("ab") as file:
            if file.tell() >= size:
                return
            headers = build_hf_headers() | {"Range": f"bytes={file.tell()}-", "Accept-Encoding": "identity"}
            with get_session().stream("GET", url, headers=headers, timeout=TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                if response.status_code != httpx2.codes.PARTIAL_CONTENT:
                    file.truncate(file.seek(0))
                for chunk in response.iter_bytes(CHUNK_BYTES):
                    file.write(chunk)
                    if size >= ANNOUNCED_BYTES:
                        self.progress(f"Downloading {self.name} ({size / 1e6:.0f} MB)", file.tell(), size)
