"""The one rule for secrets, which all that kikiwake writes of a user's values goes through.

A value is a secret by its name, as `api_key` is, or by its shape, as `sk-...` is. A secret that a
record or the environment names is also masked wherever else it turns up, such as in an error.
"""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from kikiwake._base.jsonable import jsonable, to_json

MASK = "[hidden]"

# A shorter secret is masked under its own name only, since it may be a word of any text.
_SHORTEST_TO_SEARCH_FOR = 8
# To search every text of a record for more than these, one by one, would take too long.
_MOST_WITHOUT_AN_INDEX = 100
_CHARACTER = r"[A-Za-z0-9_+/=.~-]"
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\s.-]+")
_BYTES = re.compile(r"^b'(.*)'$")
_ANY_VALUE = re.compile(".", re.DOTALL)
# It is one word, with a long run of letters and digits, and is no UUID.
_RANDOM_VALUE = re.compile(
    r"^(?![\da-f]{8}-[\da-f]{4}-)(?=[\w+=-]++$)(?:.*[_+=-])?(?=[a-z]*+\d)[a-z\d]{12}",
    re.ASCII | re.IGNORECASE,
)

# Each pair is how a name ends, and what its value must hold to be a secret. The first that fits
# the name decides. A plain `key` or `token` is often data, so there the value must look the part.
_SECRET_NAMES = [
    (
        r"(?:password|passwd|_pwd|passphrase|secrets?|credentials?)"
        r"|(?:api|access|account|auth|secret|private|subscription|license|signing)_?keys?"
        r"|(?:api|access|auth|bearer|refresh|session|security|(?:^|_)(?:id|hf|github))_?token"
        r"|(?:^|^(?:basic|http|proxy|session|set|x)_)(?:auth|authorization|cookies?)(?:_header)?",
        _ANY_VALUE,
    ),
    (r"(?:^|_)token", re.compile(rf"^(?=.*\d|.*[_-].*[_-]|.{{24}}){_CHARACTER}{{8,}}$")),
    (r"(?:^|_)key|api_?key_\w+", _RANDOM_VALUE),
]

_SECRET_SHAPES = re.compile(
    # The keys of OpenAI and Anthropic, of which a provider's error may echo a starred part.
    r"\bsk-(?!learn)(?:[\w*-]|\.\.\.){8,}"
    # Those of Google, Groq, xAI, Hugging Face, GitHub, Slack and AWS.
    r"|\b(?:AIza|github_pat_|xox[abp]-)[\w-]{20,}|\b(?:gsk_|xai-|hf_|gh[ops]_|AKIA)[A-Za-z0-9]{16,}"
    # A JSON web token, and a private key.
    r"|(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]+"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=\\]*+(?:-----END [A-Z ]++-----)?"
    # What follows Bearer, unless it is a word, as in "Bearer bonds".
    rf"|(?<=[Bb]earer )(?![A-Z]?[a-z]{{1,20}}(?!\.?[\w+/=~-])){_CHARACTER}{{8,}}"
    # In a URL: the user and password, and the parameters `key` and `sig`.
    r"|(?<=://)(?:[^/\s@:]*+:[^/\s@]++|[^/\s@]{16,}+)(?=@)|(?<=[?&](?:key|sig)=)[\w%+/=.~-]{8,}",
    re.ASCII,
)
# As in `api_key=...`, `'X-Api-Key': '...'` or `Authorization: Basic ...`.
_NAME_IN_TEXT = re.compile(
    r"""(?<![\w-])([\w-]++)\\*+['"]? ?[:=] ?b?\\*+['"]?(?:(?:[Bb]asic|[Tt]oken) )?""", re.ASCII
)
_VALUE_IN_TEXT = re.compile(r"[\w+/=.~@!#$%^*-]{8,}", re.ASCII)
# A value with none of these may be code or prose, as in `password = my_password`.
_UNLIKE_A_WORD = re.compile("[0-9=-]")

# A shorter piece gives little of a secret away.
_PIECE = re.compile(r"[^\W_]{4,}")

_remembered: set[str] = set()


def remember_secrets(settings: Any) -> None:
    """From now on, mask the secrets that these settings name, wherever they turn up."""
    _remembered.update(_secrets_in(jsonable(settings)))


class Masker:
    """Masks secrets. It knows those that the environment held when it was made."""

    def __init__(self, *known: str | None) -> None:
        names = (name for name in os.environ if _value_pattern(name))
        in_environment = _secrets_in({name: os.environ[name] for name in names})
        self._known = [*filter(None, known), *in_environment, *_remembered.copy()]

    def mask(self, value: Any, beside: Any = None) -> Any:
        """The value in JSON's types, with no secret of its own and none that `beside` names."""
        return self.mask_json(jsonable(value), jsonable(beside))

    def mask_json(self, value: Any, beside: Any = None) -> Any:
        """As `mask`, for values that are in JSON's types already."""
        return _masked(value, _Secrets([*self._known, *_secrets_in([beside, value])]))


