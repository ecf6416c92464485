"""Write changes into a file's text or its bytes, and leave all else as it was."""

from collections.abc import Iterable
from typing import NamedTuple

from kikiwake._base.errors import InputError, quote, with_code
from kikiwake._base.files import Decoded


class Edit(NamedTuple):
    """Put `text` in the place of `[start:end]` of a file's text."""

    start: int
    end: int
    text: str


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits must not overlap."""
    pieces, position = [], 0
    for edit in sorted(edits):
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])


def edited_bytes(data: bytes, decoded: Decoded, edits: Iterable[Edit]) -> bytes:
    """`decoded` is what `data` was read as."""
    text, encoding, edits = decoded.text, decoded.encoding, sorted(edits)
    for edit in edits:
        if lacking := [char for char in edit.text if not char.encode(encoding, "ignore")]:
            error = InputError(
                f"The term {quote(edit.text)} cannot be written in {encoding}, the text's "
                "encoding. Save the text as UTF-8, and try again."
            )
            raise with_code(error, "unencodable", encoding=encoding, characters=lacking[:1])
    if encoding != "cp932":
        return decoded.encode(edited(text, edits))
    # CP932 has two codes for 髙 and some others, so the bytes between the edits are copied.
    pieces, position, byte = [], 0, 0
    for edit in edits:
        start = byte + len(text[position : edit.start].encode(encoding))
        pieces += [data[byte:start], edit.text.encode(encoding)]
        position, byte = edit.end, start + len(text[edit.start : edit.end].encode(encoding))
    return b"".join([*pieces, data[byte:]])
