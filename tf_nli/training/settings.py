"""Everything that a training run can be told."""

import os
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tf_nli.settings import require

THESIS_RATE = 1e-4
Precision = Literal["float32", "mixed_bfloat16", "mixed_float16"]


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass(frozen=True)
class Settings:
    """Each field is a key of a config file and a flag of `tf-nli train`."""

    encoder: str | None = _setting(
        None,
        "minilm (the default), sbert, tfh, a Hugging Face name, a Hub URL, a folder, or one to "
        "train: bow, sif, power-means, tfidf, dan, lstm, gru, bigru-last, bilstm-mean, bilstm-max, "
        "inner-attention, hconvnet, dilated-conv, depthwise-conv, lightweight-conv, dynamic-conv, "
        "transformer, restricted-transformer or elmo",
    )
    encoder_options: dict[str, Any] = field(default_factory=dict)
    head: str | None = _setting(
        None,
        "dense (the default), conv, generalized-conv, bilinear, dot, cosine, svm, nystroem or "
        "nystroem-sgd",
    )
    head_options: dict[str, Any] = field(default_factory=dict)
    model: str | None = _setting(None, "a preset or saved model to go on from")
    fine_tune: Literal["all", "lora"] | int | None = _setting(
        None, "train the encoder too: all, a number of top layers, or lora"
    )
    lora_rank: int = _setting(8, "the rank of lora's adapters")
    train_vocabulary: bool = _setting(False, "with --fine-tune all, also train the word table")
    defaults: Literal["auto", "thesis"] = _setting(
        "auto", "where rates and head options are not given: auto, to suit the run, or thesis"
    )
    loss: Literal["cross-entropy", "root"] = _setting("cross-entropy", "cross-entropy or root")
    epochs: int = _setting(5, "passes over the data")
    minutes: float | None = _setting(None, "a time budget, to which the schedule is fitted")
    batch_size: int = _setting(64, "pairs a step, over all devices")
    learning_rate: float | None = _setting(None, "Adam's peak rate; by default as suits the run")
    head_learning_rate: float | None = _setting(None, "another peak rate for the head")
    beta_1: float = _setting(0.9, "Adam's first decay")
    beta_2: float = _setting(0.999, "Adam's second decay")
    epsilon: float = _setting(1e-7, "Adam's epsilon")
    warmup: float = _setting(0.1, "the share of steps over which the rate rises")
    decay: bool = _setting(True, "let the rate fall to zero after the warmup")
    sample: int | None = _setting(None, "train on this many pairs, drawn at random")
    seed: int = _setting(0, "seeds the weights, the order and the samples")
    patience: int | None = _setting(
        None, "stop after this many validations with no gain, and keep the best weights"
    )
    validate_every: int | None = _setting(None, "steps between validations; an epoch if not given")
    checkpoint_seconds: float = _setting(120.0, "the time between checkpoints")
    devices: Literal["auto", "one", "local", "workers", "tpu"] = _setting(
        "auto", "auto (every GPU), one, local (every GPU, or else CPU device), workers or tpu"
    )
    precision: Precision = _setting(
        "float32", "float32, mixed_bfloat16 or mixed_float16, for fine-tuning"
    )
    xla: bool = _setting(False, "compile the step, at one fixed shape")
    compress: float | None = _setting(
        None, "round the encoder's changes to this share of their size; 0.25 is 4 bits a weight"
    )

    @property
    def rate(self) -> float:
        return self.learning_rate or THESIS_RATE

    def __post_init__(self) -> None:
        for name in (
            *("lora_rank", "epochs", "minutes", "batch_size", "sample", "patience", "compress"),
            *("learning_rate", "head_learning_rate", "epsilon", "validate_every", "fine_tune"),
        ):
            value = getattr(self, name)
            require(value is None or isinstance(value, str) or value > 0, name, "above 0", value)
        for name in ("beta_1", "beta_2", "warmup"):
            require(0 <= getattr(self, name) < 1, name, "from 0 to below 1", getattr(self, name))
        require(0 <= self.seed < 2**31, "seed", "from 0 to 2147483647", self.seed)
        fresh = not self.model or not (self.encoder or self.encoder_options)
        require(fresh, "encoder", "left out when going on from a model", self.encoder)
        whole = self.fine_tune == "all" or not self.train_vocabulary
        require(whole, "fine_tune", "all to train the vocabulary", self.fine_tune)


def starts_untrained(settings: Settings) -> bool:
    from tf_nli.encoders import find_source, is_untrained

    name = settings.encoder
    return name is not None and is_untrained(find_source(name, settings.encoder_options))


def resolved(settings: Settings) -> Settings:
    """An encoder that starts with random weights is trained whole, without being asked."""
    if not starts_untrained(settings):
        return settings
    rule = f"all or left out for {settings.encoder}, which starts untrained"
    require(settings.fine_tune in (None, "all"), "fine_tune", rule, settings.fine_tune)
    return replace(settings, fine_tune="all")


def prefer_onednn(settings: Settings) -> None:
    """oneDNN speeds a CPU's fine-tuning and its XLA steps. Call before TensorFlow loads."""
    if settings.fine_tune or settings.xla or starts_untrained(settings):
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
