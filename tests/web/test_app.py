import io
from concurrent.futures import ThreadPoolExecutor

import httpx
import planted
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import genehunch
from genehunch.web import app, form

KNOWLEDGE = planted.knowledge()
SEEDS = ",".join(planted.symbols(planted.MODULES["disease-0"][:8]))


@pytest.fixture(scope="module")
def client(serving):
    with (
        serving(KNOWLEDGE) as address,
        httpx.Client(base_url=address, timeout=120, trust_env=False) as made,
    ):
        yield made


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(app, "WAIT", 0.02)


def finished(client, answer):
    while answer.status_code == 202:
        answer = client.get(answer.headers["Content-Location"])
    return answer


def ask(client, files=None, **fields):
    return finished(client, client.post("/results", data={"seeds": SEEDS} | fields, files=files))


def download(client, answer, name):
    assert answer.status_code == 200, answer.text
    return client.get(f"{answer.headers['Content-Location']}/{name}")


def table(client, answer):
    return pl.read_parquet(
        io.BytesIO(download(client, answer, "ranking.parquet").raise_for_status().content)
    )


def test_twenty_users_at_once_each_get_their_own_right_result(client, uploads):
    def query(user):
        seeds = planted.symbols(planted.MODULES[f"disease-{user % 12}"][: 3 + user // 2])
        listed = pl.DataFrame({"gene": planted.symbols(range(user, 400, 7)), "patient": f"p{user}"})
        return seeds, listed, ("hunch", "rwr")[user % 2]

    def visit(user):
        seeds, listed, method = query(user)
        files = {"candidates_file": ("genes.csv", listed.write_csv())}
        return table(client, ask(client, files, seeds=" ".join(seeds), method=method))

    with ThreadPoolExecutor(20) as pool:
        tables = list(pool.map(visit, range(20)))
    for user, found in enumerate(tables):
        seeds, listed, method = query(user)
        right = genehunch.rank(seeds, candidates=listed, method=method, data=KNOWLEDGE)
        assert_frame_equal(found, right.with_reasons())
    assert uploads() == []


def test_layers_regions_permutations_and_an_own_network_reach_the_ranking(client, tmp_path):
    edges = tmp_path / "mine.tsv"
    edges.write_text("G001\tG002\nG002\tG003\n")
    choices = {"region": "1:1-900,000", "without": ["papers", "expression"], "permutations": 4}
    answer = ask(client, {"network_file": (edges.name, edges.read_bytes())}, **choices)
    right = genehunch.rank(SEEDS, network=edges, data=KNOWLEDGE, **choices)
    assert_frame_equal(table(client, answer), right.with_reasons())
    assert download(client, answer, "ranking.json").json()["run"]["layers"][-1] == "mine"


def test_parts_of_a_result_come_on_demand_until_it_is_dropped(client):
    answer = ask(client)
    starts = {
        "ranking.tsv": b"rank\tgene",
        "ranking.xlsx": b"PK",
        "report.html": b"<!doctype",
        "reasons": b'["you gave it',
    }
    for name, start in starts.items():
        assert download(client, answer, name).content.startswith(start)
    assert "G399" in download(client, answer, "399").text
    for name in ("400", "-1", "ranking.exe", "9" * 5000):
        assert download(client, answer, name).status_code == 404
    for rows in ("[400]", "[-1]", "[true]", "7", "["):
        assert (
            client.post(f"{answer.headers['Content-Location']}/reasons", content=rows).status_code
            == 400
        )
    client.delete(answer.headers["Content-Location"])
    assert "no longer kept" in download(client, answer, "ranking.tsv").text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Host": "localhost.elsewhere.invalid"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/results", data={"seeds": SEEDS}, headers=headers).status_code == 403


def test_the_page_is_served_through_a_tunnel_and_never_cached(client):
    answer = client.get("/", headers={"Host": "localhost:9000", "Origin": "http://localhost:9000"})
    assert answer.status_code == 200
    assert answer.headers["Cache-Control"] == "no-store"
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


def test_a_knowledge_base_without_diseases_offers_none(client):
    assert 'id="disease"' not in client.get("/").text
    assert client.get("/suggestions/diseases", params={"text": "ab"}).status_code == 400


@pytest.mark.parametrize("field", ["seeds", "candidates", "region"])
def test_typed_text_is_never_a_path(client, tmp_path, field):
    (private := tmp_path / "private.txt").write_text("G123\nG124\n")
    answer = ask(client, **{field: str(private)})
    assert answer.status_code == 400
    assert "G123" not in answer.text


def test_fields_that_would_name_files_are_not_read(client, tmp_path):
    path = str(tmp_path / "written.tsv")
    names = ("out", "data", "network", "network_file", "weights", "save", "load", "ontology")
    answer = ask(client, option=f"weights={path}", **dict.fromkeys(names, path))
    assert_frame_equal(table(client, answer), table(client, ask(client)))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["../../genes.txt", "C:\\data\\genes.txt", "..", "é" * 300])
