from tests.summaries import effect, months, query, summary
from tf_nli.analysis.highlights import highlights


def test_each_kind_is_ranked_by_its_share():
    found = highlights(
        summary(query("a", 10, "praise"), query("b", 5, "complaint"), query("c", 30, "praise"))
    )
    ranked = [(kind, [q.name for q in queries]) for kind, queries in found.ranked.items()]
    assert ranked == [("complaint", ["b"]), ("praise", ["c", "a"])]
    assert (found.largest.name, found.complaint.name, found.praise.name) == ("c", "b", "c")


def test_a_bare_verdict_leads_only_where_nothing_else_can():
    found = highlights(
        summary(
            query("bad", 90, "complaint", bare=True, rating=effect(-0.9)),
            query("noisy", 20, "complaint", rating=effect(-0.2)),
            query("good", 80, "praise", bare=True),
        )
    )
    assert (found.complaint.name, found.costliest.name) == ("noisy", "noisy")
    assert found.praise.name == "good"
    assert [q.name for q in found.ranked["complaint"]] == ["noisy", "bad"]


def test_nothing_leads_on_no_evidence():
    found = highlights(
        summary(query("a", 0, "praise"), query("b", 9, "complaint", rating=effect(-0.1, 0.2)))
    )
    assert (found.praise, found.costliest, found.rising) == (None, None, [])


def test_rising_complaints_come_first_and_the_steepest_of_them():
    def rising(name, kind, *agree):
        return query(name, sum(agree), kind, months=months(*agree), trend="rising")

    found = highlights(
        summary(
            rising("praise", "praise", 0, 0, 40, 40),
            rising("slow", "complaint", 10, 10, 20, 20),
            rising("fast", "complaint", 0, 0, 20, 20),
        )
    )
    assert [q.name for q in found.rising] == ["fast", "slow", "praise"]
