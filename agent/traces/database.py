"""The SQLite file behind the store: its format, and what users are told when it cannot be used."""

import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from armchat.sim.errors import ArmchatError

FORMAT = 1
BUSY_SECONDS = 30  # how long to wait for another process to finish writing

# LangGraph adds its own tables. A snapshot lasts while some trace or conversation holds it.
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE traces (
    id TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, started REAL NOT NULL, request TEXT NOT NULL,
    outcome TEXT NOT NULL, reply TEXT NOT NULL, seconds REAL NOT NULL, imported INTEGER NOT NULL
);
CREATE INDEX traces_by_conversation ON traces (conversation);
CREATE INDEX traces_by_outcome ON traces (outcome);
CREATE TABLE chunks (trace TEXT NOT NULL, events BLOB NOT NULL, poses BLOB NOT NULL);
CREATE INDEX chunks_by_trace ON chunks (trace);
CREATE TABLE conversations (id TEXT PRIMARY KEY, updated REAL NOT NULL, state TEXT NOT NULL);
CREATE INDEX conversations_by_time ON conversations (updated);
CREATE TABLE snapshots (key TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE holds (holder TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (holder, key)) WITHOUT ROWID;
CREATE INDEX holds_by_key ON holds (key);
CREATE TRIGGER drop_unheld AFTER DELETE ON holds WHEN NOT EXISTS (SELECT 1 FROM holds WHERE key = old.key)
BEGIN DELETE FROM snapshots WHERE key = old.key; END;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class StoreError(ArmchatError):
    """The trace store cannot be read or written."""


class Database:
    """One connection, which threads take in turn."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self.explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level="IMMEDIATE", check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self.connection.close()
                raise

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Cursor]:
        """Whatever is written inside is kept whole or not at all."""
        with self._lock, self.explained(), self.connection, closing(self.connection.cursor()) as cursor:
            yield cursor

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn a fault of the file or the disk into its cause and its fix."""
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, OSError, zlib.error) as error:
            raise self._explain(error) from error

    def damaged(self, detail: object) -> StoreError:
        return StoreError(
            f"The trace store {self.path} is damaged ({detail}), and was left as it is. "
            "Move it away to start a new one, or set ARMCHAT_HOME to another folder."
        )

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def _prepare(self) -> None:
        if self._format() == 0:
            self._create()
        if (found := self._format()) > FORMAT:
            raise StoreError(
                f"The trace store {self.path} has format {found}, and this armchat reads format {FORMAT}. "
                "It was left as it is. Upgrade armchat, or set ARMCHAT_HOME to another folder."
            )
        # With a write-ahead log this survives any crash of the process, and waits for no disk flush.
        self.connection.execute("PRAGMA synchronous = NORMAL")

    def _create(self) -> None:
        from filelock import FileLock

        # SQLite does not wait for other processes when it changes the journal mode.
        with FileLock(self.path.with_suffix(".lock")):
            if self._format() != 0:
                return
            if self.connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise self.damaged("it holds another program's tables")
            self.connection.execute("PRAGMA journal_mode = WAL")
            self.connection.executescript(_SCHEMA)

    def _format(self) -> int:
        return int(self.connection.execute("PRAGMA user_version").fetchone()[0])

    def _explain(self, error: Exception) -> StoreError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            fix = "Another program has kept it locked. Close that program"
        elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            fix = "The disk is full or failing. Free some space"
        elif code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY) or isinstance(error, OSError):
            fix = "Check that its folder is writable and its disk is not full"
        else:
            return self.damaged(error)
        return StoreError(
            f"Cannot use the trace store {self.path}: {error}. {fix}, or set ARMCHAT_HOME to another folder."
        )