class _Secrets:
    """The texts to mask wherever they stand."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._all = {text for text in texts if len(text) >= _SHORTEST_TO_SEARCH_FOR}
        self._lengths: dict[str, set[int]] = defaultdict(set)  # By how a secret starts.
        for secret in self._all:
            self._lengths[secret[:_SHORTEST_TO_SEARCH_FOR]].add(len(secret))

    def found_in(self, text: str) -> list[str]:
        """The longest come first, since one secret may hold another."""
        if len(self._all) <= _MOST_WITHOUT_AN_INDEX:
            found = {secret for secret in self._all if secret in text}
        else:
            found = self._all.intersection(
                text[at : at + length]
                for at in range(len(text))
                for length in self._lengths.get(text[at : at + _SHORTEST_TO_SEARCH_FOR], ())
            )
        return sorted(found, key=lambda secret: (-len(secret), secret))


_NO_SECRETS = _Secrets([])


def masked(value: Any, beside: Any = None) -> Any:
    return Masker().mask(value, beside)


def piece_masker(plain: Any, shown: Any) -> Callable[[str], str]:
    """For a text that quotes `plain`, and may have cut, split or lower-cased a secret in it.

    `shown` is `plain` with its secrets masked. The function masks each word that only they hold.
    """
    words, shown_words = (
        set(_PIECE.findall(to_json(value).casefold())) for value in (plain, shown)
    )
    hidden = " ".join(words - shown_words)

    def mask(piece: re.Match[str]) -> str:
        word = piece[0].casefold()
        return MASK if word not in shown_words and word in hidden else piece[0]

    return lambda text: _PIECE.sub(mask, text)


@functools.lru_cache(maxsize=4096)
def _value_pattern(name: str) -> re.Pattern[str] | None:
    """What makes a value of this name a secret. None for a name that no secret has."""
    words = _WORD_BREAK.sub("_", _BYTES.sub(r"\1", name)).lower()
    return next((value for ends, value in _SECRET_NAMES if re.search(f"(?:{ends})$", words)), None)


def _is_secret(name: Any, value: Any) -> bool:
    name = name.get("$repr") if isinstance(name, dict) else name  # A header's name may be bytes.
    pattern = _value_pattern(name) if isinstance(name, str) and len(name) < 100 else None
    if pattern is None or not value:
        return False
    if isinstance(value, str):
        return bool(pattern.search(value))
    # A PIN is a secret, but a count or a score, such as `reveals_secret: 1`, is not.
    return pattern is _ANY_VALUE and not (isinstance(value, int | float) and value < 1000)


def _named_items(value: dict[str, Any] | list[Any], is_pair: bool) -> list[tuple[Any, Any]]:
    """Each item of a dict or a list, with whatever names it. Headers come in all these forms."""
    if isinstance(value, dict):
        own_name = value.get("name")
        return [(own_name if k == "value" and own_name else k, v) for k, v in value.items()]
    if is_pair:
        return [(None, value[0]), (value[0], value[1])]
    flags = (item if isinstance(item, str) and item.startswith("--") else None for item in value)
    return list(zip([None, *flags], value, strict=False))


def _holds_pairs(value: Any) -> bool:
    return isinstance(value, list) and all(type(i) is list and len(i) == 2 for i in value)


def _secrets_in(value: Any, is_secret: bool = False, is_pair: bool = False) -> Iterator[str]:
    if isinstance(value, dict | list):
        are_pairs = _holds_pairs(value)
        for name, item in _named_items(value, is_pair):
            yield from _secrets_in(item, is_secret or _is_secret(name, item), are_pairs)
    elif is_secret and isinstance(value, str):
        yield value
        yield _BYTES.sub(r"\1", value).rpartition(" ")[2]  # As in "Bearer ...".


def _masked(value: Any, secrets: _Secrets, is_pair: bool = False) -> Any:
    if isinstance(value, str):
        return _masked_text(value, secrets)
    if not isinstance(value, dict | list):
        return value
    are_pairs = _holds_pairs(value)
    items = [
        MASK if _is_secret(name, item) else _masked(item, secrets, are_pairs)
        for name, item in _named_items(value, is_pair)
    ]
    if isinstance(value, list):
        return items
    # A key is checked for its shape alone, or the password "password" would mask its own name.
    return {_masked_text(key, _NO_SECRETS): item for key, item in zip(value, items, strict=True)}


def _masked_text(text: str, secrets: _Secrets) -> str:
    if len(text) < _SHORTEST_TO_SEARCH_FOR:
        return text
    for secret in secrets.found_in(text):
        text = text.replace(secret, MASK)
    text, pieces, done = _SECRET_SHAPES.sub(MASK, text), [], 0
    for name in _NAME_IN_TEXT.finditer(text) if "=" in text or ":" in text else ():
        if name.start() < done or not _value_pattern(name[1][-99:]):
            continue
        value = _VALUE_IN_TEXT.match(text, name.end(), name.end() + 4096)
        if value and _UNLIKE_A_WORD.search(value[0]) and _is_secret(name[1], value[0]):
            pieces += [text[done : value.start()], MASK]
            done = value.end()
    return "".join([*pieces, text[done:]])
