"""SentEval: how much a frozen encoder's vectors tell a linear probe, on 12 tasks."""

from tf_nli.evaluation.senteval.scoring import evaluate_senteval

__all__ = ["evaluate_senteval"]
