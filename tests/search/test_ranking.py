"""Each signal, as a small story."""

import datetime

import pytest
from support import page

from vaultkit import ops
from vaultkit.search.reply import as_markdown


@pytest.fixture
def wiki(folder):
    """Writes pages by name and indexes them. The result asks a question and names the hits."""

    def ask(text, **options):
        return [hit.page.removeprefix("wiki/") for hit in ops.query(text, vault=folder.root, **options).hits]

    def write(**pages):
        for name, text in {"index": "", **pages}.items():
            folder.write(f"wiki/{name}.md", text)
        ops.reindex(vault=folder.root)
        return ask

    return write


def having(fields, body):
    return f"---\n{fields}\n---\n{body}\n"


def test_an_index_line_finds_a_page_and_breaks_a_tie(wiki):
    ask = wiki(index="- [[b]] — Otters of the estuary\n", a="Otters float.", b="Otters float.")
    assert (ask("otters"), ask("estuary")) == (["b", "a"], ["b"])


@pytest.mark.parametrize("field", ["title: Sea otter", "aliases: [Sea otter]", "title: Sea otter (animal)"])
def test_a_title_or_alias_beats_a_mention(wiki, field):
    ask = wiki(a="A sea otter.", b=having(field, "A sea otter floats all day among kelp."))
    assert ask("sea otter") == ["b", "a"]


def test_words_in_one_passage_beat_the_same_words_apart(wiki):
    ask = wiki(a="Otters sleep.\n\nHerons eat urchins.", b="Herons sleep.\n\nOtters eat urchins.")
    assert ask("otters urchins") == ["b", "a"]


@pytest.mark.parametrize("day", ["on 3 May 2023", "on May 3rd, 2023", "2023-05-03", "3.5.2023", "in May"])
def test_a_date_picks_the_page_of_that_day(wiki, day):
    ask = wiki(a=having("date: 2023-01-09", "Turbine repair."), b=having("date: 2023-05-03", "Turbine repair."))
    assert ask(f"turbine repair {day}") == ["b", "a"]


def test_a_question_may_be_nothing_but_a_date(wiki):
    ask = wiki(a=having("date: 2023-05-03", "Repairs."), b=having(f"date: {datetime.date.today()}", "Tests."))
    assert ask("What happened on 3 May 2023?") == ["a"]
    assert ask("What happened this week?") == ["b"]
    assert ask("What happened on 3 May 2021?") == []
    assert ask("Did Napoleon invade Portugal on 3 May 2023?") == []


def test_a_linked_page_follows_the_answer(wiki):
    ask = wiki(film="Solaris was made by [[maker]].", maker="Born in a village.", fan="Likes [[film]].", other="Rain.")
    assert ask("solaris") == ["film", "maker", "fan"]


def test_a_page_that_everything_links_to_is_not_pulled_in(wiki):
    others = {f"p{n}": "See [[hub]]." for n in range(60)}
    assert wiki(film="Solaris: [[hub]], [[maker]].", hub="All.", maker="Born.", **others)("solaris") == [
        "film",
        "maker",
    ]


def test_a_page_that_links_to_everything_pulls_nothing_in(wiki):
    others = {f"p{n}": "Rain." for n in range(60)}
    assert wiki(hub="Solaris " + " ".join(f"[[{name}]]" for name in others), **others)("solaris") == ["hub"]


@pytest.mark.parametrize("text", ["kuber", "kubernetis", "kubrenetes"])
def test_a_name_is_found_by_its_start_or_a_near_spelling(wiki, text):
    assert wiki(a="# Kubernetes\n\nRuns pods.", b="Rain.")(text) == ["a"]


def test_a_word_that_the_vault_holds_is_not_taken_for_a_name(wiki):
    assert wiki(a="# Postgres\n\nTables.", b="The post is late.")("post") == ["b"]


def test_a_synthesis_is_first_only_when_it_answers(wiki):
    ask = wiki(
        a="Paging cuts waste in blocks.",
        s=having("type: synthesis", "On balance, paging cuts waste, whatever else one tries."),
    )
    assert ask("paging waste") == ["s", "a"]
    assert ask("paging waste blocks") == ["a", "s"]


@pytest.mark.parametrize("status", ["retired", "superseded"])
def test_an_outdated_page_is_last(wiki, status):
    ask = wiki(a=having(f"title: Otters\nstatus: {status}", "Otters, otters."), b="Herons watch the otters.")
    assert ask("otters") == ["b", "a"]


def claim(vault, title, text, **relation):
    vault.ingest(title, text, page("concepts/pump", claims=[{"text": text, "quote": text, **relation}]))


