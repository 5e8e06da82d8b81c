import datetime as dt

import polars as pl
import pytest
import xlsxwriter

from storage.errors import StorageError

TOTALS = (6, 5, 17, 11)
HEAD = "legislator_id,rollcall_id,vote"


def cast(result):
    return {pair: vote for pair, vote in result.votes.items() if vote != "absent"}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("spreadsheet.csv", {}),
        ("ones-and-zeros.tsv", {}),
        ("matrix.csv", {}),
        ("repeated-row.csv", {}),
        ("codes-1-2-3.csv", {"yea": ["1"], "nay": ["3"]}),
    ],
)
def test_messy_files_give_the_clean_file_s_votes(messy, ingested, name, options):
    result = ingested(messy / name, **options)
    assert result.totals == TOTALS
    assert cast(result) == cast(ingested(messy / "clean.csv"))
    assert {"007", "7", "NA"} <= set(result.data.legislators["legislator_id"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("contradiction.csv", "legislator 12 votes both yea and nay on roll call HB2"),
        ("typo.csv", "row 19, column vote: 'Yae'"),
        ("codes-1-2-3.csv", "codes 1, 2, 3.*--yea and --nay"),
    ],
)
def test_messy_files_that_must_be_refused(messy, ingested, name, message):
    with pytest.raises(StorageError, match=f"{name}.*{message}"):
        ingested(messy / name)


def test_repeats_and_other_codes_are_reported(messy, ingested):
    assert ingested(messy / "repeated-row.csv").report.dropped == {"votes listed twice": 2}
    coded = ingested(messy / "codes-1-2-3.csv", yea=["1"], nay=["3", "4"])
    assert "counted as absences: 1 (2 × 2)" in coded.notices
    assert "never uses: 1 (4)" in coded.notices


def test_a_user_s_own_headings(write, ingested):
    write("scrutins.csv", "Député;Scrutin;Position;Vote\nA;1;pour;x\nB;1;contre;y\n")
    with pytest.raises(StorageError, match="--column legislator_id=HEADING"):
        ingested()
    columns = {"legislator_id": "député", "rollcall_id": "Scrutin", "vote": "Position"}
    assert ingested(columns=columns).votes == {("A", "1"): "yea", ("B", "1"): "nay"}
    with pytest.raises(StorageError, match="no table has a column 'Groupe'"):
        ingested(columns=columns | {"party": "Groupe"})


def test_one_wide_table_fills_the_others(write, ingested):
    rows = "a,1,yea,Ann,Green,01/02/2024,Roads\nb,1,nay,Bo,GREEN,01/02/2024,Roads\n"
    write("v.csv", f"{HEAD},name,party,date,title\n{rows}c,1,nay,Cy,Green,01/02/2024,Roads\n")
    result = ingested(day_first=True)
    assert result.column("rollcalls", "date") == {"1": dt.date(2024, 2, 1)}
    assert result.column("bills", "title") == {"1": "Roads"}
    assert result.data.legislators.select("name", "party").rows()[1] == ("Bo", "Green")


@pytest.mark.parametrize(
    "content",
    [
        '"","HB 1","02"\n"a",1,0\n"b",NA,1\n',
        "HB 1\t02\na\t1\t0\nb\tNA\t1\n",
        "Spring session\n\nName,Party,Age,HB 1,02,Remarks\na,G,51,Y,N,new\nb,R,62,,Y,\n",
        "rollcall_id,date,a,b\nHB 1,2024-01-01,Y,\n02,2024-01-02,N,Y\n",
    ],
    ids=["write.csv", "write.table", "described", "transposed"],
)
def test_matrices(write, ingested, content):
    write("m.csv", content)
    assert ingested().votes == {("a", "HB 1"): "yea", ("a", "02"): "nay", ("b", "02"): "yea"}


def test_a_matrix_of_any_name_is_found_beside_its_roster(write, ingested, messy):
    write("spring.csv", (messy / "matrix.csv").read_bytes())
    write("Members.csv", "legislator_id,name\n007,Ann\n")
    result = ingested()
    assert (result.totals, result.column("legislators", "name")["007"]) == (TOTALS, "Ann")


def test_a_typo_in_a_matrix_is_placed(write, ingested):
    write("m.csv", "legislator_id,HB1,HB2\na,Yea,Nay\nb,Nay,Yae\n")
    with pytest.raises(StorageError, match="row 3, column HB2: 'Yae'"):
        ingested()


def test_a_workbook_holds_several_tables(write, ingested):
    sheets = {
        "Notes": [["Typed from the journal"]],
        "Spring": [HEAD.split(","), [7, "HB1", "Aye"]],
        "Autumn": [HEAD.split(","), [7, "HB2", "No"]],
        "Members": [["Legislator ID", "Name"], [7, "Ann"]],
        "Blank": [],
    }
    with xlsxwriter.Workbook(write("session.xlsx", b"")) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    result = ingested()
    assert result.votes == {("7", "HB1"): "yea", ("7", "HB2"): "nay"}
    assert result.column("legislators", "name") == {"7": "Ann"}
    assert "not read: 1 (Notes)" in result.notices


def test_ids_that_pandas_made_floats_still_join(write, ingested):
    votes = pl.DataFrame({"legislator_id": [12.0], "rollcall_id": [1], "vote": [True]})
    votes.write_parquet(write("votes.parquet", b""))
    write("legislators.csv", "legislator_id,name,Home town\n12,Ann,Ely\n")
    write("bills.csv", "bill_id,sponsor_id,cosponsor_ids\n1,12.0,12.0\n")
    result = ingested()
    assert result.data.legislators.select("name", "home_town").rows() == [("Ann", "Ely")]
    assert result.data.bills.select("sponsor_id", "cosponsor_ids").rows() == [("12", ["12"])]


def test_roll_numbers_that_restart_in_each_chamber_stay_apart(write, ingested):
    write(
        "v.csv", f"{HEAD},chamber\na,1,yea,House\nc,1,yea,house\nb,1,nay,Senate\nb,2,nay,Senate\n"
    )
    assert ingested().column("rollcalls", "chamber") == {
        "House-1": "House",
        "Senate-1": "Senate",
        "2": "Senate",
    }


def test_each_term_s_folder_can_reuse_the_ids(write, ingested):
    for term, vote, title in (("9", "yea", "Roads"), ("10", "nay", "Rails")):
        write(f"{term}/votes.csv", f"{HEAD}\na,1,{vote}\n")
        write(f"{term}/rollcalls.csv", f"rollcall_id,bill_id,term,title\n1,HB1,{term},{title}\n")
    result = ingested()
    assert result.votes == {("a", "9-1"): "yea", ("a", "10-1"): "nay"}
    assert result.column("rollcalls", "bill_id") == {"9-1": "9-HB1", "10-1": "10-HB1"}
    assert result.column("bills", "title") == {"9-HB1": "Roads", "10-HB1": "Rails"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"house.csv": f"{HEAD}\na,1,yea\n", "senate.csv": f"{HEAD}\nb,1,nay\n"},
            "both have a roll call 1, but no member in common",
        ),
        (
            {"v.csv": f"{HEAD},date\na,HB1,yea,2024-01-01\na,HB1,yea,2024-03-01\n"},
            "roll call HB1 has two values of date",
        ),
    ],
)
def test_two_roll_calls_are_never_merged_for_sharing_an_id(write, ingested, files, message):
    for name, content in files.items():
        write(name, content)
    with pytest.raises(StorageError, match=message):
        ingested()
