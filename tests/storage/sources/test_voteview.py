import pytest

from storage.errors import StorageError

MEMBERS = """congress,chamber,icpsr,state_abbrev,party_code,bioname,bioguide_id
111,President,99911,USA,100,"PRESIDENT, A",P000001
111,Senate,14910,PA,200,"SWITCHER, B",S000001
111,Senate,94910,PA,100.0,"SWITCHER, B",S000001
111,Senate,40000,VT,328,"OTHER, C",
111,House,20000,OH,200,"MEMBER, D",M000001
112,House,20000,OH,100,"MEMBER, D",M000001
112,House,20001,OH,100,"LATER, E",L000001
"""
ROLLCALLS = """\
congress,chamber,rollnumber,date,bill_number,vote_result,vote_desc,vote_question,dtl_desc
111,Senate,1,2009-01-08,H.R. 26,Amendment Rejected,To strike title II.,On the Amendment,
111,Senate,2,2009-06-08,hr26,Bill Passed,A bill on roads.,On Passage of the Bill,
111,Senate,3,2009-06-09,,Cloture Motion Agreed to,A nominee,On the Cloture Motion,
111,House,1,2009-01-08,,,,,TO PASS THE BILL ON RAILS. (MOTION PASSED)
"""
VOTES = """congress,chamber,rollnumber,icpsr,cast_code,prob
111,Senate,1,99911,1,N/A
111,Senate,1,14910.0,6.0,
111,Senate,1,94910,0,
111,Senate,2,14910,0,
111,Senate,2,94910,1,99.5
111,Senate,3,40000,1,
111,Senate,3,55555,6,
111,House,1,20000,1,
"""


@pytest.fixture
def download(write):
    for name, content in (("members", MEMBERS), ("rollcalls", ROLLCALLS), ("votes", VOTES)):
        write(f"HS111_{name}.csv", content)
    write("HSall_parties.csv", "congress,chamber,party_code,party_name\n111,Senate,100,Democrat\n")


@pytest.mark.usefixtures("download")
def test_who_voted_on_what(ingested):
    result = ingested()
    assert result.data.votes.drop("fold").rows() == [
        ("S000001", "RS1110001", "nay", "R"),
        ("S000001", "RS1110002", "yea", "D"),
        ("40000", "RS1110003", "yea", "I"),
        ("55555", "RS1110003", "nay", None),
        ("M000001", "RH1110001", "yea", "R"),
    ]
    parties = {"S000001": "D", "40000": "I", "M000001": "R", "55555": None}
    assert result.column("legislators", "party") == parties
    assert result.report.dropped["positions of the President"] == 1


@pytest.mark.usefixtures("download")
def test_every_roll_call_has_text_and_none_of_it_tells_the_outcome(ingested):
    result = ingested()
    assert result.column("bills", "title") == {
        "hr26-111": "A bill on roads.",
        "RS1110003": "A nominee",
        "RH1110001": "TO PASS THE BILL ON RAILS.",
    }
    assert result.data.rollcalls.select(
        "bill_id", "question", "threshold", "threshold_of"
    ).rows() == [
        ("hr26-111", "On the Amendment: To strike title II.", None, None),
        ("hr26-111", "On Passage of the Bill", None, None),
        ("RS1110003", "On the Cloture Motion", "3/5", "seats"),
        ("RH1110001", "TO PASS THE BILL ON RAILS.", None, None),
    ]
    passage = ingested(rollcalls="passage").data
    assert passage.rollcalls["rollcall_id"].to_list() == ["RS1110002", "RH1110001"]
    assert passage.bills["bill_id"].to_list() == ["hr26-111", "RH1110001"]


def test_newer_files_state_the_threshold(write, ingested):
    write("votes.csv", VOTES)
    header = "congress,chamber,rollnumber,date,majority_requirement"
    write("rollcalls.csv", f"{header}\n111,House,1,2009-01-08,2/3\n")
    assert ingested().column("rollcalls", "threshold")["RH1110001"] == "2/3"


def test_cast_codes_in_a_file_of_votes_alone(write, ingested):
    rows = [f"52,House,1,{code + 1},{code}" for code in range(10)] + ["52,House,1,99890,1"]
    write("v.csv", "\n".join(["congress,chamber,rollnumber,icpsr,cast_code", *rows]))
    assert list(ingested().votes.values()) == ["yea"] * 3 + ["nay"] * 3 + ["absent"] * 3


def test_a_publisher_s_contradiction_is_dropped_and_reported(write, ingested):
    write("v.csv", VOTES + "111,Senate,3,55555,1,\n")
    result = ingested()
    assert ("55555", "RS1110003") not in result.votes
    assert "55555 on RS1110003" in result.notices


def test_an_unknown_cast_code_is_an_error(write, ingested):
    write("v.csv", VOTES + "111,House,1,20001,12,\n")
    with pytest.raises(StorageError, match="row 10, column cast_code: '12'"):
        ingested()
