"""Finding, understanding, saving and printing a result."""

import subprocess
from codecs import BOM_UTF8

import networkx
import openpyxl
import pytest
from browsing import PHONE, REGION, VCF, ask, fits, genes, press, program, saved, upload
from playwright.sync_api import expect

import genehunch


def download(page, words):
    with page.expect_download() as file:
        press(page, words)
    return file.value


def test_a_result_opens_with_its_answer_and_known_genes_do_not_fill_the_table(page, site):
    ask(page, site, "", "dilated cardiomyopathy")
    best = ["Best known gene", "Best gene of another disease", "Best gene new to disease"]
    expect(page.locator("#answer dt")).to_have_text(best)
    statuses = page.locator("td[data-key=status]")
    assert statuses.all_inner_texts().count("known") == 5
    page.get_by_role("button", name="more known genes").click()
    assert statuses.all_inner_texts().count("known") > 50


def test_unpublished_genes_have_reasons_and_known_genes_stay(page, site):
    ask(page, site, "10q", "dilated cardiomyopathy")
    page.get_by_label("Hide candidates published").check()
    press(page, "Show more")
    expect(genes(page).filter(has_text="RBM20")).to_be_visible()
    expect(page.locator("td[data-key=reasons] .why:empty")).to_have_count(0)
    expect(page.locator("td[data-key=gene] .published")).to_have_count(0)


def test_facts_are_in_words_and_open_whole(page, site):
    ask(page, site, "10q", "dilated cardiomyopathy")
    page.get_by_role("searchbox").fill("ACTA2")
    press(page, "ACTA2")
    ties = page.locator("dialog .ties")
    expect(ties).to_contain_text("a domain of actin proteins (PF00022)")
    expect(page.locator("dialog .sum")).to_contain_text("on record for a disease: ")
    expect(ties).to_contain_text("tolerates few missense variants")
    assert not {"confident", "screens", "gene traits"} & set(ties.locator("dt").all_text_contents())
    assert not {"binding", "protein binding"} & set(ties.get_by_role("link").all_inner_texts())
    more = ties.locator("[data-rest]").first
    item, count = (
        more.locator("xpath=ancestor::li").element_handle(),
        int(more.inner_text().split()[1]),
    )
    more.click()
    assert (
        len(
            set(
                ", ".join(i.inner_text() for i in item.query_selector_all("i"))
                .replace(",", " ")
                .split()
            )
        )
        == 3 + count
    )


@pytest.mark.parametrize(
    "part", ["figure[data-name=locus] text", "figure[data-name=locus] circle", "#network text"]
)
def test_genes_in_the_pictures_can_be_clicked(page, site, part):
    ask(page, site)
    mark = page.locator(f"{part}[data-gene]").last
    mark.click()
    expect(page.locator("dialog h3 i")).to_have_text(mark.text_content())
    page.keyboard.press("Escape")
    page.mouse.move(0, 0)
    assert not page.locator("#network:hover .near").count()


@pytest.mark.parametrize("typed", ["SLX4 PKD1 NOSUCH", "btbd12; pkd1", "PKD1\r\nSLX4\r\n"])
def test_search_takes_lists_and_former_symbols(page, site, typed):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    ask(page, site)
    page.evaluate("text => navigator.clipboard.writeText(text)", typed)
    page.get_by_role("searchbox").press("ControlOrMeta+v")
    expect(genes(page)).to_have_text(["SLX4", "PKD1"])
    assert ("Not in the table: nosuch" in page.locator(".count").inner_text()) == (
        "NOSUCH" in typed
    )


def test_downloads_follow_the_filter_have_their_own_names_and_keep_values(page, site, tmp_path):
    listed = "gene\tp\tcode\tremark\nSLX4\t3.25e-12\t007\tMüller, é\nTSC2\t0.1\t1.10\t=1+1\n"
    listed += "PKD1\t1\t2\tx\n"
    ask(page, site)
    page.get_by_label("Or a list, Excel, BED or VCF file").set_input_files(
        upload("mine.tsv", listed)
    )
    press(page, "Rank genes")
    expect(genes(page)).to_have_count(3)
    page.get_by_role("searchbox").fill("SLX4 TSC2")
    expect(page.locator(".saving")).to_have_text("Save these 2 rows as")
    (file := download(page, "Excel")).save_as(tmp_path / "a.xlsx")
    assert file.suggested_filename.startswith("Fanconi-anemia_mine-tsv")
    assert file.suggested_filename.endswith("_ranking-2-rows.xlsx")
    head, *rows = openpyxl.load_workbook(tmp_path / "a.xlsx")["ranking"].values
    kept = [
        tuple(row[head.index(name)] for name in ("gene", "p", "code", "remark")) for row in rows
    ]
    assert kept == [("SLX4", 3.25e-12, "007", "Müller, é"), ("TSC2", 0.1, "1.10", "=1+1")]


