import re

PAGE = "/leaderboard/paper/"


def test_a_paper_gets_the_chosen_taggers_and_never_anothers_private_one(enter, owner, client):
    assert "No tagger has been scored" in client.get(PAGE, {"dataset": "music"}).text
    enter("good", 2), enter("poor", -2), enter("secret", 0.2, is_private=True)

    def get(file, *taggers):
        return client.get(PAGE + file, {"dataset": "music", "tagger": taggers})

    def ranks(*taggers):
        return [(row["tagger"], row["rank"]) for row in get("table.json", *taggers).json()["rows"]]

    assert ranks() == ranks("secret") == ranks("absent") == [("good", 1), ("poor", 2)]
    assert not any("secret" in get(file).text for file in ("", "table.tex", "roc-auc.svg"))

    client.force_login(owner)
    assert ranks("poor", "secret") == [("secret", 1), ("poor", 2)]
    page = get("", "poor", "secret").text
    assert "table.tex?dataset=music%401&amp;tagger=secret&amp;tagger=poor" in page
    assert "@misc{music-1," in page
    rows = get("table.json", "poor", "secret").json()["rows"]
    dots = re.findall(r"<title>(\w+): ([\d.]+)<", get("pr-auc.svg", "poor", "secret").text)
    assert dots == [(row["tagger"], f"{row['pr_auc']:.3f}") for row in rows]
