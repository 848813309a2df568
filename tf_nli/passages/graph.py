"""The steps of `split`, `respelled` and `with_clause_breaks` in core TensorFlow string ops."""

from typing import NamedTuple

from tf_nli.backend import tf
from tf_nli.passages import clauses, non_answers, spelling
from tf_nli.passages import patterns as rules


def split_in_graph(texts: tf.Tensor) -> tf.RaggedTensor:
    """(n,) UTF-8 strings to their (n, None) passages. Invalid bytes become U+FFFD."""
    texts = tf.ensure_shape(tf.convert_to_tensor(texts, tf.string), [None])
    texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")
    count = tf.size(texts, out_type=tf.int64)

    # Each step keeps a flat vector of pieces, and beside it the row that each came from.
    marked = tf.strings.regex_replace(texts, rules.BOILERPLATE, "\n\n")
    lines = tf.strings.split(tf.strings.regex_replace(marked, rules.LINE_BREAK, "\n"), "\n")
    trimmed = _strip(lines.values, rules.SPACES)
    lines, rows = _join(trimmed, lines.value_rowids(), rules.WRAPS, rules.WRAP_CONTEXT, " ")
    lines, rows = _apart(tf.strings.regex_replace(lines, rules.LOST_BREAK, "\\1\n\\2"), rows)
    pieces, rows = _sentences(lines, rows)
    pieces = _strip(pieces, rules.SPACES)
    for cut in rules.CUTS:
        pieces, rows = _cut(pieces, rows, cut)
    pieces, rows = _tidy(pieces, rows, count)
    return tf.RaggedTensor.from_value_rowids(pieces, rows, count, validate=False)


class Read(NamedTuple):
    """Passages as `Layout` has them."""

    texts: tf.Tensor  # Respelled, with a line break between clauses.
    counts: tf.Tensor  # How many vectors each has.
    silent: tf.Tensor  # Which are non-answers, or blank.
    written: tf.Tensor  # For each vector, its clause or passage in the writer's own case.


def read_in_graph(passages: tf.Tensor, with_clauses: bool) -> Read:
    passages = tf.strings.unicode_transcode(passages, "UTF-8", "UTF-8", errors="replace")
    spaced = _strip(tf.strings.regex_replace(passages, spelling.GAP, " "), " ")
    short = tf.strings.length(spaced, "UTF8_CHAR") <= non_answers.LONGEST
    lowered = tf.strings.lower(tf.where(short, spaced, ""), "utf-8")
    silent = short & tf.strings.regex_full_match(lowered, non_answers.NON_ANSWER)
    shouted = tf.strings.regex_full_match(spaced, f".*{spelling.SHOUTED}.*")
    plain = tf.strings.regex_full_match(spaced, f".*{spelling.PLAIN}.*")
    divided = spaced
    if with_clauses:  # Before any lowering, since the evidence keeps its case.
        patterns = clauses.CLAUSE.replace(clauses.LOST_STOP, ""), clauses.CLAUSE
        divided = tf.where(shouted | ~plain, *(_with_clause_breaks(spaced, p) for p in patterns))
    rest = tf.strings.lower(tf.strings.regex_replace(divided, "^.", "", False), "utf-8")
    texts = tf.where(
        shouted | ~plain, tf.strings.substr(divided, 0, 1, "UTF8_CHAR") + rest, divided
    )

    several = tf.strings.regex_full_match(divided, "(?s).*\n.*")
    whole = tf.strings.regex_replace(passages, "\n", " ")
    lines = tf.where(several, whole + "\n" + divided, whole)
    written = tf.strings.split(lines, "\n")
    return Read(texts, written.row_lengths(), silent, written.values)


