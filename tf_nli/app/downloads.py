"""Files for a visitor to download, each behind an address that works once."""

import secrets
import tempfile
import threading
from pathlib import Path

from tf_nli.app.visit import Visit
from tf_nli.tables import write_table

FILES = {
    "xlsx": "results.xlsx",
    "csv": "results.csv",
    "questions": "questions.yaml",
    "labels": "labels.xlsx",
}
WAITING = 16  # A browser takes its file at once, so only abandoned ones pile up.


class Downloads:
    def __init__(self) -> None:
        self._files: dict[str, tuple[str, bytes]] = {}
        self._lock = threading.Lock()

    def offer(self, visit: Visit, kind: str) -> str:
        """The address, relative to the page."""
        ticket, file = secrets.token_urlsafe(24), _written(visit, kind)
        with self._lock:
            self._files = dict(list(self._files.items())[-WAITING:]) | {ticket: file}
        return f"download/{ticket}"

    def take(self, ticket: str) -> tuple[str, bytes] | None:
        with self._lock:
            return self._files.pop(ticket, None)


def _written(visit: Visit, kind: str) -> tuple[str, bytes]:
    answers, name = visit.all_answers(), FILES[kind]
    if visit.table and len(answers) < len(visit.table.frame):
        name = name.replace("results", f"results-sample-{len(answers)}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        if kind == "questions":
            answers.save_queries(path)
        elif kind == "labels":
            answers.save_labels(path)
        elif kind == "xlsx":
            answers.save(path, by=visit.groups(answers), language=visit.language)
        else:
            italian = visit.language == "it"
            write_table(answers.to_frame(), path, excel_csv=italian, bom=True)
        return name, path.read_bytes()
