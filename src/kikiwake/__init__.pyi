from . import metrics as metrics
from ._benchmark.evaluate import evaluate_ranking_function as evaluate_ranking_function
from ._benchmark.hard_negatives import add_hard_negatives as add_hard_negatives
from ._benchmark.loaders import DEFAULT_DATASET_PATH as DEFAULT_DATASET_PATH
from ._benchmark.loaders import SMALL_DATASET_QUERY_COUNT as SMALL_DATASET_QUERY_COUNT
from ._benchmark.loaders import build_wordlist_dataset as build_wordlist_dataset
from ._benchmark.loaders import build_wordlist_dataset_for_llm as build_wordlist_dataset_for_llm
from ._benchmark.loaders import load_default_dataset as load_default_dataset
from ._benchmark.loaders import load_default_dataset_for_llm as load_default_dataset_for_llm
from ._benchmark.loaders import load_phonetic_search_dataset as load_phonetic_search_dataset
from ._benchmark.loaders import load_small_dataset as load_small_dataset
from ._errors import InputError as InputError
from ._errors import KikiwakeError as KikiwakeError
from ._errors import KikiwakeWarning as KikiwakeWarning
from ._errors import UnreadableError as UnreadableError
from ._phonetics.alignment import distance as distance
from ._rankers.edit_distance import rank_by_mora_editdistance as rank_by_mora_editdistance
from ._rankers.edit_distance import rank_by_phoneme_editdistance as rank_by_phoneme_editdistance
from ._rankers.edit_distance import (
    rank_by_vowel_consonant_editdistance as rank_by_vowel_consonant_editdistance,
)
from ._rankers.kanasim import rank_by_kanasim as rank_by_kanasim
from ._rankers.sound import rank_by_sound as rank_by_sound
from ._records.datasets import DEFAULT_LLM_WORDLIST_SIZE as DEFAULT_LLM_WORDLIST_SIZE
from ._records.datasets import PhoneticSearchDataset as PhoneticSearchDataset
from ._records.datasets import PhoneticSearchQuery as PhoneticSearchQuery
from ._records.datasets import PhoneticSearchQueryWithWordlist as PhoneticSearchQueryWithWordlist
from ._records.datasets import PhoneticSearchWordlistDataset as PhoneticSearchWordlistDataset
from ._records.examples import Example as Example
from ._records.examples import Prediction as Prediction
from ._records.results import RankingFunctionOutput as RankingFunctionOutput
from ._search.entries import Entry as Entry
from ._search.entries import Hit as Hit
from ._search.index import Index as Index
