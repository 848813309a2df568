"""Which objectives a run mixes, checked against its encoder and its text before any model loads."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tf_nli.encoders import COMPOSED, Source, find_source
from tf_nli.encoders.designs import DESIGNS, starts_random
from tf_nli.errors import UserError
from tf_nli.models.manifest import ENCODER, damaged, read_manifest
from tf_nli.presets import model_folder
from tf_nli.pretraining.documents import Document, has_neighbours, hold_out
from tf_nli.settings import require
from tf_nli.training.settings import Settings, resolved

SKIP, QUICK, LANGUAGE, MASKED = "skip-thought", "quick-thoughts", "language-model", "masked-lm"
OBJECTIVES = (SKIP, QUICK, LANGUAGE, MASKED)
NLI = "nli"
Weights = Mapping[str, float]


def parse_weights(entries: Iterable[str]) -> dict[str, float]:
    """From NAME or NAME=WEIGHT, with commas between several."""
    weights = {}
    for entry in (part.strip() for given in entries for part in given.split(",")):
        name, equals, number = entry.partition("=")
        if name in weights:
            raise UserError(f"the objective {name} is named twice; name it once, with a weight")
        try:
            weights[name] = float(number) if equals else 1.0
        except ValueError:
            raise UserError(f"the weight of {name} must be a number, not {number!r}") from None
    return weights


def checked(weights: Weights, settings: Settings, pairs: bool, validation: bool) -> Settings:
    """The run's settings. These objectives teach only an encoder, so by default all of it."""
    choices = ", ".join(OBJECTIVES)
    for name, weight in weights.items():
        if name not in (*OBJECTIVES, NLI):
            raise UserError(f"there is no objective {name!r}; choose from {choices}")
        require(0 < weight < math.inf, f"the weight of {name}", "above 0", weight)
    if set(weights) <= {NLI}:
        raise UserError(f"say what to learn from the text with --objective: {choices}")
    for flag, given in {
        "--objective nli": NLI in weights,
        "--head": settings.head,
        "--head-option": settings.head_options,
        "--loss": settings.loss != Settings.loss,
        "--validation": validation,
    }.items():
        if given and not pairs:
            raise UserError(f"{flag} is for labelled pairs; name some as DATA, or leave it out")
    if settings.xla or settings.devices == "tpu":
        raise UserError(
            "the objectives on text change shape at every step, which XLA and TPUs cannot run; "
            "use a CPU or GPU without --xla"
        )
    if QUICK in weights:
        require(settings.batch_size > 1, "batch_size", f"2 or more for {QUICK}", 1)
    _check_encoder(weights, settings)
    settings = resolved(settings)
    return replace(settings, fine_tune=settings.fine_tune or "all")


def _source(settings: Settings) -> Source:
    """For a saved encoder of our own, with the name and options that it was made from."""
    if not settings.model:
        return find_source(settings.encoder or "minilm", settings.encoder_options)
    folder = model_folder(settings.model)
    source = Source(**read_manifest(folder).encoder)
    if source.kind != COMPOSED:
        return source
    path = folder / ENCODER / "encoder.json"
    try:
        saved = json.loads(path.read_bytes())
        return Source(COMPOSED, saved["design"], options=saved["options"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{path.name} cannot be read") from error


def _check_encoder(weights: Weights, settings: Settings) -> None:
    source = _source(settings)
    design = DESIGNS.get(source.name) if source.kind == COMPOSED else None
    lacks = {}
    if not design or design.mixer != "bilm":
        lacks[LANGUAGE] = f"has no separate directions; use --encoder elmo, or {MASKED}"
    if source.kind == "hub":
        lacks |= dict.fromkeys((SKIP, LANGUAGE, MASKED), f"hides its tokens; use {QUICK}")
    elif design and design.embedding == "characters":
        lacks[MASKED] = f"reads spellings and has no mask token; use {LANGUAGE}"
    elif design and not design.mixer:
        lacks[MASKED] = (
            f"reads each word without its context; use --encoder transformer, or {QUICK}"
        )
        lacks[LANGUAGE] = f"has no separate directions; use --encoder elmo, or {QUICK}"
        table = settings.train_vocabulary and design.embedding != "counts"
        if not table and not starts_random(source.name, source.options):
            reason = "has no weights to train; give it --encoder-option project=N, or use another"
            lacks |= dict.fromkeys((SKIP, QUICK), reason)
    for name in weights:
        if name in lacks:
            raise cannot_serve(settings, name, lacks[name])


def cannot_serve(settings: Settings, objective: str, reason: str) -> UserError:
    who = f"of {settings.model}" if settings.model else settings.encoder or "minilm"
    return UserError(f"the encoder {who} cannot be trained by {objective}: it {reason}")


def split_text(
    documents: Sequence[Document], weights: Weights, settings: Settings
) -> tuple[list[Document], list[Document]]:
    """The training and the held-out documents, if both can serve every objective."""
    rows = np.random.default_rng(settings.seed).permutation(len(documents))[: settings.sample]
    sides = hold_out([documents[row] for row in rows], settings.seed)
    for name in (SKIP, QUICK):
        if name in weights and not all(any(map(has_neighbours, side)) for side in sides):
            raise UserError(
                f"{name} learns from neighbouring sentences, and fewer than two rows have any; put "
                f"a whole document in each row, or use {MASKED} or {LANGUAGE}"
            )
    if not all(sides):
        raise UserError("there are too few distinct rows to hold some out; give more text")
    return sides
