"""The simulated legislature as a dataset."""

from nipen.simulation import Simulation
from storage.assembly import assemble
from storage.dataset import Dataset


def simulated_dataset(simulation: Simulation) -> Dataset:
    tables = (simulation.votes, simulation.rollcalls, simulation.bills, simulation.legislators)
    return assemble(*tables, simulated=True).dataset
