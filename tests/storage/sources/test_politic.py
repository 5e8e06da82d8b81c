import io

import numpy as np
import pytest

from storage.errors import StorageError

# person, bill, vote, fold
RATINGS = [(2, 0, 1, 0), (0, 0, -1, 1), (2, 1, -1, 2), (0, 1, 1, 0), (1, 1, 1, 1)]


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


@pytest.fixture
def politic(write):
    for fold in range(3):
        for name, tested in (("Test", True), ("Train", False)):
            rows = [f"{p}\t{b}\t{v}\n" for p, b, v, f in RATINGS if (f == fold) == tested]
            write(f"{name}_ratings_fold_{fold}", "".join(rows))
    write("Dict_Term_10k", "0\troads\n1\trails\n")
    write("Bill_Term", "0\t1\t2\n0\t0\t1\n1\t0\t1\n")
    write("user_user_matrix.npy", npy(np.array([[1, 0, 0.5], [0, 1, 0], [0, 2, 1]])))


@pytest.mark.usefixtures("politic")
def test_folds_words_and_network(write, ingested):
    write("Dict_Person", "2\tAnn Able\tF\t1950-01-01\tDemocrat\tSenator\tMD\tNone\n")
    write("Dict_Bill", "0\th_2190\t1990\t101\n1\ts_3\t1991\t102\n")
    result = ingested()
    expected = {(str(p), str(b), "yea" if v > 0 else "nay", f) for p, b, v, f in RATINGS}
    assert sorted(result.data.votes.drop("party").rows()) == sorted(expected)
    assert result.report.dropped == {}
    assert result.data.bills.select("term", "text").rows() == [
        ("101", "rails rails roads"),
        ("102", "roads"),
    ]
    assert result.data.network.rows() == [("0", "2", 0.5), ("2", "1", 2.0)]
    assert result.data.legislators.row(0) == ("2", "Ann Able", "D", "MD")


@pytest.mark.usefixtures("politic")
def test_the_older_dictionaries(write, ingested):
    write("Dict_Person_House", "0\tAble\tD\tNY\tlegislator\n")
    write("Dict_Person_Senate", "1\tBo\tBaker\tR\tSC\n")
    write("Dict_Bill", "0\tH_J_RES_687\t1990\n")
    data = ingested().data
    assert data.legislators.rows()[:2] == [("0", "Able", "D", "NY"), ("1", "Bo Baker", "R", "SC")]
    assert data.bills.select("bill_number", "term").row(0) == ("HJRES687", "101")


@pytest.mark.usefixtures("politic")
@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("Test_ratings_fold_0", "2\t0\t5\n", "row 1: the vote is not 1, -1 or 0"),
        ("Bill_Term", "0\t1\t900000000\n", "longer than the limit"),
        ("user_user_matrix.npy", npy(np.array([{}])), "not a matrix of numbers"),
    ],
    ids=["vote", "count", "pickle"],
)
def test_bad_files(write, ingested, name, content, message):
    write(name, content)
    with pytest.raises(StorageError, match=f"{name}.*{message}"):
        ingested()