def test_a_csv_with_accents_opens_rightly_in_a_spreadsheet(page, tmp_path):
    out = [tmp_path / "command.csv", tmp_path / "report.html"]
    genehunch.rank("FANCA", candidates="gene\tremark\nSLX4\tMüller é β\n", out=out)
    page.goto(out[1].as_uri())
    download(page, "CSV").save_as(tmp_path / "browser.csv")
    office = [program("soffice"), f"-env:UserInstallation={(tmp_path / 'own').as_uri()}"]
    # The filter says only what the separator is, and leaves the encoding to be found.
    converting = [
        "--headless",
        "--infilter=CSV:44,34,,1",
        "--convert-to",
        "xlsx",
        "command.csv",
        "browser.csv",
    ]
    subprocess.run([*office, *converting], cwd=tmp_path, check=True, capture_output=True)
    for name in ("command", "browser"):
        assert (tmp_path / f"{name}.csv").read_bytes().startswith(BOM_UTF8)  # Excel goes by this.
        head, row = openpyxl.load_workbook(tmp_path / f"{name}.xlsx").active.values
        assert (head[0], row[head.index("remark")]) == ("rank", "Müller é β")


def test_the_network_loads_in_another_reader(page, site):
    ask(page, site)
    graph = networkx.read_graphml(saved(page, page.get_by_text("Save for Cytoscape")))
    drawn = page.locator("#network text").all_text_contents()
    assert set(graph) == set(drawn)
    assert (graph.nodes["SLX4"]["role"], graph.nodes["SLX4"]["known"]) == ("seed", True)


def printed(page, folder):
    """The text of each sheet of paper."""
    page.pdf(path=folder / "printed.pdf")
    command = [program("pdftotext"), "-layout", folder / "printed.pdf", "-"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\f")


def test_print_repeats_the_headings_and_states_the_filter(page, site, tmp_path):
    ask(page, site)
    page.get_by_label("Hide known genes").check()
    press(page, "Show more")
    sheets = [sheet for sheet in printed(page, tmp_path) if sheet.count("%") > 5]
    assert "without known genes" in sheets[0]
    assert len(sheets) > 2
    assert all("Probability" in sheet for sheet in sheets)


def reach(page, selector):
    """Press Tab until that element has the focus."""
    for _ in range(400):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The keyboard cannot reach {selector}")


JOBS = {
    "trio": (
        {
            "candidates": VCF,
            "pedigree": "F child father mother 1 2\nF mother 0 0 2 1\nF father 0 0 1 1\n",
        },
        [
            "A homozygous stop",
            "Variants, with the family's genotypes",
            "mother (mother)",
            "hom het",
        ],
    ),
    "GWAS": (
        {"loci": "rsid,chr,pos\nrsA,16,3600000\nrsB,13,32340000\n"},
        ["The best gene at each locus", "rsB", "BRCA2", "Position on chromosome 13"],
    ),
    "interval": ({"candidates": f"region\n{REGION}\n"}, ["Best known gene", "SLX4", "Locus plot"]),
}


@pytest.mark.parametrize("job", JOBS)
def test_from_files_to_paper_by_keyboard_on_a_phone(page, site, tmp_path, job):
    files, expected = JOBS[job]
    page.set_viewport_size(PHONE)
    page.on("filechooser", lambda _: None)  # Listening starts some time after it is asked for.
    page.goto(site)
    reach(page, "#disease")
    page.keyboard.type("fanconi an")
    expect(page.get_by_role("option", name="MONDO:0019391")).to_be_visible()
    for field, text in files.items():
        expect(page.locator(f"#{field}_file")).to_be_enabled()
        reach(page, f"#{field}_file")
        with page.expect_file_chooser() as chooser:
            page.keyboard.press("Space")
        chooser.value.set_files(upload(f"{field}.txt", text))
    reach(page, ".primary")
    page.keyboard.press("Enter")
    expect(page.locator("#result h1")).to_be_focused()
    assert fits(page)
    reach(page, "a[download]")
    with page.expect_download() as file:
        page.keyboard.press("Enter")
    file.value.save_as(report := tmp_path / file.value.suggested_filename)
    page.goto(report.as_uri())
    assert fits(page)
    page.evaluate("window.print = () => (document.title = 'printing'); 0")
    reach(page, ".print")
    page.keyboard.press("Enter")
    expect(page).to_have_title("printing")
    paper = " ".join(" ".join(printed(page, tmp_path)).split())
    assert [words for words in expected if words not in paper] == []
    page.goto(site)


def test_a_locus_opens_its_plot_and_the_plot_its_genes(page, site):
    page.goto(site)
    page.get_by_label("lead variants").fill("chr1:55039974\nchr19:11091630")
    press(page, "Rank genes")
    press(page, "chr19:11091630")
    page.locator("dialog svg text", has_text="LDLR").click()
    expect(page.get_by_role("dialog")).to_contain_text("it holds the lead variant")
