"""Suggestions, choices, evidence and files, as a new user meets them."""

import gzip

import xlsxwriter
from browsing import genes, press, suggestions, upload
from playwright.sync_api import expect


def test_enter_adds_a_phenotype_and_tab_picks_a_disease(page, site):
    page.goto(site)
    page.locator("#disease").fill("Lou Gehr")
    expect(suggestions(page).first).to_contain_text("also called \u201cLou Gehrig")
    page.keyboard.press("Tab")
    expect(page.locator("#disease")).to_have_value("amyotrophic lateral sclerosis")
    expect(page.locator("#seeds")).to_be_focused()
    page.locator("#phenotypes").fill("absent thu")
    expect(suggestions(page).first).to_be_visible()
    page.keyboard.press("Enter")
    page.keyboard.insert_text("Pancytopenia")
    page.keyboard.press("Enter")  # Before any suggestion has come.
    expect(page.locator(".chosen li")).to_contain_text(["Absent thumb", "Pancytopenia"])
    expect(page.locator("#result")).to_be_empty()


def test_a_measured_trait_is_not_swapped_for_a_disease(page, site):
    page.goto(site)
    page.locator("#disease").fill("height")
    expect(suggestions(page).first).to_contain_text("A measured trait")
    page.keyboard.press("Tab")
    press(page, "Rank genes")
    expect(page.locator("#result h1")).to_have_text("Abnormality of body height")


def test_an_errors_choices_can_be_clicked(page, site):
    page.goto(site)
    page.locator("#disease").fill("Fanconi anemai")
    press(page, "Rank genes")
    expect(page.locator("[aria-invalid]")).to_have_id("disease")
    page.get_by_role("alert").get_by_role("button", name="Fanconi anemia", exact=True).click()
    expect(page.locator("#result h1")).to_contain_text("MONDO:0019391")


def test_with_all_evidence_unticked_strings_files_rank_alone(page, site):
    links = "protein1 protein2 combined_score\n9606.A 9606.B 900\n9606.B 9606.C 900\n"
    info = "#string_protein_id\tpreferred_name\n9606.A\tFANCA\n9606.B\tTTN\n9606.C\tALB\n"
    packed = upload("9606.protein.links.txt.gz", "") | {"buffer": gzip.compress(links.encode())}
    page.goto(site)
    page.get_by_label("Symbols or ids").fill("FANCA")
    page.get_by_text("Method and evidence").click()
    press(page, "Untick all")
    page.get_by_label("Your network").set_input_files(
        [packed, upload("9606.protein.info.txt", info)]
    )
    press(page, "Rank genes")
    expect(genes(page).nth(1)).to_have_text("TTN")
    expect(page.locator("#methods")).to_contain_text("method were 9606.protein.links.")
    genes(page).nth(1).click()
    expect(page.locator("dialog dt")).to_have_text(["your 9606.protein.links"])


def test_a_sheet_and_a_column_can_be_chosen(page, site, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "study.xlsx") as book:
        for name, rows in {
            "pilot": [["gene"], ["ALB"], ["TTN"]],
            "main ": [["gene", "partner", "p"], ["ALB", "SLX4", 3.25e-12], ["TTN", "TSC2", 0.5]],
        }.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    page.goto(site)
    page.get_by_label("Symbols or ids").fill("FANCA")
    page.get_by_label("Or a list, Excel, BED or VCF file").set_input_files(path)
    press(page, "Rank genes")
    expect(page.locator("[aria-invalid]")).to_have_id("candidates_file")
    page.get_by_role("combobox", name="Sheet").select_option("main ")
    page.get_by_role("combobox", name="Column of genes").select_option("partner")
    press(page, "Rank genes")
    expect(genes(page)).to_have_text(["SLX4", "TSC2"])
    expect(page.locator("td[data-key=p]")).to_have_text(["3.25e-12", "0.5"])
