"""Readable texts for the simulated legislature's bills."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Subject:
    name: str
    things: str


SUBJECTS = (
    Subject("Health", "hospitals clinics nurses vaccines medicines patients surgeons pharmacies"),
    Subject(
        "Defence", "soldiers warships missiles barracks veterans aircraft submarines regiments"
    ),
    Subject("Farming", "farmers crops livestock irrigation orchards dairies fertiliser harvests"),
    Subject("Schools", "teachers pupils classrooms textbooks universities tuition libraries exams"),
    Subject("Energy", "pipelines turbines reactors batteries refineries coal electricity drilling"),
    Subject("Banking", "lenders mortgages deposits insurers pensions investors bonds currency"),
    Subject("Transport", "railways highways bridges airports buses ferries tunnels freight"),
    Subject("Justice", "prisons judges police juries parole prosecutors courts witnesses"),
    Subject("Nature", "forests wetlands rivers wildlife fisheries parks coastlines habitats"),
    Subject("Housing", "tenants landlords shelters apartments rents zoning builders dwellings"),
)
_LEFT = ("subsidise", "protect", "inspect", "guarantee")
_RIGHT = ("deregulate", "privatise", "streamline", "exempt")
_ROUTINE = ("study", "commend", "survey", "catalogue")


def write_bill(
    random: np.random.Generator, subject: Subject, from_right: bool, routine: bool
) -> tuple[str, str]:
    """A title and a text. The nouns give away the subject, and the verbs the side."""
    verbs = random.choice(_ROUTINE if routine else _RIGHT if from_right else _LEFT, 2)
    things = random.choice(subject.things.split(), 6)
    title = f"A simulated bill to {verbs[0]} {things[0]}"
    text = (
        f"Requires the government to {verbs[0]} {things[0]}, {things[1]} and {things[2]}. "
        f"Directs it to {verbs[1]} {things[3]}, and to report on {things[4]} and {things[5]}."
    )
    return title, text
