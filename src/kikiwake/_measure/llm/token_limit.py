"""How many tokens a reply may take.

Too few cut the reply off, and it is paid for all the same. Too many are refused by a small account,
because providers count the limit against credit and rate limits in advance. So a limit grows and
shrinks between attempts, and the one that worked is where later requests start.
"""

import math

from kikiwake._measure.llm.model import Model

_GROWTH = 3
_ROOM_FOR_UNEXPECTED_THINKING = 8000
_FEWEST_WORTH_ASKING_FOR = 100
# Other calls spend the same credit meanwhile.
_SAFE_SHARE_OF_ROOM = 0.9

# The limit that has worked, by the `answer_tokens` of the request.
LearntLimits = dict[int, int]


class TokenLimit:
    """The limit of one request. It never exceeds `given`, which is the user's own."""

    def __init__(
        self, model: Model, answer_tokens: int, given: int | None, learnt: LearntLimits
    ) -> None:
        self._answer_tokens, self._given, self._learnt = answer_tokens, given, learnt
        self._most = min(given or math.inf, model.max_output_tokens or math.inf)
        self._modest = answer_tokens + model.modest_thinking_tokens
        self._cut_off_at = 0
        self._was_refused = False
        self._set(learnt.get(answer_tokens) or given or answer_tokens + model.thinking_tokens)

    def _set(self, tokens: float) -> None:
        self.tokens = int(min(tokens, self._most))

    @property
    def is_the_users(self) -> bool:
        return self._given is not None and self.tokens == self._most

    def grow(self, was_thinking: bool) -> None:
        """Make room after a reply was cut off."""
        self._cut_off_at = self.tokens
        least = self._answer_tokens + (_ROOM_FOR_UNEXPECTED_THINKING if was_thinking else 0)
        self._set(max(self.tokens * _GROWTH, least, self._learnt.get(self._answer_tokens, 0)))

    def shrink(self, room: int) -> bool:
        """Fit into the tokens that the account has room for. False if they are too few."""
        room = int(min(room, self.tokens) * _SAFE_SHARE_OF_ROOM)
        if room <= max(self._cut_off_at, _FEWEST_WORTH_ASKING_FOR):
            return False
        self._was_refused = True
        # Taking all the room would leave none for the other requests, so it is the last resort.
        self._set(room if self._cut_off_at else min(room // 2, self._modest))
        return True

    def remember(self) -> None:
        """Call it after a usable reply, so that a model that never stops raises no later limit."""
        if self._was_refused:
            self._learnt[self._answer_tokens] = self.tokens
        elif self._cut_off_at:
            known = self._learnt.get(self._answer_tokens, 0)
            self._learnt[self._answer_tokens] = max(known, self.tokens)
