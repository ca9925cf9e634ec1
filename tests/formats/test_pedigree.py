import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genehunch.errors import InputError
from genehunch.formats.pedigree import Person, read_pedigree

PEOPLE = [
    Person("F", "kid", "dad", "mum", "female", True),
    Person("F", "dad", sex="male", affected=False),
    Person("F", "mum", sex="female"),
]
TITLES = ["Family ID", "Individual ID", "Paternal ID", "Maternal ID", "Sex", "Phenotype"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    mark=st.sampled_from(["\t", " ", "   ", ",", ";", " \t"]),
    none=st.sampled_from(["0", "-9", ".", "NA", ""]),
    sexes=st.sampled_from(["1 2", "M F", "male Female"]),
    statuses=st.sampled_from(["1 2", "unaffected Affected"]),
    header=st.sampled_from([None, "#", ""]),
    more=st.booleans(),
    end=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_dialects(tmp_path_factory, mark, none, sexes, statuses, header, more, end):
    none = none or ("" if mark.strip(" ") else "0")
    (male, female), (well, ill) = sexes.split(), statuses.split()
    rows = [
        ["F", "kid", "dad", "mum", female, ill],
        ["F", "dad", none, none, male, well],
        ["F", "mum", none, none, female, none],
    ]
    titles = [title.replace(" ", "_") if not mark.strip(" ") else title for title in TITLES]
    rows = [[f"{header}{titles[0]}", *titles[1:]]] * (header is not None) + rows
    path = tmp_path_factory.mktemp("family") / "f.ped"
    path.write_bytes(end.join(mark.join(row + ["note"] * more) for row in rows).encode("utf-8-sig"))
    assert read_pedigree(path).people == PEOPLE


def test_a_header_gives_the_order_of_columns(tmp_path):
    columns = {"sample": ["kid", "dad", "mum"], "family": "F", "mother": ["mum", None, None]}
    columns |= {"father": ["dad", None, None], "affected": [2, 1, 0], "sex": [2, 1, 2]}
    (table := pl.DataFrame(columns)).write_excel(tmp_path / "f.xlsx")
    for source in (table, tmp_path / "f.xlsx", table.write_csv()):
        assert read_pedigree(source).people == PEOPLE


def test_a_phenopacket():
    persons = [
        {"individualId": "kid", "paternalId": "dad", "maternalId": "mum", "sex": "FEMALE"},
        {
            "individual_id": "dad",
            "paternal_id": "0",
            "sex": "MALE",
            "affected_status": "UNAFFECTED",
        },
        {"individualId": "mum", "sex": "FEMALE", "affectedStatus": "MISSING"},
    ]
    persons = [person | {"familyId": "F"} for person in persons]
    persons[0]["affectedStatus"] = "AFFECTED"
    packet = {"proband": {"subject": {"id": "kid"}}, "pedigree": {"persons": persons}}
    for source in (packet, json.dumps(packet, indent=1)):
        assert (read_pedigree(source).people, read_pedigree(source).proband) == (PEOPLE, "kid")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("# nothing\n", "it is empty"),
        ("F kid dad mum 1 2\nF dad 0 0 1\n", "Line 2 .* not a pedigree's row"),
        ("F kid dad mum boy 2\n", "'boy', which is not a sex"),
        ("F kid dad mum 1 3.7\n", "'3.7', which is not a status"),
        ({"subject": {"id": "kid"}}, "no pedigree with persons"),
        ("##fileformat=VCFv4.2\n", "is a VCF"),
    ],
)
def test_bad_pedigrees_say_why(source, message):
    with pytest.raises(InputError, match=message):
        read_pedigree(source)
