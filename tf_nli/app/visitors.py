"""Who is who. A browser keeps a secret token, which is the only way to its visit."""

import re
import secrets
import threading
from pathlib import Path
from typing import Any

from tf_nli.app.visit import Visit
from tf_nli.interfaces import VectorModel
from tf_nli.tables import Table

MOST = 20  # Past that, the longest unused is forgotten. Its browser still has its answers.


class Visitors:
    """`table` is what every new visit starts with."""

    def __init__(self, model: VectorModel, index: str | Path | None, table: Table | None) -> None:
        self._model, self._index, self._table = model, index, table
        self._visits: dict[str, Visit] = {}
        self._lock = threading.Lock()

    def find(self, kept: Any, language: str) -> tuple[str, Visit]:
        """The token and the visit, from what the browser kept."""
        token = kept.get("token") if isinstance(kept, dict) else None
        if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{32}", token):
            token = secrets.token_hex(16)
        with self._lock:
            visit = self._visits.pop(token, None)
            if visit is None:
                visit = Visit(self._model, self._index, language)
                visit.restore(kept)
                if self._table:
                    visit.use(self._table)
            self._visits[token] = visit
            if len(self._visits) > MOST:
                self._visits.pop(next(iter(self._visits))).stop()
        return token, visit

    def close(self) -> None:
        with self._lock:
            for visit in self._visits.values():
                visit.stop()
