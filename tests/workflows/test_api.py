import polars as pl
import pytest

import nipen


def test_from_tables_to_a_forecast(small_simulation, tmp_path):
    (tmp_path / "source").mkdir()
    for name in ("votes", "rollcalls", "bills", "legislators"):
        getattr(small_simulation, name).write_csv(tmp_path / f"source/{name}.csv")
    totals = nipen.ingest(tmp_path / "source", tmp_path / "data")
    assert totals["yeas"] == (small_simulation.votes["vote"] == "yea").sum()

    settings = {"dims": 2, "networks": 1}
    fitted = nipen.fit(tmp_path / "data", tmp_path / "run", settings=settings, holdout_fold=0)
    run = nipen.load(tmp_path / "run")
    assert run.scores == fitted.scores
    assert run.table("ideal-points").equals(fitted.table("ideal-points"))

    pairs = pl.DataFrame({"legislator_id": ["sim00001"], "rollcall_id": ["sim-1-1-1"]})
    assert run.predict(pairs).equals(fitted.predict(pairs))

    bills = pl.DataFrame({"bill_id": ["new"], "title": ["To inspect clinics"]})
    known = pl.DataFrame({"legislator_id": ["sim00001"], "vote": ["nay"]})
    forecast = run.forecast(bills, known=known, threshold="two thirds")
    assert forecast.outcomes["threshold"].to_list() == ["2/3"]
    assert forecast.votes.filter(legislator_id="sim00001")["p_yea"].to_list() == [0]


def test_every_refusal_is_a_nipen_error(small_run, tmp_path):
    with pytest.raises(nipen.NipenError, match="no such run"):
        nipen.load(tmp_path / "nothing")
    with pytest.raises(nipen.NipenError, match=r"The pairs table.*rollcall_id"):
        nipen.load(small_run).predict(pl.DataFrame({"legislator_id": ["sim00001"]}))
