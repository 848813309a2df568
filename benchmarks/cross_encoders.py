"""Cross-encoders as peers, including those that tell only entailment from the rest."""

from collections.abc import Mapping

from tf_nli.distillation.cross_encoder import CrossEncoder


class Peer(CrossEncoder):
    @staticmethod
    def columns(labels: Mapping[int, str], name: str) -> list[int]:
        """A two-way model's other class stands for both neutral and contradiction."""
        if len(labels) == 2:
            entailment = [label.lower() for label in labels.values()].index("entailment")
            return [entailment, 1 - entailment, 1 - entailment]
        return CrossEncoder.columns(labels, name)
