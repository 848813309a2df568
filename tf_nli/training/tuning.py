"""A whole search, from pairs and a space to a table of trials and the best model.

keras-tuner's oracles choose the trials. Their own files are not written atomically, so those go
to a temporary folder, and a resumed search tells a new oracle the results in the journal.
"""

import json
import logging
import shutil
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tf_nli.backend import keras

# isort: split
import filelock
import keras_tuner  # After the backend, which imports TensorFlow quietly.
import pandas as pd
import yaml

from tf_nli.datasets import Pairs
from tf_nli.errors import UserError
from tf_nli.files import atomic_file, atomic_folder
from tf_nli.models.manifest import read_manifest
from tf_nli.models.storage import save_model
from tf_nli.tables import write_table
from tf_nli.training.candidate import Candidate, Candidates, split
from tf_nli.training.hypermodel import OBJECTIVE
from tf_nli.training.journal import Journal, Trial, table
from tf_nli.training.setup import pairs_digest
from tf_nli.training.space import Space
from tf_nli.training.space_syntax import Range

logger = logging.getLogger(__name__)

JOURNAL, TABLE, MODEL, CONFIG = "search.json", "trials.csv", "best", "best.yaml"
# keras-tuner's default, three for each dimension, would leave a search of 20 wholly random.
RANDOM_STARTS = 8
_FREE = ("checkpoint_seconds", "devices", "xla")  # A resumed search may change these.


def tune(
    pairs: Pairs,
    folder: Path,
    space: Space,
    method: str = "random",
    trials: int = 20,
    validation: Pairs | None = None,
    index: Path | None = None,
) -> pd.DataFrame:
    """Brings the search in `folder` up to `trials` trials, and returns their table."""
    if method == "hyperband" and "epochs" in space.dimensions:
        raise UserError("Hyperband chooses the epochs; set their maximum with --epochs")
    if not space.dimensions:
        raise UserError("every setting is fixed, so there is nothing to search; use 'tf-nli train'")
    pairs, validation = split(pairs, validation, space.base)
    with _claimed(folder):
        identity = _identity(pairs, validation, space, method)
        journal = Journal(folder / JOURNAL, identity, space.base.model)
        journal.write()
        search = _Search(space, journal, Candidates(index), pairs, validation)
        if journal.trials:
            logger.info("Resuming after trial %d", len(journal.trials))
        if len(journal.trials) < trials:
            with tempfile.TemporaryDirectory() as scratch:
                search.run(_oracle(method, space, scratch), trials)
        frame = table(journal.trials, [*space.dimensions, *["epochs"] * (method == "hyperband")])
        write_table(frame, folder / TABLE)
        if not journal.best:
            raise UserError(
                f"every trial failed (see {folder / TABLE}); the first: {journal.trials[0].error}"
            )
        search.save(journal.best)
    return frame


