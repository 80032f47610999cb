"""The tables that come with the app. Their full credits are in datasets/SOURCES.md."""

from dataclasses import dataclass

from treecore.errors import InputError
from treecore.paths import DATASETS
from treecore.tables.read import read_table
from treecore.tables.table import Table


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    description: str
    credit: str
    target: str
    features: tuple[str, ...] | None = None
    synthetic: bool = False


_QUINLAN = "J. R. Quinlan's teaching example, as distributed with Weka."
_CATALOGUE = (
    Sample(
        "penguins",
        "Penguins",
        "Tell three species of Antarctic penguin apart by the measurements of 344 birds.",
        "Kristen Gorman and Palmer Station LTER; packaged by Horst, Hill and Gorman (2020). CC0.",
        target="species",
        features=("bill_length_mm", "flipper_length_mm"),
    ),
    Sample(
        "titanic",
        "Titanic",
        "Who survived among 1,309 passengers? It has text columns and many missing ages.",
        "Compiled by Thomas Cason from Encyclopedia Titanica. Data obtained from hbiostat.org/data "
        "courtesy of the Vanderbilt University Department of Biostatistics.",
        target="outcome",
    ),
    Sample(
        "tennis",
        "Tennis",
        "Fourteen days of weather, and whether to play. Small enough to work by hand.",
        _QUINLAN,
        target="play",
    ),
    Sample(
        "tennis_numeric",
        "Tennis with numbers",
        "The same fourteen days, with temperature and humidity as numbers.",
        _QUINLAN,
        target="play",
    ),
    Sample(
        "iris",
        "Iris",
        "Tell three species of iris apart by the petals and sepals of 150 flowers.",
        "Measured by Edgar Anderson and published by R. A. Fisher (1936).",
        target="species",
    ),
    Sample(
        "breast_cancer",
        "Breast cancer",
        "Benign or malignant? Thirty measurements of cell nuclei from 569 breast masses.",
        "Wolberg, Street and Mangasarian, Wisconsin Diagnostic Breast Cancer (1995).",
        target="diagnosis",
    ),
    Sample(
        "hitters",
        "Hitters",
        "Predict a number: the salaries of 322 baseball players, in thousands of dollars.",
        "StatLib (1988 ASA Graphics Section), as used by James, Witten, Hastie and Tibshirani.",
        target="Salary",
    ),
    Sample(
        "euro_dollar",
        "Euro and dollar",
        "The price of a euro in US dollars on each business day from 2010 to 2024.",
        "European Central Bank, euro reference rates.",
        target="usd_per_eur",
    ),
    Sample(
        "credit",
        "Credit",
        "A synthetic table of 99 loan applications, with labels in Portuguese.",
        "Synthetic, built to match the node counts of Luís Torgo's credit example.",
        target="emprestimo",
        synthetic=True,
    ),
    Sample(
        "two_colours",
        "Two colours",
        "A synthetic table of 23 points in two colours, for following every cut by eye.",
        "Synthetic, built to match the thresholds and counts of a textbook-style example.",
        target="colour",
        synthetic=True,
    ),
)
SAMPLES: dict[str, Sample] = {sample.key: sample for sample in _CATALOGUE}


def load_sample(key: str) -> Table:
    if key not in SAMPLES:
        raise InputError(f"There is no sample called {key!r}. Choose one of {', '.join(SAMPLES)}.")
    return read_table(DATASETS / f"{key}.csv")
