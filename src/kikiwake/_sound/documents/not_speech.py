"""What nobody said, in any format: a speaker's label, an address, a path or code."""

import re

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?+"
# A name holds no sentence's punctuation, and the colon of a time or a URL does not end it.
_NAME = rf"(?:{_CLOCK}|[^:：、。！？!?「」<>`/\\を\0]){{1,30}}+"
_SHORT_NAME = r"[^\W\dぁ-ん]{1,8}(?:[ 　][^\W\dぁ-ん]{1,8})?"
_BRACKETED = (
    r"\[[^\[\]]{1,30}\]|\[\[[^\[\]]{1,30}\]\]|【[^【】]{1,30}】|[(（][^()（）、。]{1,20}[)）]"
)

# It is matched at the start of a line. `turn` marks a new speaker who has no name.
LABEL = re.compile(
    rf"""(?P<turn>(?:>>|＞＞|[-‐－](?![\d>-]))\s*)?
    (?P<name>
        (?:<v[ .][^<>]{{1,60}}> | {_BRACKETED}) (?:\s*[:：])?
      | {_NAME} (?:：|:(?!//|\\)) (?:\*\*)?
      | {_SHORT_NAME} (?:[＞≫]|(?=「[^「」]*」\s*$))
      | {_SHORT_NAME} \s+ [(\[]?{_CLOCK}[)\]]? \s*$
    )?""",
    re.X,
)

_LETTER = r"[A-Za-z0-9_]"
_WORD = r"[A-Za-z0-9_+%-]"
_KANA_OR_KANJI = r"[^\W!-~ぁ-ん]"  # Hiragana is left out, since it ends the word before.
_FIRST = rf"(?<!{_WORD})(?<!{_WORD}\.)(?<!\.\.)"
# Japanese has no space after an address. So Japanese is part of one only after a sign such as /,
# and there only if it does not start with a particle.
_REST = r"(?:(?<=[/\\=\#_:-])(?![をにはでのがとへも]|から)[^\W!-~][\w・]*+|[!\#-&(-;=?-~])*+"
_ENDINGS = (
    "com|net|org|edu|gov|info|biz|io|ai|app|dev|co|jp|me|tv|fm|us|uk|cn|xyz|tech|cloud|local|"
    "txt|md|csv|tsv|json|ya?ml|toml|ini|conf|log|html?|css|xml|pdf|docx?|xlsx?|pptx?|zip|gz|"
    "png|jpe?g|svg|mp[34]|wav|srt|vtt|py|rb|go|rs|java|sh|tf|sql|exe"
)

UNSPOKEN = re.compile(
    rf"""[\x00-\x08\x0b-\x1f\x85\u2028\u2029\ufeff]
  | `[^`]++`                                                      # Code.
  | </?v(?:[ .][^<>]{{1,60}})?>                                   # A voice, in plain text.
  | {_FIRST} (?:[A-Za-z]++://|www\.|mailto:) {_REST}              # A URL.
  # An e-mail address or a handle.
  | {_FIRST} (?:{_WORD}++\.)*+ {_WORD}*+ [@＠] (?:{_LETTER}[A-Za-z0-9_.-]*+|[^\Wぁ-ん]++)
  # A domain's or a file's name.
  | {_FIRST} (?:{_WORD}++\.)+ (?:{_ENDINGS}) (?!{_LETTER}) (?:(?=[/:?]){_REST})?
  | (?<!{_KANA_OR_KANJI}) {_KANA_OR_KANJI}++ \. (?:{_ENDINGS}) (?!{_LETTER})
  | {_FIRST} (?:[A-Za-z]:\\|~/|\.\.?/|\\\\) {_REST}               # A path, by its start.
  | (?<![\w/]) / (?={_LETTER}) {_REST}
  # A path by its second slash or its file, since CI/CD is speech.
  | {_FIRST} (?:{_WORD}|\.)*+ [/\\] (?:[A-Za-z](?:{_WORD}|\.)*+ [/\\]|{_WORD}++\.[a-z]) {_REST}
    """,
    re.X,
)
