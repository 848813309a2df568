import gzip

import pytest

from tf_nli.datasets import load_pairs
from tf_nli.errors import UserError

DOCUMENT = """<?xml version="1.0" encoding="{encoding}"?>
{doctype}
<entailment-corpus>
  <pair id="1" entailment="YES" task="IE" length="short">
    <t>
     {text}
    </t>
    <h>La città è antica.</h>
  </pair>
  <pair id="2" entailment="{label}" task="QA" length="long"><t>Piove.</t><h>Nevica.</h></pair>
</entailment-corpus>
"""


@pytest.fixture
def rte(tmp_path):
    def write(
        text="Testo",
        doctype='<!DOCTYPE entailment-corpus SYSTEM "RTE3.dtd">',
        label="NO",
        encoding="UTF-8",
    ):
        document = DOCUMENT.format(text=text, doctype=doctype, label=label, encoding=encoding)
        (tmp_path / "rte.xml").write_bytes(document.encode(encoding))
        return tmp_path / "rte.xml"

    return write


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_the_published_layout_is_two_way_and_grouped_by_task(rte, encoding):
    pairs = load_pairs(rte(encoding=encoding))
    assert (pairs.premises, pairs.hypotheses[0]) == (["Testo", "Piove."], "La città è antica.")
    assert (pairs.labels.tolist(), pairs.two_way, pairs.groups) == ([0, 1], True, ["IE", "QA"])


def test_it_is_recognised_under_another_name(rte, tmp_path):
    assert len(load_pairs(rte().rename(tmp_path / "download.txt"))) == 2


def test_gzip_and_another_grouping(rte, tmp_path):
    (tmp_path / "rte.xml.gz").write_bytes(gzip.compress(rte().read_bytes()))
    assert load_pairs(tmp_path / "rte.xml.gz", by="length").groups == ["short", "long"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Rossi & figli, R&S; AT&T", "Rossi & figli, R&S; AT&T"),
        ("a &amp; b &lt; &#232; &#xe8; &egrave;", "a & b < è è è"),
        ("<![CDATA[a & b &amp;]]><!-- & -->", "a & b &amp;"),
        ("molto <b>bello</b>\n   davvero", "molto bello davvero"),
    ],
)
def test_a_bare_ampersand_is_text_and_the_rest_is_xml(rte, written, meant):
    assert load_pairs(rte(written)).premises[0] == meant


def test_the_named_dtd_is_never_read(rte, tmp_path):
    (tmp_path / "RTE3.dtd").write_text('<!ENTITY x "from the DTD"> <<< not XML')
    assert load_pairs(rte("&x;")).premises[0] == "&x;"


def test_entity_declarations_are_refused(rte, tmp_path):
    (tmp_path / "other.txt").write_text("another file")
    uri = (tmp_path / "other.txt").as_uri()
    nested = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    for declarations in (
        f'<!ENTITY e0 "ha">{nested}',
        f'<!ENTITY e12 SYSTEM "{uri}">',
        f'<!ENTITY % e12 SYSTEM "{uri}"> %e12;',
    ):
        with pytest.raises(UserError, match="line 2: XML entity declarations"):
            load_pairs(rte("&e12;", f"<!DOCTYPE entailment-corpus [{declarations}]>"))


def test_default_attributes_cannot_multiply_the_file(rte):
    doctype = '<!DOCTYPE entailment-corpus [<!ATTLIST pair note CDATA "long text">]>'
    with pytest.raises(UserError, match="line 2: XML attribute defaults"):
        load_pairs(rte(doctype=doctype))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": "FORSE"}, "line 10: unknown label 'FORSE'"),
        ({"text": "a <b> c"}, "line 7: mismatched tag"),
        ({"text": "a</t><t>b"}, "line 6: a second <t>"),
        ({"text": "<pair/>"}, "line 6: a <pair> opens inside"),
    ],
)
def test_mistakes_name_their_line(rte, change, message):
    with pytest.raises(UserError, match=message):
        load_pairs(rte(**change))
