import polars as pl
import pytest

from workflows.report.palette import party_styles


def colours(parties):
    return dict(party_styles(pl.Series(parties, dtype=pl.String)).drop("marker").rows())


@pytest.mark.parametrize("names", [("D", "R"), ("Democrat", "Republican"), ("100", "200")])
@pytest.mark.parametrize("larger", [0, 1])
def test_democrats_are_blue_and_republicans_red(names, larger):
    found = colours([*names, names[larger], "I"])
    (red, _, blue), (other_red, _, other_blue) = (bytes.fromhex(found[n][1:]) for n in names)
    assert blue > 2 * red and other_red > 2 * other_blue


def test_a_party_called_d_is_not_blue_without_republicans():
    assert colours(["D", "S"])["D"] != colours(["D", "R"])["D"]


def test_forty_parties_all_look_different():
    styles = party_styles(pl.Series([*map(str, range(38)), "D", "R", None]))
    assert len(styles) == len(styles.unique(["colour", "marker"])) == 41
