import gzip
import io
import sys

import pytest

from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, read_table, read_text

CLEAN = 'id,testo,voto\n007,"Bello, ma è caro","4,5"\n008,NA,\n'
ROWS = [["id", "testo", "voto"], ["007", "Bello, ma è caro", "4,5"], ["008", "NA", ""]]
SEMICOLONS = "id;testo;voto\n007;Bello, ma è caro;4,5\n008;NA;\n"


@pytest.fixture
def read(tmp_path, caplog):
    caplog.set_level("INFO")

    def read(content, name="a.csv", expect=(), **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), expect)

    return read


def rows(table):
    return [list(table.frame), *table.frame.to_numpy().tolist()]


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "pipes": SEMICOLONS.replace(";", "|"),
    "tabs from Excel": 'id\ttesto\tvoto\r\n007\t"Bello, ma è caro"\t"4,5"\r\n008\tNA\t\r\n',
    "all quoted": '"id";"testo";"voto"\n"007";"Bello, ma è caro";"4,5"\n"008";"NA";""',
    "spaced": 'id, testo, voto\n007, "Bello, ma è caro", "4,5"\n008, NA, \n',
    "partly spaced": 'id, testo, voto\n007,"Bello, ma è caro", "4,5"\n008, NA, \n',
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "odd sep line": "sep=^\n" + SEMICOLONS.replace(";", "^"),
    "title": "Recensioni\nEsportate il 3 maggio, ore 9\n\n" + CLEAN,
    "padded title": "Hotel Aurora;;\n;;\n" + SEMICOLONS,
    "preamble": "Hotel:;Aurora\nAnno:;2024\n" + SEMICOLONS,
    "blank rows": "\n" + SEMICOLONS.replace("\n", "\n;;\n \n"),
    "trailing separators": SEMICOLONS.replace("\n", ";;\n"),
    "margin": "".join(f";{line}\n" for line in SEMICOLONS.splitlines()),
    "padded names": CLEAN.replace("id,testo,", " id ,testo\xa0,"),
    "repeated header": CLEAN.replace("008", "id,testo,voto\n008"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "totals": CLEAN + "Totale,,9\n",
    "units": "id,testo,voto\n,,stelle\n" + CLEAN.partition("\n")[2],
    "fenced": f"```csv\n{CLEAN}```\n",
} | {
    name: CLEAN.encode(name)
    for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a"])
def test_every_form_gives_the_same_rows(read, form, name):
    assert rows(read(FORMS[form], name)) == ROWS


def test_a_clean_file_is_read_without_a_word(read, caplog):
    assert read(CLEAN).texts(" VOTO") == ["4,5", ""]
    assert not caplog.records


def test_standard_input(monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode("utf-16"), mtime=0)))
    monkeypatch.setattr(sys, "stdin", piped)
    table = read_table("-")
    assert rows(table) == ROWS
    assert table.where(0) == "standard input, line 2"


def test_rows_know_their_lines(read):
    table = read('Titolo\n\nid,text\n1,"a\r\nb"\n\n2,c\n')
    assert table.texts("text") == ["a\r\nb", "c"]
    assert [table.where(0), table.where(1)] == ["a.csv, line 4", "a.csv, line 7"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ('TV da 32" rotta', 'TV da 32" rotta'),
        ('"Bello" ma caro', '"Bello" ma caro'),
        ('"Bello ma caro', '"Bello ma caro'),
        ('"Bello" e "pulito"', '"Bello" e "pulito"'),
        ('"Un \\"hotel\\", dicono"', 'Un "hotel", dicono'),
        ("Bello\nma caro", "Bello\nma caro"),
    ],
)
def test_stray_quotes_and_breaks_stay_in_their_row(read, written, text):
    table = read(f'id,text,n\n1,{written},5\n2,ok,4\n3,"Sì, bene",3\n')
    assert rows(table)[1:] == [["1", text, "5"], ["2", "ok", "4"], ["3", "Sì, bene", "3"]]


