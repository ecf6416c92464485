"""What a built-in metric returns."""

from typing import Self


class Score(float):
    """A number with a reason in words."""

    __slots__ = ("feedback",)
    feedback: str

    def __new__(cls, value: float, feedback: str = "") -> Self:
        score = super().__new__(cls, value)
        score.feedback = feedback
        return score
