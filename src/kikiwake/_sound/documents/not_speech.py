"""What nobody said, in any format: a speaker's label, an address, a path or code.

These patterns err towards leaving text alone. Up to 30 characters before a colon at the start of a
line are a label, unless they hold punctuation or を, and so is anything short in brackets there.
Domains and files are known by their common endings. .js is not among them, so that Next.js is
speech.
"""

import re

# Japanese has no spaces, so a run of letters without hiragana is taken for one name.
_JAPANESE = r"[^\W!-~ぁ-ん]"

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?+"
_BRACKETED = r"\[\[?[^\[\]]{1,30}\]\]?|【[^【】]{1,30}】|[(（][^()（）。]{1,20}[)）]"
_SHORT_NAME = r"[^\W\dぁ-ん]{1,8}(?:\s[^\W\dぁ-ん]{1,8})?"
# Beside a time or a tab, a name may end in hiragana, as 伊藤なおや does.
_LONE_NAME = r"\**[^\W\dぁ-ん]{1,8}\s?[^\W\d]{0,5}\**"
# A name holds no sentence's punctuation. The colon of a ratio, a URL or a path does not end it.
_NAME = rf"(?:{_CLOCK}|{_BRACKETED}|[^:：、。！？!?「」<>`/\\を\0]){{1,30}}+"
_COLON = r"(?:(?!(?<=\d)[:：]\d)[:：](?!//|\\))"

# It is matched at the start of a line. `turn` marks a new speaker who has no name.
LABEL = re.compile(
    rf"""(?P<turn>(?:>>|＞＞|[-‐－](?![\d>-]))\s*)?
    (?P<name>
        {_NAME} {_COLON} (?:\*\*)?                                  # 斉藤洋子:
      | (?:{_CLOCK}\s*+)? (?:(?:<v[ .][^<>]{{1,60}}>|{_BRACKETED})\s*+){{1,3}} {_COLON}?
      | [○〇◯] {_SHORT_NAME} (?=\s)                                 # ○斉藤, in minutes.
      | {_SHORT_NAME} (?:[＞≫）]|(?=「[^「」]*」\s*$))                # 斉藤「はい」
      | {_LONE_NAME} \s++ [(\[]?{_CLOCK}(?:\s?[AP]M)?[)\]]? (?:\t|\s*$)  # 斉藤 00:12
    )?""",
    re.X,
)

_LETTER = r"[A-Za-z0-9_]"
_WORD = r"[A-Za-z0-9_+%-]"
# Each pattern starts only at the start of a word, which also keeps the time linear.
_FIRST = rf"(?<!{_WORD})(?<!{_WORD}\.)(?<!\.\.)"
_JAPANESE_NAME = rf"(?<!{_JAPANESE}){_JAPANESE}++"
# Japanese is part of an address only after a sign such as /, and not if it starts as a particle.
_REST = r"(?:(?<=[/\\=\#_:-])(?![にはでのがとへも]|から)(?:[^\W!-~を]|・)++|[!\#-&(-;=?-~])*+"
_ENDING = (
    "(?:com|net|org|edu|gov|info|biz|io|ai|app|dev|co|jp|me|tv|fm|us|uk|cn|xyz|tech|cloud|local|"
    "txt|md|csv|tsv|json|ya?ml|toml|ini|conf|log|html?|css|xml|pdf|docx?|xlsx?|pptx?|zip|gz|"
    f"png|jpe?g|svg|mp[34]|wav|srt|vtt|py|rb|go|rs|java|sh|tf|sql|exe)(?!{_LETTER})"
)

UNSPOKEN = re.compile(
    rf"""[\0\r\ufeff] | `[^`]++` | </?v(?:[ .][^<>]{{1,60}})?>
  | {_JAPANESE_NAME} (?:\.{_ENDING} | (?=@{_WORD}++\.{_LETTER}))
  | {_FIRST} (?:
        (?:[A-Za-z]++://|www\.|mailto:) {_REST}                     # A URL.
      | (?:{_WORD}|\.)*+ [@＠] (?:{_LETTER}(?:{_WORD}|\.)*+|{_JAPANESE}++)  # E-mail, or a handle.
      | (?:{_WORD}++\.)+ {_ENDING} (?:(?=[/:?]){_REST})?            # A domain's or a file's name.
      | (?:[A-Za-z]:\\|~/|\.\.?/|\\\\|(?<!\w)/(?={_LETTER})) {_REST}  # A path, by its start.
        # A path, by its second slash or its file's name, since CI/CD is speech.
      | (?:{_WORD}|\.)*+ [/\\] (?:[A-Za-z](?:{_WORD}|\.)*+[/\\]|{_WORD}++\.[a-z]) {_REST}
    )""",
    re.X,
)
