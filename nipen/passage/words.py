"""A bill's words: cleaned as for PTCN, chosen, and weighed."""

import numpy as np
import polars as pl
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from nipen.errors import NipenError

_CHARACTERS_A_WORD = 40  # ample, stop words included; it spares cleaning what will not be read


def clean(texts: pl.Series, length: int) -> pl.Series:
    """The first `length` stems of each text, less stop words, punctuation and numbers."""
    texts = texts.fill_null("").str.head(length * _CHARACTERS_A_WORD)
    words = texts.str.normalize("NFKC").str.to_lowercase().str.extract_all(r"\p{L}[\p{L}\p{M}]+")
    words = words.list.filter(~pl.element().is_in(sorted(ENGLISH_STOP_WORDS))).list.head(length)
    distinct = words.explode().drop_nulls().unique()
    stems = pl.Series(Stemmer.Stemmer("english").stemWords(distinct.to_list()), dtype=pl.String)
    return words.list.eval(pl.element().replace(distinct, stems))


def choose_words(cases: pl.DataFrame, most: int) -> pl.DataFrame:
    """`word` and `idf`, for the commonest of the words that are in two bills or more."""
    uses = cases.select("bill_id", word="words").explode("word").drop_nulls().unique()
    words = uses.group_by("word").len("bills").filter(pl.col("bills") > 1)
    if words.is_empty():
        raise NipenError("No word is in more than one bill. Ingest the bills' titles or texts.")
    idf = 1 + ((1 + cases["bill_id"].n_unique()) / (1 + pl.col("bills"))).log()
    return words.sort("bills", "word", descending=True).head(most).select("word", idf=idf)


def tfidf(cases: pl.DataFrame, words: pl.DataFrame) -> csr_array:
    """(cases, words), with logarithmic counts and rows of unit length."""
    uses = cases.select(word="words").with_row_index("case").explode("word")
    found = uses.join(words.with_row_index("column"), on="word").group_by("case", "column")
    values = found.agg(feature=(1 + pl.len().log()) * pl.col("idf").first())
    return normalize(feature_matrix(values, len(cases), len(words)))


def feature_matrix(values: pl.DataFrame, cases: int, columns: int) -> csr_array:
    """From a table of `case`, `column` and `feature`."""
    where = values.select("case", "column").to_numpy().astype(np.int32).T
    return csr_array((values["feature"].to_numpy(), where), shape=(cases, columns))