def test_two_stray_quotes_that_pair_up_swallow_no_row(read):
    table = read('id,text\n1,"Bello\n2,Caro\n3,TV da 32"\n')
    assert table.texts("text") == ['"Bello', "Caro", 'TV da 32"']


@pytest.mark.parametrize(
    "texts",
    [
        ['"Yes" he said', '"Quoted whole"', "plain"],
        ['"Opens here', "plain", 'closes here"'],
    ],
)
def test_quotes_are_text_in_an_unquoted_tsv(read, texts):
    content = "text\tlabel\n" + "".join(f"{text}\t1\n" for text in texts)
    assert read(content, "a.tsv").texts("text") == texts


def test_a_quoted_tsv(read):
    table = read('text\tn\n"Un ""hotel"""\t1\n"due\nrighe\te tab"\t2\n', "a.tsv")
    assert table.texts("text") == ['Un "hotel"', "due\nrighe\te tab"]


@pytest.mark.parametrize(
    "header",
    ["recensione\n", "Cosa ne pensi?\n", "Hotel Aurora\ntesto\n", 'Export\n""\ntesto\n', ""],
)
@pytest.mark.parametrize(
    "texts",
    [
        ["Bello, ma caro", "Pulito, comodo", "Centrale, rumoroso"],
        ["Bello, pulito, caro", "Ottimo", "Voto 4,5; tornerò", "Bello, hotel"],
    ],
)
def test_one_column_with_unquoted_commas(read, header, texts):
    assert [row[0] for row in rows(read(header + "\n".join(texts)))[1:]] == texts


def test_one_column_with_a_trailing_separator_or_no_break_spaces(read):
    assert rows(read('testo,\n"Bello, caro",\nPulito,\n')) == [
        ["testo"],
        ["Bello, caro"],
        ["Pulito"],
    ]
    assert read("Bello,\xa0caro\nOttimo\n", "a.txt").texts("text") == ["Bello,\xa0caro", "Ottimo"]


def test_plain_text_is_a_review_a_line(read):
    table = read('Ottimo\n\n"Bello"\nCaro; sporco\u2028e buio\n', "a.txt")
    assert rows(table) == [["text"], ["Ottimo"], ['"Bello"'], ["Caro; sporco\u2028e buio"]]
    assert read(CLEAN, format="txt").texts("text") == CLEAN.splitlines()


def test_a_first_row_of_data_is_kept(read, caplog):
    assert rows(read("1;Bello\n2;Caro\n")) == [
        ["column_1", "column_2"],
        ["1", "Bello"],
        ["2", "Caro"],
    ]
    assert "--header-row" in caplog.text


def test_an_unnamed_index_column_does_not_make_the_header_a_title(read):
    assert rows(read(",frase x\na,Bello\nb,Caro\n"))[0] == ["column_1", "frase x"]


def test_expected_names_find_the_header(read):
    assert rows(read("Made by,us\np,h\na,b\n", expect=["p", "h"])) == [["p", "h"], ["a", "b"]]


def test_options_overrule_detection(read):
    table = read("x~y\na~b\n1~ж\n".encode("cp1251"), separator="~", header_row=2, encoding="cp1251")
    assert rows(table) == [["a", "b"], ["1", "ж"]]


def test_repeated_names_are_told_apart(read):
    assert list(read("a,a,a_2,\n1,2,3,4\n").frame) == ["a", "a_3", "a_2", "column_4"]


def test_a_title_and_a_footer_around_a_small_table(read):
    table = read("Export\nuno\tdue\na\tb\nc\td\nEnd\n", "a.tsv")
    assert rows(table) == [["uno", "due"], ["a", "b"], ["c", "d"], ["End", ""]]


