"""The legal form in a company's name, in its long, short and bank spellings.

The forms and their kana are the abbreviations of the Zengin system (法人略語, 営業所略語 and
事業略語), as its member banks publish them for transfers.
"""

import enum
import functools
import re
from collections import defaultdict

from kikiwake._sound.phonetics.kana import in_large_katakana, tidy

# A line has the bank's abbreviation, the ones in kanji, and each long form with its reading.
# A spelling that is on several lines may stand for any of them.
_FORMS = """
カ 株,カブ 株式会社=カブシキガイシャ
ユ 有 有限会社=ユウゲンガイシャ
メ 名 合名会社=ゴウメイガイシャ
シ 資 合資会社=ゴウシガイシャ
ド 同,合 合同会社=ゴウドウガイシャ
ソ 相 相互会社=ソウゴガイシャ
イ 医 医療法人=イリョウホウジン 医療法人社団=イリョウホウジンシャダン
イ 医 医療法人=イリョウホウジン 医療法人財団=イリョウホウジンザイダン
イ 医 医療法人=イリョウホウジン 社会医療法人=シャカイイリョウホウジン
ザイ 財,一財 財団法人=ザイダンホウジン 一般財団法人=イッパンザイダンホウジン
ザイ 財,公財 財団法人=ザイダンホウジン 公益財団法人=コウエキザイダンホウジン
シヤ 社,一社 社団法人=シャダンホウジン 一般社団法人=イッパンシャダンホウジン
シヤ 社,公社 社団法人=シャダンホウジン 公益社団法人=コウエキシャダンホウジン
シユウ 宗 宗教法人=シュウキョウホウジン
ガク 学 学校法人=ガッコウホウジン
フク 福,社福 社会福祉法人=シャカイフクシホウジン
ホゴ 保 更生保護法人=コウセイホゴホウジン
トクヒ 特非 特定非営利活動法人=トクテイヒエイリカツドウホウジン NPO法人=エヌピーオーホウジン
ドク 独 独立行政法人=ドクリツギョウセイホウジン
チドク 地独 地方独立行政法人=チホウドクリツギョウセイホウジン
モク 中期 中期目標管理法人=チュウキモクヒョウカンリホウジン
ケン 研,国研 国立研究開発法人=コクリツケンキュウカイハツホウジン
シツ 執 行政執行法人=ギョウセイシッコウホウジン
ベン 弁 弁護士法人=ベンゴシホウジン
チユウ 中 有限責任中間法人=ユウゲンセキニンチュウカンホウジン
チユウ 中 無限責任中間法人=ムゲンセキニンチュウカンホウジン
ギヨ 行 行政書士法人=ギョウセイショシホウジン
シホウ 司 司法書士法人=シホウショシホウジン
ゼイ 税 税理士法人=ゼイリシホウジン
ロウム 労 社会保険労務士法人=シャカイホケンロウムシホウジン
ダイ 大 国立大学法人=コクリツダイガクホウジン 公立大学法人=コウリツダイガクホウジン
ノウ 農 農事組合法人=ノウジクミアイホウジン
カンリ 管 管理組合法人=カンリクミアイホウジン
"""
# An office is part of the name, though it is shortened as a form is.
_OFFICES = {"エイ": "エイギヨウシヨ", "営": "営業所", "シユツ": "シユツチヨウジヨ", "出": "出張所"}

# A kind of business is part of the name, and a bank shortens it with no brackets.
_BUSINESSES = {
    "連合会": "レン",
    "共済組合": "キョウサイ",
    "協同組合": "キョウクミ",
    "生命保険": "セイメイ",
    "海上火災保険": "カイジョウ",
    "火災海上保険": "カサイ",
    "健康保険組合": "ケンポ",
    "国民健康保険組合": "コクホ",
    "国民健康保険団体連合会": "コクホレン",
    "社会保険診療報酬支払基金": "シャホ",
    "厚生年金基金": "コウネン",
    "従業員組合": "ジュウクミ",
    "労働組合": "ロウクミ",
    "生活協同組合": "セイキョウ",
    "食糧販売協同組合": "ショクハンキョウ",
    "国家公務員共済組合連合会": "コクキョウレン",
    "農業協同組合": "ノウキョウ",
    "農業協同組合連合会": "ノウキョウレン",
    "経済農業協同組合連合会": "ケイザイレン",
    "共済農業協同組合連合会": "キョウサイレン",
    "漁業協同組合": "ギョキョウ",
    "漁業協同組合連合会": "ギョレン",
    "公共職業安定所": "ショクアン",
    "社会福祉協議会": "シャキョウ",
    "特別養護老人ホーム": "トクヨウ",
    "有限責任事業組合": "ユウクミ",
}
BUSINESS = re.compile("|".join(sorted(_BUSINESSES, key=len, reverse=True)))


