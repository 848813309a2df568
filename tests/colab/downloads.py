"""Tiny stand-ins for what the notebooks download, in the real archives' formats."""

import contextlib
import functools
import http.server
import threading
import zipfile

from tests.checkpoints import toy_pairs

LABELS = ("entailment", "neutral", "contradiction")
COLUMNS = "gold_label b1 b2 p1 p2 sentence1 sentence2 promptID pairID genre"
THINGS = {"room": "camera", "dinner": "cena", "pool": "piscina", "view": "vista", "hall": "sala"}
VERDICTS = {"lovely": "bella", "ugly": "brutta", "small": "piccola", "perfect": "perfetta"}


def nli_archive(folder, splits):
    files = {}
    for seed, split in enumerate(splits):
        pairs = toy_pairs(90, seed)
        rows = zip(pairs.labels, pairs.premises, pairs.hypotheses, strict=True)
        table = [[LABELS[y], *"xxxx", p, h, "1", str(i), "toy"] for i, (y, p, h) in enumerate(rows)]
        lines = ["\t".join(row) + "\n" for row in [COLUMNS.split(), *table]]
        files[f"{folder}/{folder}_{split}.txt"] = "".join(lines)
    return files


def tatoeba():
    pairs = [(thing, verdict) for thing in THINGS for verdict in VERDICTS]
    return {
        "Tatoeba.en-it.en": "".join(f"The {a} is {b}.\n" for a, b in pairs),
        "Tatoeba.en-it.it": "".join(f"La {THINGS[a]} è {VERDICTS[b]}.\n" for a, b in pairs),
    }


def write_archives(folder):
    """A file that is already there is kept, so a real download can take a stand-in's place."""
    folder.mkdir(parents=True, exist_ok=True)
    archives = {
        "snli_1.0.zip": nli_archive("snli_1.0", ["train", "dev", "test"]),
        "multinli_1.0.zip": nli_archive("multinli_1.0", ["train", "dev_matched", "dev_mismatched"]),
        "en-it.txt.zip": tatoeba(),
    }
    for name, files in archives.items():
        if not (folder / name).exists():
            with zipfile.ZipFile(folder / name, "w") as archive:
                for path, text in files.items():
                    archive.writestr(path, text)


class _Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/tfh.tar.gz"):
            self._export_hub_model(self.server.folder)
        super().do_GET()

    def _export_hub_model(self, folder):
        """Only when asked for, since it takes TensorFlow."""
        from tests.checkpoints import write_checkpoint
        from tf_nli.serving.hub import export_hub

        if not (folder / "tfh.tar.gz").exists():
            export_hub(folder / "tfh.tar.gz", encoder=write_checkpoint(folder / "tiny"))

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def serve(folder):
    """Gives the loopback address at which the folder's files are served."""
    handler = functools.partial(_Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.folder = folder
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
