"""The steps of `passages.split` in core TensorFlow string ops, for an exported model."""

from tf_nli.backend import tf
from tf_nli.passages import patterns as rules


def split_in_graph(texts: tf.Tensor) -> tf.RaggedTensor:
    """(n,) UTF-8 strings to their (n, None) passages. Invalid bytes become U+FFFD."""
    texts = tf.ensure_shape(tf.convert_to_tensor(texts, tf.string), [None])
    texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")
    count = tf.size(texts, out_type=tf.int64)

    # Each step keeps a flat vector of pieces, and beside it the row that each came from.
    marked = tf.strings.regex_replace(texts, rules.LINE_BREAK, "\n")
    marked = tf.strings.regex_replace(marked, rules.LOST_BREAK, "\\1\n\\2")
    lines, rows = _apart(marked, tf.range(count))
    pieces, rows = _sentences(lines, rows)
    pieces = _strip(pieces, rules.SPACES)
    for cut in rules.CUTS:
        pieces, rows = _cut(pieces, rows, cut)
    pieces, rows = _tidy(pieces, rows, count)
    return tf.RaggedTensor.from_value_rowids(pieces, rows, count, validate=False)


def _apart(marked: tf.Tensor, owners: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The non-empty pieces between line feeds, each with the owner of the string it was in."""
    parts = tf.raw_ops.StringSplit(input=marked, delimiter="\n", skip_empty=True)
    return parts.values, tf.gather(owners, parts.indices[:, 0])


def _sentences(lines: tf.Tensor, rows: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    marked = tf.strings.regex_replace(lines, rules.FRAGMENT, "\\0\n")
    fragments, line = _apart(marked, tf.range(tf.size(lines)))

    lengths = tf.strings.length(fragments, "UTF8_CHAR")
    context = tf.minimum(lengths, rules.CONTEXT)
    before = tf.strings.substr(fragments, lengths - context, context, "UTF8_CHAR")
    after = tf.roll(fragments, -1, 0)  # The last wraps round, but it ends a line anyway.
    joined = tf.zeros_like(line, tf.bool)
    for join in rules.JOINS:
        left = tf.strings.regex_full_match(before, f".*(?:{join.left})")
        joined |= left & tf.strings.regex_full_match(after, f"(?:{join.right}).*")
    last = tf.concat([line[1:] != line[:-1], [True]], 0)[: tf.size(line)]
    ends = last | ~joined

    # One string, parted again. Joining by segment would copy a long sentence once a fragment.
    whole = tf.strings.reduce_join(fragments + tf.where(ends, "\n", ""))
    sentences = tf.raw_ops.StringSplit(input=[whole], delimiter="\n", skip_empty=True).values
    return sentences, tf.gather(rows, tf.boolean_mask(line, ends))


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
