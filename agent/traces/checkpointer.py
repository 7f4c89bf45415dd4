"""LangGraph's checkpoints, kept in the store's own file. A thread is one trace."""

import sqlite3
import zlib
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from armchat.agent.traces.database import Database
from armchat.agent.traces.packing import compress


class _Compressed(JsonPlusSerializer):
    """LangGraph stores the whole state after every node."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, data = super().dumps_typed(obj)
        return kind, compress(data)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return super().loads_typed((data[0], zlib.decompress(data[1])))


class Checkpointer(SqliteSaver):
    """Shares the store's connection, so that the two never wait on each other's file locks."""

    def __init__(self, database: Database) -> None:
        super().__init__(database.connection, serde=_Compressed())
        self._database = database

    @contextmanager
    def cursor(self, transaction: bool = True) -> Generator[sqlite3.Cursor, None, None]:
        with self._database.transaction() as cursor:
            self.setup()
            yield cursor
