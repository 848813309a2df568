"""A whole model as the next version of a SavedModel for TF Serving."""

from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.index.sources import Uncached
from tf_nli.models.runtime import Runtime
from tf_nli.questions.files import load_queries
from tf_nli.questions.labels import LabelsLike, as_labels
from tf_nli.questions.queries import QueriesLike
from tf_nli.scoring.decision import check_combine
from tf_nli.scoring.scorer import Scorer
from tf_nli.serving.answer import answer_signature
from tf_nli.serving.folder import add_version, check_folder, model_name
from tf_nli.serving.network import Network
from tf_nli.serving.saving import new_root, save
from tf_nli.serving.signatures import general_signatures
from tf_nli.serving.warmup import write_warmup


def export(
    model: Runtime,
    folder: Path,
    queries: QueriesLike | Path | None,
    labels: LabelsLike,
    combine: str,
    batching: bool,
) -> Path:
    check_combine(combine)
    if queries is None and labels is not None:
        raise UserError("labels sharpen queries; pass the queries too")
    asked = {} if queries is None else load_queries(queries)
    answered = as_labels(labels, asked)
    check_folder(folder, batching)
    root, network = new_root(model.runner.encoder), Network(model)
    root.head = [weight.value for weight in model.head.weights]
    signatures = general_signatures(network, batching)
    if asked:
        scorer = Scorer(model, Uncached(model), [])
        signatures["answer"] = answer_signature(network, scorer, asked, answered, combine)

    def write(version: Path) -> None:
        save(root, version, signatures)
        write_warmup(version, model_name(folder), signatures, model)

    return add_version(folder, write, batching)
