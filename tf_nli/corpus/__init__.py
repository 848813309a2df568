"""The main job: passages, the index, queries, answers and summaries."""

from tf_nli.analysis.themes.result import Themes
from tf_nli.corpus.answers import Answers
from tf_nli.corpus.corpus import Corpus

__all__ = ["Answers", "Corpus", "Themes"]