# A name's form is an int with a bit for each line that it may be, and this bit if it comes first.
_COMES_FIRST = 1


def _spellings() -> tuple[dict[str, int], dict[str, int]]:
    """The short spellings and the long ones, each with its bits."""
    short, long = defaultdict[str, int](int), defaultdict[str, int](int)
    for number, line in enumerate(in_large_katakana(_FORMS).strip().splitlines(), start=1):
        in_bank, others, *in_full = line.split()
        for spelling in [in_bank, *others.split(",")]:
            short[spelling] |= 1 << number
        for written, reading in (form.split("=") for form in in_full):
            for kana in (reading, reading.replace("ガイシヤ", "カイシヤ")):
                for spelling in (written, kana, kana.replace("ウ", "ー")):
                    long[spelling] |= 1 << number
    return dict(short), dict(long)


_SHORT, _LONG = _spellings()
_ANY_SHORT = "|".join([*_SHORT, *_OFFICES])
_ANY_LONG = "|".join(sorted(_LONG, key=len, reverse=True))
_AROUND_A_NAME = (
    r"^(?:(?:フリコミ|振込) +|\d{5,} *)+|^(?i:mrs?|ms|dr)\. *| +(?:サマ|殿)$|(?:様|御中)$"
    r"|(?i:[ ,]+(?:co\W*ltd|ltd|inc|corp|llc|k\.k)\.?$)"
)
# A bank leaves out the bracket at either end of the name, as in カ)アオバ and アオバ(カ.
_FORM = re.compile(
    rf"(?:\(|(?<![^\s\d]))({_ANY_SHORT})\)|\(({_ANY_SHORT})(?!\S)|({_ANY_LONG})|{_AROUND_A_NAME}"
)
# Whatever matches above once it is tidied also matches this, which is far quicker. Few people's
# names do: it takes a character that is no kana or common kanji, or a piece of a form or a title.
_SIGN_OF_A_FORM = re.compile(
    "[^ぁ-ゖァ-ヺーｦ-ﾟ一-鿿々 \u3000-]|[社法振様殿御]|イシ[ヤャ]|いし[やゃ]|ｲｼ[ﾔｬ]|[ウー]ジン|うじん"
    r"|[ｳｰ-]ｼﾞﾝ|フリコミ|ﾌﾘｺﾐ|\s(?:サマ|ｻﾏ)"
)


def without_legal_form(name: str) -> tuple[str, int]:
    """The bare name, and its form or 0. A title such as 様 and a payer's number go too.

    A text that is nothing but a form is only tidied, and one of kana and kanji may stay as it is.
    """
    if not _SIGN_OF_A_FORM.search(name):
        return name, 0
    tidied = tidy(name)
    text, form, position = "", 0, 0
    for found in _FORM.finditer(in_large_katakana(tidied)):
        text, short = text + tidied[position : found.start()], found[1] or found[2]
        if bits := _SHORT.get(short, 0) | _LONG.get(found[3], 0):
            form |= bits | (0 if text.strip() else _COMES_FIRST)
        text, position = text + _OFFICES.get(short, " "), found.end()
    text = (text + tidied[position:]).strip()
    return (text, form) if any(map(str.isalnum, text)) else (tidied, 0)


class Agreement(enum.IntEnum):
    """How well two names' legal forms agree."""

    DIFFERENT = enum.auto()
    UNKNOWN = enum.auto()
    SAME = enum.auto()
    SAME_AND_IN_THE_SAME_PLACE = enum.auto()


@functools.cache
def agreement_of(form: int, other: int) -> Agreement:
    if not form or not other:
        return Agreement.UNKNOWN
    if not form & other & ~_COMES_FIRST:
        return Agreement.DIFFERENT
    if form & _COMES_FIRST == other & _COMES_FIRST:
        return Agreement.SAME_AND_IN_THE_SAME_PLACE
    return Agreement.SAME


def with_short_business(text: str) -> str:
    """青葉ギョキョウ for 青葉漁業協同組合."""
    return BUSINESS.sub(lambda business: _BUSINESSES[business[0]], text)