def _with_clause_breaks(passages: tf.Tensor, pattern: str) -> tf.Tensor:
    # Every match gets a tab. One at the very start of its match is no break.
    marked = tf.strings.regex_replace(passages, pattern, "\v\\1\\2\\6\\8\t\\3\\4\\5\\7\\9")
    return tf.strings.regex_replace(tf.strings.regex_replace(marked, "\v\t?", ""), " ?\t ?", "\n")


def _apart(marked: tf.Tensor, owners: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The non-empty pieces between line feeds, each with the owner of the string it was in."""
    parts = tf.raw_ops.StringSplit(input=marked, delimiter="\n", skip_empty=True)
    return parts.values, tf.gather(owners, parts.indices[:, 0])


def _sentences(lines: tf.Tensor, rows: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    marked = tf.strings.regex_replace(lines, rules.FRAGMENT, "\\0\n")
    fragments, line = _apart(marked, tf.range(tf.size(lines)))
    sentences, line = _join(fragments, line, rules.JOINS, rules.CONTEXT, "")
    return sentences, tf.gather(rows, line)


def _join(
    pieces: tf.Tensor, owners: tf.Tensor, joins: tuple[rules.Join, ...], context: int, glue: str
) -> tuple[tf.Tensor, tf.Tensor]:
    """Neighbours with one owner become one piece where any of `joins` holds."""
    lengths = tf.strings.length(pieces, "UTF8_CHAR")
    shown = tf.minimum(lengths, context)
    before = tf.strings.substr(pieces, lengths - shown, shown, "UTF8_CHAR")
    after = tf.roll(pieces, -1, 0)  # The last wraps round, but it ends its owner anyway.
    joined = tf.zeros_like(owners, tf.bool)
    for join in joins:
        left = tf.strings.regex_full_match(before, f".*(?:{join.left})")
        joined |= left & tf.strings.regex_full_match(after, f"(?:{join.right}).*")
    ends = ~joined | tf.concat([owners[1:] != owners[:-1], [True]], 0)[: tf.size(owners)]

    # One string, parted again. Joining by segment would copy a long sentence once a piece.
    whole = tf.strings.reduce_join(pieces + tf.where(ends, "\n", glue))
    return tf.strings.split(whole, "\n")[:-1], tf.boolean_mask(owners, ends)


def _cut(pieces: tf.Tensor, rows: tf.Tensor, cut: rules.Cut) -> tuple[tf.Tensor, tf.Tensor]:
    long = tf.strings.length(pieces, "UTF8_CHAR") > cut.limit
    chosen = long & tf.strings.regex_full_match(tf.where(long, pieces, ""), f".*(?:{cut.sign}).*")
    marked = tf.strings.regex_replace(tf.where(chosen, pieces, ""), cut.pattern, "\\1\\2\\4\n\\3")
    return _apart(tf.where(chosen, marked, pieces), rows)


def _strip(pieces: tf.Tensor, characters: str) -> tf.Tensor:
    pieces = tf.strings.regex_replace(pieces, f"^[{characters}]+", "")
    return tf.strings.regex_replace(pieces, f"[{characters}]+$", "")


def _tidy(pieces: tf.Tensor, rows: tf.Tensor, count: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    pieces = _strip(pieces, rules.SPACES)
    filled = pieces != ""
    pieces, rows = tf.boolean_mask(pieces, filled), tf.boolean_mask(rows, filled)

    worded = ~tf.strings.regex_full_match(pieces, rules.PUNCTUATION)
    row_has_words = tf.math.unsorted_segment_sum(tf.cast(worded, tf.int32), rows, count) > 0
    first = tf.concat([[True], rows[1:] != rows[:-1]], 0)[: tf.size(rows)]
    kept = worded | (first & ~tf.gather(row_has_words, rows))

    tidy = _strip(pieces, rules.SPACES + rules.BULLETS)
    tidy = tf.strings.regex_replace(tidy, rules.LIST_MARK, "", replace_global=False)
    return tf.boolean_mask(tf.where(worded, tidy, pieces), kept), tf.boolean_mask(rows, kept)
