"""The page's components, and what each shows of a visit."""

from typing import Any

import gradio as gr

from tf_nli.app import panels
from tf_nli.app.downloads import FILES
from tf_nli.app.phrases import PHRASES
from tf_nli.app.visit import Visit

Updates = dict[Any, Any]

_BUTTONS = """element.addEventListener('click', event => {
    const button = event.target.closest('button[data-do]');
    if (button) trigger('click', {
        do: button.dataset.do, on: decodeURIComponent(button.dataset.on)
    });
});"""


def _panel(name: str) -> gr.HTML:
    return gr.HTML(elem_id=name, apply_default_css=False, js_on_load=_BUTTONS)


class Page:
    """Make it inside `gr.Blocks`. It has no words until `words` gives them."""

    def __init__(self, upload_mb: int) -> None:
        self._upload_mb = upload_mb
        # The secret only scrambles the copy in the browser. A fixed one lets it outlive the server.
        self.kept = gr.BrowserState(storage_key="tf-nli", secret="tf-nli")
        self.timer, self.address = gr.Timer(1, active=False), gr.Textbox(visible=False)
        with gr.Row(elem_classes="level"):
            self.heading = _panel("heading")
            languages = [(phrases["name"], code) for code, phrases in PHRASES.items()]
            self.language = gr.Radio(
                languages, label="Lingua / Language", container=False, scale=0, min_width=220
            )
        with gr.Tab() as self.reviews_tab:
            self._file_part()
            self._questions_part()
            with gr.Column(visible=False) as self.details:
                self._details_part()
        with gr.Tab() as self.pair_tab:
            self.premise = gr.Textbox(lines=2, elem_id="premise")
            self.hypothesis = gr.Textbox(max_lines=1, elem_id="hypothesis")
            self.compare, self.verdict = gr.Button(variant="primary"), _panel("verdict")
        self.caveat = _panel("caveat")

    def _file_part(self) -> None:
        with gr.Row():
            self.upload = gr.UploadButton(variant="primary", scale=2, elem_id="upload")
            self.sample = gr.Button(scale=1, min_width=260)
        self.status = _panel("status")
        with gr.Row(visible=False, elem_classes="bottom") as self.reading:
            self.columns = gr.Dropdown(multiselect=True, scale=3, min_width=260, elem_id="columns")
            self.start, self.stop = gr.Button(variant="primary"), gr.Button(visible=False)
        self.problem = _panel("problem")

    def _questions_part(self) -> None:
        with gr.Row(elem_classes="bottom"):
            self.question = gr.Textbox(max_lines=1, scale=5, min_width=260, elem_id="question")
            self.ask = gr.Button(variant="primary", min_width=100)
        with gr.Row(elem_classes="level"):
            self.ready_made = _panel("ready-made")
            self.sets = [gr.Button(size="md", min_width=112) for _ in PHRASES["en"]["sets"]]
        self.cards = _panel("cards")

    def _details_part(self) -> None:
        self.title = _panel("title")
        with gr.Row(elem_classes="bottom"):
            self.wording = gr.Textbox(max_lines=1, scale=3, min_width=200, elem_id="wording")
            self.add = gr.Button(min_width=90)
            self.by = gr.Dropdown(scale=2, min_width=220, elem_id="by")
        self.breakdown, self.reviews = _panel("breakdown"), _panel("reviews")
        with gr.Row(elem_classes="level"):
            self.download = _panel("download")
            self.downloads = {kind: gr.Button(size="md", min_width=150) for kind in FILES}

    @property
    def components(self) -> list[Any]:
        parts = [*vars(self).values(), *self.sets, *self.downloads.values()]
        return [part for part in parts if isinstance(part, gr.blocks.Block)]

    def words(self, visit: Visit) -> Updates:
        language, say = visit.language, PHRASES[visit.language]
        buttons = ("sample", "stop", "ask", "add", "compare")
        notes = ("caveat", "ready_made", "download")
        updates: Updates = {
            self.heading: panels.panel(language, "heading"),
            self.language: language,
            self.upload: gr.update(label=say["upload"].format(self._upload_mb)),
            self.reviews_tab: gr.update(label=say["reviews_tab"]),
            self.pair_tab: gr.update(label=say["pair_tab"]),
            **{getattr(self, name): gr.update(value=say[name]) for name in buttons},
            **{getattr(self, name): panels.panel(language, "note", say[name]) for name in notes},
            **dict(zip(self.sets, say["sets"], strict=True)),
            **{button: say[f"download_{kind}"] for kind, button in self.downloads.items()},
        }
        for name in ("question", "wording", "premise", "hypothesis"):
            example = say.get(f"{name}_example", "")
            updates[getattr(self, name)] = gr.update(label=say[name], placeholder=example)
        return updates | self.file(visit)

    def file(self, visit: Visit) -> Updates:
        say = PHRASES[visit.language]
        names = [(str(name), name) for name in visit.table.frame.columns] if visit.table else []
        return {
            self.columns: gr.update(choices=names, value=visit.columns, label=say["column"]),
            self.by: gr.update(
                choices=[(say["nothing"], ""), *names], value=visit.by, label=say["by"]
            ),
        }

    def progress(self, visit: Visit) -> Updates:
        say, indexing = PHRASES[visit.language], visit.indexing
        running = bool(indexing and indexing.running)
        begun = indexing is not None and indexing.columns == visit.columns
        done = bool(indexing and begun and indexing.complete)
        return {
            self.status: panels.status(visit),
            self.reading: gr.update(visible=visit.table is not None),
            self.start: gr.update(
                value=say["resume" if begun else "start"], visible=not (done or (running and begun))
            ),
            self.stop: gr.update(value=say["stop"], visible=running),
            self.timer: gr.update(active=running),
        }

    def results(self, visit: Visit) -> Updates:
        ready = visit.corpus is not None and visit.selected in visit.questions
        return {
            self.cards: panels.cards(visit),
            self.details: gr.update(visible=ready),
            self.title: panels.question(visit) if ready else "",
            self.reviews: panels.reviews(visit) if ready else "",
            self.breakdown: panels.breakdown(visit) if ready else "",
        }
