"""Sets Chainlit up so that it reads and writes nothing of the user's. It is global, so a process does this once."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fastapi import FastAPI

from armchat.app.web.house import House
from armchat.app.web.wording import catalogue

_TRANSLATIONS = {"en": "en-US", "ja": "ja"}
# Each of these would switch on a login, a bot or a data layer.
_FOREIGN_SETTINGS = ("CHAINLIT_", "SLACK_", "TEAMS_", "DISCORD_")


def load_chainlit(house: House, root: Path) -> FastAPI:
    """`root` is an empty folder, for the files that Chainlit insists on having."""
    (root / ".chainlit").mkdir()
    shutil.copy(Path(__file__).with_name("chainlit.toml"), root / ".chainlit" / "config.toml")
    with _importing(root):
        import chainlit
        from chainlit.server import app

        from armchat.app.web.chat import Chat

    chainlit.data_layer(lambda: None)  # type: ignore[arg-type, return-value]  # or DATABASE_URL would pick one
    for language, name in _TRANSLATIONS.items():
        (root / f"chainlit_{name}.md").touch()  # its readme, whose absence it would log
        path = root / ".chainlit" / "translations" / f"{name}.json"
        words = json.loads(path.read_text(encoding="utf-8"))
        words["chat"]["input"]["placeholder"] = catalogue(language)["chat"]["placeholder"]
        path.write_text(json.dumps(words), encoding="utf-8")
    Chat(house).register()
    return app


@contextmanager
def _importing(root: Path) -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith(_FOREIGN_SETTINGS)}
    os.environ.update(CHAINLIT_APP_ROOT=str(root), PYTHON_DOTENV_DISABLED="1")
    try:
        yield
    finally:
        # Skills may want the user's own tokens back. Chainlit goes on reading its variables, so those stay hidden.
        os.environ.update({name: value for name, value in hidden.items() if not name.startswith("CHAINLIT_")})
