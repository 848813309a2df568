"""Reading the settings in a Hugging Face or sentence-transformers folder, without PyTorch."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from tf_nli.encoders.download import WEIGHTS
from tf_nli.encoders.tokenizers import SentencePiece, Tokenizer, WordPiece
from tf_nli.errors import UserError
from tf_nli.formulas.pooling import POOLINGS


@dataclass(frozen=True)
class Architecture:
    vocabulary: int
    width: int
    depth: int
    heads: int
    inner_width: int
    max_positions: int
    position_offset: int
    epsilon: float
    pooling: tuple[str, ...]
    normalize: bool


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path

    def refuse(self, reason: str) -> NoReturn:
        raise UserError(f"cannot use the encoder {self.name}: {reason}")

    def _json(self, name: str) -> Any:
        path = self.folder / name
        try:
            return json.loads(path.read_text("utf-8-sig")) if path.is_file() else {}
        except ValueError as error:
            self.refuse(f"{path} is damaged ({error}); fetch it again")

    def architecture(self) -> Architecture:
        config = self._json("config.json")
        if not config:
            self.refuse("it has no config.json")
        for key, supported in {
            "model_type": ("bert", "xlm-roberta"),
            "hidden_act": ("gelu",),
            "position_embedding_type": ("absolute", None),
            "is_decoder": (False, None),
        }.items():
            if config.get(key) not in supported:
                choices = " or ".join(str(value) for value in supported if value is not None)
                self.refuse(f"its {key} is {config.get(key)}; choose one with {choices}")
        if not (self.folder / WEIGHTS).is_file():
            self.refuse(f"it has no {WEIGHTS}; save it as one safetensors file")
        if self._json("config_sentence_transformers.json").get("default_prompt_name"):
            self.refuse("it puts a prompt before every text, which is not supported")
        modules = {m["type"].rpartition(".")[2]: m["path"] for m in self._json("modules.json")}
        if others := modules.keys() - {"Transformer", "Pooling", "Normalize"}:
            self.refuse(f"its {min(others)} module is not supported, only Pooling and Normalize")
        roberta = config["model_type"] == "xlm-roberta"
        try:
            return Architecture(
                vocabulary=config["vocab_size"],
                width=config["hidden_size"],
                depth=config["num_hidden_layers"],
                heads=config["num_attention_heads"],
                inner_width=config["intermediate_size"],
                max_positions=config["max_position_embeddings"],
                position_offset=config.get("pad_token_id", 1) + 1 if roberta else 0,
                epsilon=config.get("layer_norm_eps", 1e-12),
                pooling=self._pooling(modules["Pooling"]) if "Pooling" in modules else ("mean",),
                normalize="Normalize" in modules,
            )
        except KeyError as error:
            self.refuse(f"its config.json lacks {error}")

    def _pooling(self, folder: str) -> tuple[str, ...]:
        config = self._json(f"{folder}/config.json")
        named = config.get("pooling_mode") or [
            key.removeprefix("pooling_mode_")
            for key, on in sorted(config.items(), key=lambda item: "sqrt" in item[0])
            if key.startswith("pooling_mode_") and on
        ]
        modes = [
            mode.removesuffix("_tokens").removesuffix("_token")
            for mode in ([named] if isinstance(named, str) else named)
        ]
        if not modes or not set(modes) <= set(POOLINGS):
            self.refuse(f"its pooling is {modes or 'not stated'}; supported: {', '.join(POOLINGS)}")
        return tuple(modes if "pooling_mode" in config else sorted(modes, key=POOLINGS.index))

    def tokenizer(self, shape: Architecture, limit: int | None = None) -> Tokenizer:
        sentence, config = map(self._json, ("sentence_bert_config.json", "tokenizer_config.json"))
        most = shape.max_positions - shape.position_offset
        if limit is not None and not 3 <= limit <= most:
            self.refuse(f"max_length must be from 3 to {most}, not {limit}")
        # The tokenizer's own limit is often longer than the one that the model was trained with.
        limit = limit or sentence.get("max_seq_length") or config.get("model_max_length") or most
        limit, lower = int(min(limit, most)), bool(sentence.get("do_lower_case"))
        if (path := self.folder / "sentencepiece.bpe.model").is_file():
            return SentencePiece(limit, lower, base64.b64encode(path.read_bytes()).decode())
        whole = self._json("tokenizer.json")
        model, normalizer = whole.get("model", {}), whole.get("normalizer") or {}
        if model.get("type") == "Unigram":
            return SentencePiece(limit, lower, base64.b64encode(self._unigram(whole)).decode())
        if model.get("continuing_subword_prefix") == "##":
            pieces = sorted(model["vocab"], key=model["vocab"].get)
        elif (path := self.folder / "vocab.txt").is_file():
            pieces = path.read_text("utf-8").removesuffix("\n").split("\n")
        else:
            self.refuse("its tokenizer is neither XLM-R's SentencePiece nor BERT's WordPiece")
        if not {"[CLS]", "[SEP]", "[UNK]"} <= set(pieces):
            self.refuse("its WordPiece vocabulary lacks [CLS], [SEP] or [UNK]")
        uncased = config.get("do_lower_case", normalizer.get("lowercase", True))
        accents = config.get("strip_accents")
        return WordPiece(
            limit,
            lower or uncased,
            "\n".join(pieces),
            strip_accents=uncased if accents is None else accents,
            split_chinese=config.get("tokenize_chinese_chars", True),
        )

    def _unigram(self, whole: dict[str, Any]) -> bytes:
        """A SentencePiece model from tokenizer.json, which is all that transformers 5 saves."""
        from sentencepiece import sentencepiece_model_pb2

        vocabulary = whole["model"]["vocab"]
        if [piece for piece, _ in vocabulary[:4]] != ["<s>", "<pad>", "</s>", "<unk>"]:
            self.refuse("its SentencePiece tokens are not numbered as XLM-R's are")
        model = sentencepiece_model_pb2.ModelProto()
        kinds = model.SentencePiece
        model.pieces.add(piece="<unk>", type=kinds.UNKNOWN)
        for piece, score in [("<s>", 0), ("</s>", 0), *vocabulary[4:]]:
            kind = kinds.CONTROL if piece in ("<s>", "</s>", "<mask>") else kinds.NORMAL
            model.pieces.add(piece=piece, score=score, type=kind)
        normalizer = whole.get("normalizer") or {}
        for step in normalizer.get("normalizers", [normalizer]):
            if table := step.get("precompiled_charsmap"):
                model.normalizer_spec.precompiled_charsmap = base64.b64decode(table)
        return bytes(model.SerializeToString())
