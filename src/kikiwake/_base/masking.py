"""The one rule for secrets, which all that kikiwake writes of a user's values goes through.

A value is a secret by its name, as `api_key` is, or by its shape, as `sk-...` is. A secret that a
record or the environment names is also masked wherever else it turns up, such as in an error.
"""

import functools
import os
import re
from collections.abc import Iterator
from typing import Any

from kikiwake._base.jsonable import jsonable

MASK = "[hidden]"

# A shorter secret is masked under its own name only, since it may be a word of any text.
_SHORTEST_TO_SEARCH_FOR = 8
_CHARACTER = r"[A-Za-z0-9_+/=.~-]"
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\s.-]+")
_ANY_VALUE = re.compile(".", re.DOTALL)

# Each pair is how a name ends, and what its value must hold to be a secret. The first that fits
# the name decides. A plain `key` or `token` is often data, so there the value must look the part.
_SECRET_NAMES = [
    (
        r"(?:password|passwd|passphrase|secret|credentials?)"
        r"|(?:api|access|account|auth|secret|private|subscription|license|signing)_?keys?"
        r"|(?:api|access|auth|bearer|refresh|session|security|id|hf|github)_?token"
        r"|(?:^|^(?:basic|http|proxy|set|x)_)(?:auth|authorization|cookies?)",
        _ANY_VALUE,
    ),
    (r"(?:^|_)token", re.compile(rf"^(?=.*[0-9_-]|.{{24}}){_CHARACTER}{{8,}}$")),
    (r"(?:^|_)key", re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+[0-9])[A-Za-z0-9]{12}")),
]

_SECRET_SHAPES = re.compile(
    # The keys of OpenAI and Anthropic, of which a provider's error may echo a starred part.
    r"\bsk-(?!learn)[\w*.-]{7,}[\w*]"
    # Those of Google, Groq, xAI, Hugging Face, GitHub, Slack and AWS.
    r"|\b(?:AIza|github_pat_|xox[abp]-)[\w-]{20,}|\b(?:gsk_|xai-|hf_|gh[ops]_|AKIA)[A-Za-z0-9]{16,}"
    # A JSON web token, and a private key.
    r"|(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]+"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*+(?:-----END [A-Z ]++-----)?"
    # What follows the scheme of an Authorization header, unless it is a word, as in "Bearer bonds".
    rf"|(?<=Bearer )(?![A-Z]?[a-z]{{1,20}}(?!\.?[\w+/=~-])){_CHARACTER}{{8,}}"
    rf"|(?<=uthorization: Basic ){_CHARACTER}+"
    # In a URL: the user and password, and the parameter `key`.
    r"|(?<=://)(?:[^/\s@:]*+:[^/\s@]++|[^/\s@]{16,}+)(?=@)|(?<=[?&]key=)[^&\s'\"]+",
    re.ASCII,
)
# As in `api_key=...` or `'X-Api-Key': '...'`. A value with no digit or dash may be code or prose.
_NAMED_IN_TEXT = re.compile(
    rf"(?<![\w-])(?P<name>[\w-]++)['\"]? ?[:=] ?['\"]?(?=(?P<value>{_CHARACTER}{{8,200}}))",
    re.ASCII,
)
_DIGIT_OR_DASH = re.compile("[0-9-]")


class Masker:
    """Masks secrets. It knows those that the environment held when it was made."""

    def __init__(self, *known: str | None) -> None:
        names = (name for name in os.environ if _value_pattern(name))
        in_environment = _secrets_in({name: os.environ[name] for name in names})
        self._known = {*filter(None, known), *in_environment}

    def mask(self, value: Any, beside: Any = None) -> Any:
        """The value in JSON's types, with no secret of its own and none that `beside` names."""
        return self.mask_json(jsonable(value), jsonable(beside))

    def mask_json(self, value: Any, beside: Any = None) -> Any:
        """As `mask`, for values that are in JSON's types already."""
        secrets = self._known.union(_secrets_in([value, beside]))
        searched = [secret for secret in secrets if len(secret) >= _SHORTEST_TO_SEARCH_FOR]
        return _masked(value, sorted(searched, key=len, reverse=True))


def masked(value: Any, beside: Any = None) -> Any:
    return Masker().mask(value, beside)


@functools.lru_cache(maxsize=4096)
def _value_pattern(name: str) -> re.Pattern[str] | None:
    """What makes a value of this name a secret. None for a name that no secret has."""
    words = _WORD_BREAK.sub("_", name).lower()
    return next((value for ends, value in _SECRET_NAMES if re.search(f"(?:{ends})$", words)), None)


def _is_secret(name: Any, value: Any) -> bool:
    pattern = _value_pattern(name) if isinstance(name, str) else None
    if pattern is None or isinstance(value, bool) or not value:
        return False
    return pattern is _ANY_VALUE or (isinstance(value, str) and bool(pattern.search(value)))


def _are_pairs(items: list[Any]) -> bool:
    """Whether a list holds names and values, as headers often do."""
    return all(isinstance(item, list) and len(item) == 2 for item in items)


def _secrets_in(value: Any, is_secret: bool = False) -> Iterator[str]:
    if isinstance(value, str):
        if is_secret:
            yield value
    elif isinstance(value, dict) or (isinstance(value, list) and _are_pairs(value)):
        for name, item in value.items() if isinstance(value, dict) else value:
            yield from _secrets_in(item, _is_secret(name, item))
    elif isinstance(value, list):
        for item in value:
            yield from _secrets_in(item, is_secret)


def _masked(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, str):
        return _masked_text(value, secrets)
    if isinstance(value, dict):
        return dict(_masked_pair(name, item, secrets) for name, item in value.items())
    if not isinstance(value, list):
        return value
    if _are_pairs(value):
        return [list(_masked_pair(name, item, secrets)) for name, item in value]
    return [_masked(item, secrets) for item in value]


def _masked_pair(name: Any, value: Any, secrets: list[str]) -> tuple[Any, Any]:
    # A name is checked for its shape alone, or the password "password" would mask its own name.
    return _masked(name, []), MASK if _is_secret(name, value) else _masked(value, secrets)


def _masked_text(text: str, secrets: list[str]) -> str:
    if len(text) < _SHORTEST_TO_SEARCH_FOR:
        return text
    for secret in secrets:
        text = text.replace(secret, MASK)
    text = _SECRET_SHAPES.sub(MASK, text)
    if "=" not in text and ":" not in text:
        return text
    for name, value in dict.fromkeys(_NAMED_IN_TEXT.findall(text)):
        if _DIGIT_OR_DASH.search(value) and _is_secret(name, value):
            text = text.replace(value, MASK)
    return text
