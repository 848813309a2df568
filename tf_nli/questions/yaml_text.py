"""A YAML queries file as text, lists and dicts, refusing the slips that would change a question.

People type sentences, and YAML gives a meaning to their `#`, commas and line breaks.
"""

import re
from itertools import pairwise
from typing import Any, NoReturn

import yaml

from tf_nli.errors import UserError
from tf_nli.questions.queries import MAX_DEPTH

# Where a query stands in its file, its name, and what it asks.
Entry = tuple[str, Any, Any]

_DEEPEST = 2 * MAX_DEPTH + 4
_DUMP_WIDTH = 80  # PyYAML, which wrote our earlier files, wraps at the first space past this.
_LINKS = re.compile(
    "(?:ma|però|e|ed|o|che|perché|quindi|anche se|but|and|or|so|yet|though|although|because|which"
    "|mais|et|aber|und|oder|weil|dass|sondern|pero|y|aunque|mas|maar) "
)
_SHAPE = "write 'name: wording', or 'name:' over a list of wordings, and quote text with a colon"
_PROBLEMS = {
    "hash": "the '#' would cut the wording to '{text}'; put the wording in quotes, or put a "
    "comment on a line of its own",
    "no-dash": "this line would be joined to the one above; start each wording with '- ', and "
    "keep it on one line",
    "comma": "the comma before '{text}' would start another wording; put each wording in quotes, "
    "or on its own line after '- '",
    "word-list": "'{text}' would be looked for as one phrase; put several words in [brackets], or "
    "a phrase in quotes",
    "symbol": "'{text}' would be left out of the wording; put the wording in quotes",
    "twice": "'{text}' is given twice; list the parts under 'all:' or 'any:', each after '- '",
    "too-deep": f"nested too deeply; use at most {MAX_DEPTH} levels of all, any and not",
    "tab": "YAML takes no tab here; use spaces",
    "shape": f"expected names and wordings; {_SHAPE}",
    "syntax": f"not YAML ({{text}}); {_SHAPE}",
}


def yaml_entries(text: str, source: str) -> list[Entry]:
    # A no-break space comes with text pasted from a document. YAML takes it for a letter.
    return _Reader(text.replace("\xa0", " "), source).entries()


