"""What a valid reply is. Apart from the rest, because importing pydantic is slow."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, field_validator

_IN_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)


class Verdict(BaseModel):
    reason: str
    grade: int = Field(ge=1, le=5)

    @field_validator("grade", mode="before")
    @classmethod
    def _refuse_bool(cls, grade: Any) -> Any:
        return str(grade) if isinstance(grade, bool) else grade


class PassOrFail(BaseModel):
    reason: str
    verdict: Annotated[Literal["pass", "fail"], _IN_ANY_CASE]


class Preference(BaseModel):
    reason: str
    better: Annotated[Literal["first", "second", "tie"], _IN_ANY_CASE]


class Reranked(BaseModel):
    """Items are checked one by one later, so that one bad index does not cost the reply."""

    thoughts: Any = None
    reranked: list[Any]