class _Search:
    def __init__(
        self, space: Space, journal: Journal, models: Candidates, pairs: Pairs, validation: Pairs
    ) -> None:
        self.space, self.journal, self.models = space, journal, models
        self.pairs, self.validation, self.folder = pairs, validation, journal.path.parent

    def run(self, oracle: keras_tuner.Oracle, trials: int) -> None:
        for number in range(1, trials + 1):
            # Its Gaussian process warns of convergence, and it of its own deprecated calls.
            with warnings.catch_warnings(action="ignore"):
                asked = oracle.create_trial("tuner")
            if asked.status != "RUNNING":
                logger.info("Found no new combination after %d trials", number - 1)
                return
            chosen = asked.hyperparameters.values
            if number > len(self.journal.trials):
                values = self.space.declare(asked.hyperparameters)
                if "tuner/epochs" in chosen:
                    values["epochs"] = chosen["tuner/epochs"]
                shown = (
                    f"{k}={v:.4g}" if isinstance(v, float) else f"{k}={v}"
                    for k, v in values.items()
                )
                logger.info("Trial %d of %d: %s", number, trials, ", ".join(shown))
                self._try(number, values)
            trial = self.journal.trials[number - 1]
            # What was really tried, should another release of keras-tuner draw differently.
            chosen.update((k, v) for k, v in trial.values.items() if k in self.space.dimensions)
            with warnings.catch_warnings(action="ignore"):
                if trial.accuracy is not None:
                    oracle.update_trial(asked.trial_id, {OBJECTIVE: trial.accuracy})
                asked.status = "FAILED" if trial.accuracy is None else "COMPLETED"
                oracle.end_trial(asked)

    def _try(self, number: int, values: dict[str, Any]) -> None:
        keras.backend.clear_session()  # Frees the last trial's graphs and fine-tuned encoder.
        started, accuracy, reason = time.monotonic(), None, ""
        try:
            candidate = self._candidate(values)
            accuracy = candidate.train(self.pairs, self.validation)
        except OSError:  # The machine's fault, so the trial deserves another run.
            raise
        except Exception as error:
            kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
            reason = kind + " ".join(str(error).split())[:300]
        trial = Trial(number, values, accuracy, time.monotonic() - started, reason)
        self.journal.trials.append(trial)
        beaten = [self._weights(earlier) for earlier in self.journal.trials[:-1]]
        if self.journal.best is trial:
            candidate.save_weights(self._weights(trial))
        self.journal.write()
        if self.journal.best is trial:  # Only now, so that a kill leaves the journal's best.
            for path in beaten:
                path.unlink(missing_ok=True)
        if accuracy is None:
            logger.warning("Trial %d failed: %s", number, reason)
        else:
            logger.info("Trial %d: validation accuracy %.2f%%", number, 100 * accuracy)

    def _candidate(self, values: dict[str, Any]) -> Candidate:
        return self.models.make(self.journal.presets.located(self.space.settings(values)))

    def _weights(self, trial: Trial) -> Path:
        return self.folder / f"trial-{trial.number}.weights.h5"

    def save(self, best: Trial) -> None:
        settings = json.loads(json.dumps(asdict(self.space.settings(best.values))))
        given = {name: value for name, value in settings.items() if value not in (None, {})}
        with atomic_file(self.folder / CONFIG) as temporary:
            text = yaml.safe_dump(given, sort_keys=False, default_flow_style=None)
            temporary.write_text(text, "utf-8")
        about = {"data": self.pairs.name, "pairs": len(self.pairs), "settings": settings}
        about |= {"trial": best.number, "validation_accuracy": best.accuracy}
        target, saved = self.folder / MODEL, None
        with suppress(UserError, OSError):
            saved = read_manifest(target).about.get("trial")
        if saved != best.number:
            candidate = self._candidate(best.values)
            candidate.load_weights(self._weights(best))
            model = candidate.model
            with atomic_folder(target) as staging:
                save_model(model.runner.encoder, model.head, staging, about, settings["compress"])
                if target.exists():
                    shutil.rmtree(target)
        logger.info(
            "Saved trial %d's model in %s, and its settings in %s",
            *(best.number, target, self.folder / CONFIG),
        )


def _oracle(method: str, space: Space, scratch: str) -> keras_tuner.Oracle:
    hp = keras_tuner.HyperParameters()
    space.declare(hp)
    kinds: dict[str, tuple[Any, dict[str, Any]]] = {
        "random": (keras_tuner.oracles.RandomSearchOracle, {"max_trials": None}),
        "bayesian": (
            keras_tuner.oracles.BayesianOptimizationOracle,
            {"max_trials": None, "num_initial_points": RANDOM_STARTS},
        ),
        "hyperband": (
            keras_tuner.oracles.HyperbandOracle,
            {"max_epochs": space.base.epochs, "hyperband_iterations": sys.maxsize},
        ),
    }
    kind, options = kinds[method]
    oracle = kind(
        objective=keras_tuner.Objective(OBJECTIVE, "max"),
        hyperparameters=hp,
        seed=space.base.seed + 1,  # It takes 0 for no seed.
        max_consecutive_failed_trials=sys.maxsize,
        **options,
    )
    oracle.verbose = 0
    keras_tuner.engine.base_tuner.BaseTuner(oracle, directory=scratch)  # Gives it its folder.
    return oracle


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Holds the folder for one search, and refuses one where a search would destroy something."""
    if not (folder / JOURNAL).exists():
        for path in (folder / name for name in (TABLE, MODEL, CONFIG)):
            if path.exists():
                raise UserError(f"{path} is in the way; move it or choose another folder")
    lock = filelock.FileLock(folder / ".search.lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise UserError(f"a search is running in {folder}; wait, or choose another") from None
    except OSError as error:
        raise UserError(f"cannot write in {folder} ({error.strerror}); choose another") from error
    try:
        yield
    finally:
        lock.release()


def _identity(pairs: Pairs, validation: Pairs, space: Space, method: str) -> dict[str, Any]:
    dimensions = {
        name: asdict(values) if isinstance(values, Range) else values
        for name, values in space.dimensions.items()
    }
    fixed = {key: value for key, value in asdict(space.base).items() if key not in _FREE}
    fixed["learning_rate"] = space.base.rate
    return {"data": pairs_digest(pairs, validation), "space": dimensions, "method": method} | fixed