def test_a_superseded_claim_comes_after_the_one_that_stands(vault):
    claim(vault, "Old", "The flow rate is 40 litres.")
    claim(vault, "New", "After the refit the flow rate is 55 litres.", supersedes="40 litres")
    (hit,) = ops.query("flow rate", kind="concept", vault=vault.root).hits
    assert "55 litres" in hit.passages[0].text.splitlines()[0]
    assert "40 litres" in hit.passages[-1].text and "✓ superseded by" in hit.passages[-1].text


def test_a_page_with_only_a_superseded_claim_comes_after_one_that_stands(wiki):
    ask = wiki(a="- Flow rate 40.\n  > ✓ superseded by [[x]]:\n  > Now 55.\n", b="Somebody measured a flow rate once.")
    assert ask("flow rate") == ["b", "a"]


def test_a_disputed_claim_never_comes_without_its_contradiction(vault):
    claim(vault, "Old", "The impeller lasts 40 months.")
    claim(vault, "New", "Failure comes within 9 months.", contradicts="40 months")
    for word in ("impeller", "failure"):
        replies = [
            as_markdown(ops.query(word, kind="concept", budget=budget, vault=vault.root))
            for budget in (*range(50, 130, 10), 2000)
        ]
        assert "40 months" in replies[-1]
        assert all(("40 months" in reply) == ("9 months" in reply) == ("⚠" in reply) for reply in replies)


def test_explain_adds_up_to_the_score_and_names_the_link(wiki, folder):
    wiki(film="Solaris was made by [[maker]].", maker="Born in a village.")
    film, maker = ops.query("solaris", explain=True, vault=folder.root).hits
    assert (set(film.why.signals), film.why.words) == ({"page", "passage"}, ["solaris"])
    assert sum(film.why.signals.values()) == pytest.approx(film.score, abs=0.02)
    assert list(maker.why.signals) == ["link"]
    assert "holds none of the words; linked with wiki/film" in folder.run("query", "solaris", "--explain").stdout
    assert ops.query("solaris", vault=folder.root).hits[0].why is None


def test_a_filter_reaches_a_page_far_down_the_list(wiki):
    others = {f"p{n}": having("date: 2023-05-01", "Otters, otters.") for n in range(120)}
    index = "".join(f"- [[{name}]] — Estuary\n" for name in others) + "- [[z]] — Long, rambling estuary notes\n"
    fields = "type: entity\ntags: [zoo/river]\ndate: 2023-05-20"
    ask = wiki(index=index, z=having(fields, "Herons, geese, moles and otters. See [[p1]]."), **others)
    for text in ("otters", "estuary", "What happened in May 2023?"):
        assert "z" not in ask(text)
        for only in ({"kind": "Entity"}, {"tag": "#zoo"}, {"since": "2023-05-20"}):
            assert ask(text, **only) == ["z"]
    assert ask("herons", until="2023-05-20") == ["z", "p1"]
    assert ask("herons", until="2023-05-19") == ask("herons", tag="zo") == []


def test_words_that_are_scattered_over_the_vault_are_no_answer(wiki):
    ask = wiki(a="The band plays at the harbour.", b="Loud rain.", c="Polka dots.", d="Old tunes.")
    assert ask("Which band plays loud polka tunes?") == []
    assert ask("Which band plays mazurkas?") == ["a"]


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Die Häuser und die Gärten sind nicht mit der Steuer belastet.", "Was ist mit dem Haus?"),
        ("Die Straße ist für den Verkehr und die Bahn zu.", "STRASSE"),
        ("Комиссии за транзакции растут.", "Какая комиссия у транзакций?"),
        ("Ёлка стоит.", "елки"),
        ("我们使用缓存来提高速度。", "为什么使用缓存？"),
        ("東京でキャッシュを削除しました。", "キャッシュの削除"),
        ("데이터베이스를 서울에서 백업합니다.", "데이터베이스 백업"),
        ("A café in Zürich.", "cafe zurich"),
        ("A cafe in Zurich.", "Cafe\u0301 Zürich"),
        ("The KVCache grows.", "kv cache"),
        ("The KV cache grows.", "KVCache"),
        ("Call max_batch_size.", "batch size"),
        ("Call maxBatchSize.", "max_batch_size"),
        ("Written in C++.", "c++"),
        ("The licence is open.", "license"),
        ("It is licensed openly.", "licence"),
        ("She wrote it.", "write"),
    ],
)
def test_a_word_is_found_in_another_form(wiki, written, asked):
    assert wiki(a=written, b="Plain C and C# code.", c="Das ist der Regen, und die Sonne. Это у нас дождь.")(asked) == [
        "a"
    ]
