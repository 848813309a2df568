"""What each control of the page does to a visit."""

import logging
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from tf_nli.app import panels
from tf_nli.app.downloads import Downloads
from tf_nli.app.guard import is_upload
from tf_nli.app.page import Page, Updates
from tf_nli.app.phrases import PHRASES
from tf_nli.app.visit import RefusedError, Visit
from tf_nli.app.visitors import Visitors

log = logging.getLogger(__name__)

SAMPLE = Path(__file__).parents[1] / "examples" / "recensioni.csv"
_SAVE = """address => { if (address) Object.assign(
    document.createElement('a'), {href: address, download: ''}).click() }"""
_PANEL_ACTIONS: dict[str, Callable[[Visit, str], None]] = {
    "select": Visit.select,
    "remove": Visit.remove,
    "drop_wording": Visit.drop_wording,
    "show": Visit.show,
    "turn": lambda visit, way: visit.show(visit.view, visit.page + (-1 if way == "back" else 1)),
    "yes": partial(Visit.mark, match=True),
    "no": partial(Visit.mark, match=False),
}

Action = Callable[..., Updates | None]


class Events:
    """Make it inside the page's `gr.Blocks`. `uploads` is where Gradio puts what it receives."""

    def __init__(
        self, blocks: gr.Blocks, page: Page, visitors: Visitors, downloads: Downloads, uploads: Path
    ) -> None:
        self._page, self._visitors, self._uploads = page, visitors, uploads
        self._downloads = downloads
        on = self._on
        on([blocks.load], page.words)
        on([page.language.input], self._set_language, page.language)
        on([page.upload.upload], self._upload, page.upload, busy=page.status)
        on([page.sample.click], self._sample, busy=page.status)
        on([page.columns.input], Visit.choose, page.columns)
        on([page.start.click], self._start, page.columns)
        on([page.stop.click], Visit.stop)
        on([page.timer.tick], None)
        on([page.ask.click, page.question.submit], self._ask, page.question, busy=page.cards)
        on([page.add.click, page.wording.submit], self._add_wording, page.wording)
        on([page.by.input], self._set_by, page.by)
        on([page.cards.click, page.title.click, page.reviews.click], self._press, event=True)
        on([page.compare.click, page.hypothesis.submit], self._pair, page.premise, page.hypothesis)
        for number, button in enumerate(page.sets):
            on([button.click], partial(self._ask_set, number=number), busy=page.cards)
        for kind, button in page.downloads.items():
            offered = on([button.click], partial(self._download, kind=kind), busy=page.download)
            offered.then(None, page.address, js=_SAVE)

    def _on(
        self,
        triggers: Sequence[Any],
        action: Action | None,
        *inputs: Any,
        busy: Any = None,
        event: bool = False,
    ) -> Any:
        """Runs `action(visit, *values)` and then shows the visit. None only shows it."""
        page = self._page

        def handle(request: gr.Request, data: gr.EventData, kept: Any, *values: Any) -> Updates:
            italian = request.headers.get("accept-language", "").lower().startswith("it")
            token, visit = self._visitors.find(kept, "it" if italian else "en")
            with visit.lock:
                updates: Updates = {page.problem: "", page.address: ""} if action else {}
                try:
                    if action:
                        updates |= action(visit, *([data._data] if event else values)) or {}
                except Exception as error:
                    updates[page.problem] = _explain(error, visit.language)
                # First, so that indexing cannot end unseen between the results and the timer.
                updates |= page.progress(visit)
                try:
                    updates |= page.results(visit)
                except Exception as error:
                    updates[page.problem] = _explain(error, visit.language)
                return updates | {page.kept: {"token": token, **visit.snapshot()}}

        return gr.on(
            triggers,
            handle,
            [page.kept, *inputs],
            page.components,
            preprocess=False,  # Its checks would refuse a page that has outlived the server.
            show_progress="minimal" if busy else "hidden",
            show_progress_on=busy,
            trigger_mode="multiple" if action else "once",
            concurrency_limit=None,
            api_visibility="private",
        )

    def _set_language(self, visit: Visit, language: str) -> Updates:
        visit.language = language if language in PHRASES else visit.language
        return self._page.words(visit)

    def _upload(self, visit: Visit, file: dict[str, Any]) -> Updates:
        path = Path(file["path"]).resolve()
        if not is_upload(path, self._uploads):
            raise RefusedError("bad_file")
        try:
            visit.open(path)
        finally:
            shutil.rmtree(path.parent, ignore_errors=True)
        return self._page.file(visit)

    def _sample(self, visit: Visit) -> Updates:
        visit.open(SAMPLE)
        visit.start()
        return self._page.file(visit)

    def _start(self, visit: Visit, columns: list[str]) -> None:
        visit.choose(columns)
        visit.start()

    def _ask(self, visit: Visit, text: str) -> Updates:
        visit.ask({text: text})
        return {self._page.question: ""}

    def _ask_set(self, visit: Visit, number: int) -> None:
        visit.ask(list(PHRASES[visit.language]["sets"].values())[number])

    def _add_wording(self, visit: Visit, text: str) -> Updates:
        visit.add_wording(text)
        return {self._page.wording: ""}

    def _set_by(self, visit: Visit, column: str) -> None:
        visit.by = column or ""

    def _press(self, visit: Visit, button: dict[str, str]) -> None:
        _PANEL_ACTIONS[button["do"]](visit, button["on"])

    def _pair(self, visit: Visit, premise: str, hypothesis: str) -> Updates:
        if not premise.strip() or not hypothesis.strip():
            return {self._page.verdict: panels.panel(visit.language, "problem", "two_sentences")}
        u, v = visit.model.encode([premise, hypothesis])
        return {self._page.verdict: panels.pair(visit.language, visit.model.compare(u[None], v)[0])}

    def _download(self, visit: Visit, kind: str) -> Updates:
        return {self._page.address: self._downloads.offer(visit, kind)}


def _explain(error: Exception, language: str) -> str:
    """Only a refusal's reason is shown. Another error's may hold the server's paths."""
    if isinstance(error, RefusedError):
        return panels.panel(language, "problem", *error.args)
    log.error("a visitor's request failed: %r", error, exc_info=error)
    return panels.panel(language, "problem", "failed")