def test_an_upload_may_have_any_name(client, uploads, tmp_path, name):
    answer = ask(client, {"candidates_file": (name, "G001\nG002\n")})
    assert sorted(table(client, answer)["gene"]) == ["G001", "G002"]
    assert [path.name for path in tmp_path.rglob("*")] == ["temporary"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"seeds": " "}, "Give “Disease”, “Known genes” or “Phenotypes”"),
        ({"permutations": "many"}, "takes a number"),
        ({"max_frequency": "5"}, "between 0 and 1"),
        ({"method": "os:getcwd"}, "There is no method"),
        ({"candidates": "G001"}, "both typed in and given as a file"),
        ({"permutations": "-1"}, "“P-values” is between"),
    ],
)
def test_a_mistake_gets_its_message_and_leaves_no_upload(client, uploads, fields, message):
    answer = ask(client, {"candidates_file": ("genes.txt", "G001\n")}, **fields)
    assert (answer.status_code, uploads()) == (400, [])
    assert message in answer.text


def test_a_slow_method_reports_progress_and_holds_up_no_one(client, slow, impatient):
    answer = client.post("/results", data={"seeds": SEEDS, "method": "heat"})
    address = answer.headers["Content-Location"]
    while answer.json()["task"] != "Training":
        answer = client.get(address)
    assert answer.json() == {"task": "Training", "done": 3, "total": 4}
    assert client.get(f"{address}/ranking.tsv").status_code == 409
    assert ask(client).status_code == 200
    slow.released.set()
    assert len(table(client, finished(client, answer))) == planted.SIZE


def test_stopping_the_server_ends_work_and_deletes_its_upload(serving, slow, impatient, uploads):
    with serving(KNOWLEDGE) as address, httpx.Client(base_url=address, trust_env=False) as visitor:
        files = {"candidates_file": ("patient.txt", "G001\n")}
        answer = visitor.post("/results", data={"seeds": SEEDS, "method": "heat"}, files=files)
        while answer.json()["task"] != "Training":
            answer = visitor.get(answer.headers["Content-Location"])
        assert uploads() == ["patient.txt"]
    assert uploads() == []
    assert slow.ended.wait(60)


def test_an_upload_past_the_limit_is_refused(serving, monkeypatch, uploads):
    monkeypatch.setattr(form, "UPLOAD_LIMIT", 1000)
    monkeypatch.setattr(form, "PASTE_LIMIT", 1000)
    with serving(KNOWLEDGE) as address, httpx.Client(base_url=address, trust_env=False) as visitor:
        assert ask(visitor, {"candidates_file": ("a.txt", "G001\n" * 100)}).status_code == 200
        assert ask(visitor, {"candidates_file": ("a.txt", "G001\n" * 500)}).status_code == 413
    assert uploads() == []