class _Reader:
    """Walks the parser's nodes and constructs nothing, so `no` and `007` stay as typed."""

    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = text, source
        self._lines = re.split("\r\n|[\n\r\x85\u2028\u2029]", text.removeprefix("\ufeff"))
        self._seen: dict[tuple[int, bool], Any] = {}  # So that an alias is never expanded.

    def entries(self) -> list[Entry]:
        try:
            self._check_events()
            root = yaml.compose(self._text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark
            kind = "tab" if "'\\t'" in str(error.problem) else "syntax"
            self._refuse(kind, mark.line if mark else 0, str(error.problem))
        except yaml.reader.ReaderError as error:
            self._refuse("syntax", self._text.count("\n", 0, error.position), "control characters")
        if isinstance(root, yaml.MappingNode):
            return [(self._where(k), self._name(k), self._data(v)) for k, v in root.value]
        if isinstance(root, yaml.SequenceNode):
            self._check_commas(root)
            return [(self._where(node), self._name(node), self._data(node)) for node in root.value]
        if root is not None and root.value:
            self._refuse("shape", root.start_mark.line)
        return []

    def _where(self, node: yaml.Node) -> str:
        return f"{self._source}, line {node.start_mark.line + 1}"

    def _refuse(self, kind: str, line: int, text: str = "") -> NoReturn:
        raise UserError(
            f"{self._source}, line {line + 1}: {_PROBLEMS[kind].format(text=text)}",
            f"queries-{kind}",
            file=self._source,
            line=line + 1,
            text=text,
        ) from None

    def _check_events(self) -> None:
        """Composing recurses, and forgets a first word that starts with ! or &."""
        depth, anchors, aliases = 0, {}, set()
        for event in yaml.parse(self._text, yaml.SafeLoader):
            line = event.start_mark.line if event.start_mark else 0
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _DEEPEST:
                self._refuse("too-deep", line)
            if isinstance(event, yaml.AliasEvent):
                aliases.add(event.anchor)
            elif isinstance(event, yaml.ScalarEvent):
                if event.tag not in (None, "tag:yaml.org,2002:str"):
                    self._refuse("symbol", line, event.tag)
                if event.anchor and not event.style:
                    anchors[event.anchor] = line
        for anchor in anchors.keys() - aliases:
            self._refuse("symbol", anchors[anchor], f"&{anchor}")

    def _name(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            self._refuse("shape", node.start_mark.line)
        return str(node.value)

    def _data(self, node: yaml.Node, words: bool = False, depth: int = 0) -> Any:
        """`words` is for what stands under `contains`."""
        if (id(node), words) in self._seen:
            return self._seen[id(node), words]
        if depth > _DEEPEST:
            self._refuse("too-deep", node.start_mark.line)
        data: Any
        if isinstance(node, yaml.ScalarNode):
            self._check_lines(node)
            self._check_hash(node, words)
            data = "" if node.tag.endswith(":null") and not words else node.value
        elif isinstance(node, yaml.SequenceNode):
            self._check_commas(node, words)
            data = [self._data(item, words, depth + 1) for item in node.value]
        else:
            data = {}
            for key, value in node.value:
                if (name := self._name(key)) in data:
                    self._refuse("twice", key.start_mark.line, name)
                words = name.lower() == "contains"
                data[name] = self._data(value, words, depth + 1)
                if words and isinstance(data[name], str) and not value.style and "," in data[name]:
                    self._refuse("word-list", value.start_mark.line, value.value)
        self._seen[id(node), words] = data
        return data

    def _check_hash(self, node: yaml.ScalarNode, words: bool) -> None:
        """A comment has a space after its `#`, and stands well apart or after a whole sentence."""
        rest = self._lines[node.end_mark.line][node.end_mark.column :]
        if node.style or not node.value or not rest.lstrip().startswith("#"):
            return
        whole = words or len(node.value.split()) > 2
        if not re.match(r"\s{2,}#+(\s|$)", rest) and not (whole and re.match(r" #+ +[^\d ]", rest)):
            self._refuse("hash", node.end_mark.line, node.value)

    def _check_lines(self, node: yaml.ScalarNode) -> None:
        """A wording may span lines where a program wrapped it, in quotes, or after `>`."""
        first, last = node.start_mark.line, node.end_mark.line
        if node.style == "|" and "\n" in node.value.strip():
            self._refuse("no-dash", first + 2)
        for number in range(first, last) if node.style not in ("|", ">") else ():
            line, following = self._lines[number].rstrip(), self._lines[number + 1]
            if line.rfind(" ") <= _DUMP_WIDTH < len(line):
                continue
            if not node.style or re.match(r"\s*- |\S.*: ", following):  # Or a quote left open.
                self._refuse("no-dash", number + 1)

    def _check_commas(self, node: yaml.SequenceNode, words: bool = False) -> None:
        for left, right in pairwise(node.value if node.flow_style else ()):
            if all(isinstance(n, yaml.ScalarNode) and not n.style for n in (left, right)):
                touching = right.start_mark.index - left.end_mark.index == 1
                number = touching and left.value[-1:].isdigit() and right.value[:1].isdigit()
                if number or (not words and _continues(left.value, right.value)):
                    self._refuse("comma", right.start_mark.line, right.value)


def _continues(left: str, right: str) -> bool:
    """Whether `right` reads as the rest of the sentence that `left` begins."""
    before, after = (re.sub(r"^\W+", "", text) for text in (left, right))
    if after.isupper():
        before, after = before.lower(), after.lower()
    if not after[:1].islower():
        return False
    fragment = len(after.split()) < 3 <= len(before.split())
    return before[:1].isupper() or fragment or bool(_LINKS.match(after))