def test_a_short_row_is_filled(read):
    assert rows(read(CLEAN + "009,Buono\n"))[-1] == ["009", "Buono", ""]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "La città è bella, però l’albergo costa 90 € in più"),
        ("cp850", "La città è bella, però costa molto di più. Perché?"),
        ("mac_roman", "La città è bella, però costa molto di più. Perché?"),
        ("cp1250", "Łóżko było wygodne, ale śniadanie słabe"),
        ("cp1250", "Pokoj byl čistý, ale příliš drahý"),
        ("cp1251", "Номер был чистый, но дорогой"),
        ("cp1253", "Το δωμάτιο ήταν καθαρό"),
        ("cp1254", "Oda çok temizdi ama kahvaltı kötüydü"),
    ],
)
def test_windows_encodings(read, encoding, text):
    assert read(f"id;text\n1;{text}\n".encode(encoding)).texts("text") == [text]


SURVEYS = {
    "import ids": 'Q1,Q2\nStore,Comments\n"{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"\n',
    "labels": "V1,Durata,Q1,Q2\nData di inizio,Durata in secondi,Negozio,Commenti\n",
    "questions": "Q1,Q2\nWhich store?,What went wrong?\n",
    "marked options": "Store,Why?\nResponse,Open-Ended Response\n",
    "options": "Kennung,Beginn,Ende,Filiale?,Warum?\n,,,Antwort,Offene Antwort\n",
}


@pytest.mark.parametrize("survey", SURVEYS)
def test_a_header_of_several_rows(read, survey):
    figures = "1," * (SURVEYS[survey].partition("\n")[0].count(",") - 1)
    table = read(f"{SURVEYS[survey]}{figures}Nord,Fila lunga\n{figures}Sud,Tutto bene\n")
    assert table.texts(table.frame.columns[-1]) == ["Fila lunga", "Tutto bene"]


def test_a_survey_s_columns_go_by_their_questions_too(read):
    assert read(SURVEYS["questions"] + "Nord,Fila\n").column("what went wrong?") == "Q2"
    table = read("Used?,,Why?\nGym,Pool,Open-Ended Response\nGym,,Near\n")
    assert list(table.frame) == ["Used?", "Used? - Pool", "Why?"]


@pytest.mark.parametrize("first", ["Perché così caro?,n/a,", "Ottimo,,", "Text,none,none"])
def test_a_first_review_with_no_figures_is_no_header(read, first):
    assert len(read(f"text,stars,nights\n{first}\nBello,5,2\nCaro,3,1\n").frame) == 3


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,text\n1,Bello\n2,Bello, ma caro\n", {}, "line 3: 3 cells where 2"),
        ("id,text\n1,Bello, ma caro\n2,Sì, bene\n", {}, "line 2: 3 cells where 2"),
        ("", {}, "is empty"),
        (CLEAN, {"header_row": 9}, "check --header-row"),
        (CLEAN, {"separator": "ab"}, "cannot be a separator"),
        (CLEAN, {"encoding": "zlib"}, "unknown encoding"),
        (CLEAN, {"format": "xlsx"}, "not in the xlsx format"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "not valid utf-8 on line 2"),
        (CLEAN.encode() + "9,La città è bella però costa di più,3\n".encode("cp1252"), {}, "mixes"),
        (CLEAN + '009,"Un "hotel", dicono",3\n', {}, "line 4: a quote does not close"),
        ("Ottimo hotel\nTroppo caro\n", {}, "--header-row 0 if it is a review"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, "incomplete gzip"),
        ("<html><table>", {}, "web page"),
    ],
)
def test_mistakes_name_their_cause(read, content, options, message):
    with pytest.raises(UserError, match=message) as error:
        read(content, **options)
    assert error.value.code


def test_missing_things(read, tmp_path):
    with pytest.raises(UserError, match="does not exist"):
        read_table(tmp_path / "none.csv")
    with pytest.raises(UserError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(UserError, match="'id', 'testo', 'voto'"):
        read(CLEAN).column("review")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_read_text(tmp_path, encoding):
    (tmp_path / "q.gz").write_bytes(
        gzip.compress("La città è così bella\r\n".encode(encoding), mtime=0)
    )
    assert read_text(tmp_path / "q.gz") == "La città è così bella\r\n"
