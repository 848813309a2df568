"""The comparing algorithms: two vectors to three probabilities."""

from tf_nli.heads.head import Head as Head
from tf_nli.heads.registry import HEADS as HEADS
from tf_nli.heads.registry import head_kind as head_kind
