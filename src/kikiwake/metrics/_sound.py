"""The metric of how alike two answers sound."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kikiwake._base.errors import UnreadableError
from kikiwake._measure.examples import get_answer, get_field
from kikiwake._measure.metrics.metric import Metric
from kikiwake._measure.metrics.tokens import as_text, gold_texts
from kikiwake._measure.score import Score

if TYPE_CHECKING:
    from kikiwake._sound.phonetics.profile import ProfileLike


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _SoundsLike(Metric):
    """How alike the prediction's `answer` and the example's `answer` sound in Japanese.

    The same sound scores 1, and the score falls to 0 as the distance nears the cost of dropping
    every sound of the right answer. `.using(profile=...)` chooses the costs.
    """

    gold: str = "answer"
    pred: str = "answer"
    profile: "ProfileLike" = "parody"

    def _score(self, example: Any, pred: Any, *_: Any) -> Score:
        from kikiwake._sound.phonetics.alignment import align, spell
        from kikiwake._sound.phonetics.comparing import compare
        from kikiwake._sound.phonetics.profile import load_profile
        from kikiwake._sound.phonetics.reading import read

        profile = load_profile(self.profile)
        golds = gold_texts(get_field(example, self.gold, "example"))
        for gold in golds:
            read(gold)  # A gold that cannot be read is an error, and no fault of the answer.
        answer, scores = as_text(get_answer(pred, self.pred)), []
        for gold in golds:
            try:
                nearest = compare(gold, answer, profile)
            except UnreadableError as error:
                return Score(0, str(error))
            wanted, given = nearest.query_reading, nearest.word_reading
            steps = align(wanted, given, profile)
            scores.append(Score(nearest.similarity, f"{wanted} against {given}: {spell(steps)}"))
        return max(scores)


sounds_like = _SoundsLike(name="sounds_like")
