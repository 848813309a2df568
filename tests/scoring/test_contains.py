import unicodedata

import pytest

from tf_nli.scoring.contains import containing

CASES = [
    (
        "nest",
        ["Il NEST.", "l'nest", "(Nest)", "Nest-mini", "我用nest听歌"],
        ["onesto", "nestle", "nest2"],
    ),
    ("caffè", ["CAFFE'", "Caffé", "ｃａｆｆｅ"], ["caffetteria"]),
    ("perche", ["perché?", "PERCHÈ"], ["perchéno"]),
    ("google home", ["Google\n Home", "google-home", "google<br>home"], ["google a home"]),
    ("wifi", ["Wi-Fi"], ["wi"]),
    ("check-in", ["check in", "checkin", "Check–In"], ["checking"]),
    ("12", ["n. 12."], ["1-2", "112"]),
    ("l'app", ["L’app"], ["l'appartamento"]),
    ("rimbors*", ["Rimborsato"], ["irrimborsabile"]),
    ("*zimmer", ["Badezimmer"], ["Zimmermann"]),
    ("Straße", ["STRASSE", "straße"], ["strase"]),
    ("lodz", ["Łódź"], ["lodzie"]),
    ("İstanbul", ["ISTANBUL", "ıstanbul"], []),
    ("ΚΑΦΕΣ", ["καφές"], ["καφέ"]),
    ("мой", ["МОЙ дом"], ["мои", "домой"]),
    ("еще", ["Ещё"], []),
    ("房间", ["这个房间很小"], ["房子"]),
    ("バス", ["バスが遅い"], ["パス", "ハス"]),
    ("배송", ["배송이 빨라요"], []),
    ("कम", ["पैसे कम हैं"], ["कमी", "काम"]),
    ("فندق", ["فُنْدُق جميل"], []),
    ("c++", ["uso C++."], ["c", "abc++"]),
    ("€", ["10€"], []),
    ("❤️", ["bello❤"], []),
    ("a.b", ["A.B"], ["axb"]),
]


@pytest.mark.parametrize(("word", "yes", "no"), CASES)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_word_is_found_as_people_write_it(word, yes, no, form):
    texts = [unicodedata.normalize(form, text) for text in (*yes, *no, "", "\udce8")]
    assert containing(texts, [word]).tolist() == [True] * len(yes) + [False] * (len(no) + 2)
