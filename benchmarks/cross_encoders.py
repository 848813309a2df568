"""Cross-encoders as peers, including those that tell only entailment from the rest."""

from collections.abc import Mapping, Sequence

from tf_nli.distillation.cross_encoder import CrossEncoder
from tf_nli.interfaces import Floats


class Peer(CrossEncoder):
    """It runs in bfloat16, which is four times as fast on a CPU that has it."""

    def encode(self, texts: Sequence[str]) -> Floats:
        import torch

        with torch.autocast("cpu", torch.bfloat16):
            return super().encode(texts)

    @staticmethod
    def columns(labels: Mapping[int, str], name: str) -> list[int]:
        """A two-way model's other class stands for both neutral and contradiction."""
        if len(labels) == 2:
            entailment = [label.lower() for label in labels.values()].index("entailment")
            return [entailment, 1 - entailment, 1 - entailment]
        return CrossEncoder.columns(labels, name)
