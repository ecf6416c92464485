from . import metrics as metrics
from ._base.errors import BudgetError as BudgetError
from ._base.errors import InputError as InputError
from ._base.errors import KikiwakeError as KikiwakeError
from ._base.errors import KikiwakeWarning as KikiwakeWarning
from ._base.errors import LLMError as LLMError
from ._base.errors import LLMSetupError as LLMSetupError
from ._base.errors import RunError as RunError
from ._base.errors import UnreadableError as UnreadableError
from ._measure.audit.audit import audit_metric as audit_metric
from ._measure.calibration.calibrate import calibrate as calibrate
from ._measure.calibration.sheet import rows_to_label as rows_to_label
from ._measure.examples import Example as Example
from ._measure.examples import Prediction as Prediction
from ._measure.runs.data_file import load_examples as load_examples
from ._measure.runs.evaluate import Evaluate as Evaluate
from ._measure.runs.head_to_head import head_to_head as head_to_head
from ._measure.runs.pareto import pareto_front as pareto_front
from ._measure.runs.pareto import weighted_pick as weighted_pick
from ._measure.runs.run import Run as Run
from ._measure.runs.run import compare as compare
from ._measure.runs.run import load_run as load_run
from ._measure.runs.steps import step as step
from ._measure.score import Score as Score
from ._sound.find.results import TermMatch as TermMatch
from ._sound.index import Index as Index
from ._sound.lists.entries import Entry as Entry
from ._sound.lists.entries import Hit as Hit
from ._sound.names.results import Pair as Pair
from ._sound.parody.locks import Lock as Lock
from ._sound.parody.song import Song as Song
from ._sound.phonetics.comparing import distance as distance
from ._sound.phonetics.comparing import similarity as similarity
from ._sound.phonetics.query_readings import readings as readings
from ._tasks.benchmark.datasets import DEFAULT_LLM_WORDLIST_SIZE as DEFAULT_LLM_WORDLIST_SIZE
from ._tasks.benchmark.datasets import PhoneticSearchDataset as PhoneticSearchDataset
from ._tasks.benchmark.datasets import PhoneticSearchQuery as PhoneticSearchQuery
from ._tasks.benchmark.datasets import (
    PhoneticSearchQueryWithWordlist as PhoneticSearchQueryWithWordlist,
)
from ._tasks.benchmark.datasets import (
    PhoneticSearchWordlistDataset as PhoneticSearchWordlistDataset,
)
from ._tasks.benchmark.evaluate import evaluate_ranking_function as evaluate_ranking_function
from ._tasks.benchmark.hard_negatives import add_hard_negatives as add_hard_negatives
from ._tasks.benchmark.loaders import DEFAULT_DATASET_PATH as DEFAULT_DATASET_PATH
from ._tasks.benchmark.loaders import SMALL_DATASET_QUERY_COUNT as SMALL_DATASET_QUERY_COUNT
from ._tasks.benchmark.loaders import build_wordlist_dataset as build_wordlist_dataset
from ._tasks.benchmark.loaders import (
    build_wordlist_dataset_for_llm as build_wordlist_dataset_for_llm,
)
from ._tasks.benchmark.loaders import load_default_dataset as load_default_dataset
from ._tasks.benchmark.loaders import load_default_dataset_for_llm as load_default_dataset_for_llm
from ._tasks.benchmark.loaders import load_phonetic_search_dataset as load_phonetic_search_dataset
from ._tasks.benchmark.loaders import load_small_dataset as load_small_dataset
from ._tasks.rankers.edit_distance import rank_by_mora_editdistance as rank_by_mora_editdistance
from ._tasks.rankers.edit_distance import (
    rank_by_phoneme_editdistance as rank_by_phoneme_editdistance,
)
from ._tasks.rankers.edit_distance import (
    rank_by_vowel_consonant_editdistance as rank_by_vowel_consonant_editdistance,
)
from ._tasks.rankers.kanasim import rank_by_kanasim as rank_by_kanasim
from ._tasks.rankers.llm.functions import rank_by_llm as rank_by_llm
from ._tasks.rankers.llm.functions import rank_by_reasoning_llm as rank_by_reasoning_llm
from ._tasks.rankers.output import RankingFunctionOutput as RankingFunctionOutput
from ._tasks.rankers.sound import rank_by_sound as rank_by_sound
from ._tasks.tuning.profiles import tune as tune
from ._tasks.tuning.prompts import optimize as optimize
