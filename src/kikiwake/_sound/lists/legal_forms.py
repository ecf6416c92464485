"""The legal form in a company's name, in its long, short and bank spellings.

The forms and their kana are the abbreviations of the Zengin system (法人略語, 営業所略語 and
事業略語), as its member banks publish them for transfers.
"""

import re

from kikiwake._sound.phonetics.kana import in_large_katakana

# A line has the bank's abbreviation, the ones in kanji, and each long form with its reading.
_FORMS = """
カ 株 株式会社=カブシキガイシャ
ユ 有 有限会社=ユウゲンガイシャ
メ 名 合名会社=ゴウメイガイシャ
シ 資 合資会社=ゴウシガイシャ
ド 同,合 合同会社=ゴウドウガイシャ
ソ 相 相互会社=ソウゴガイシャ
イ 医 医療法人=イリョウホウジン 社会医療法人=シャカイイリョウホウジン
イ 医 医療法人社団=イリョウホウジンシャダン 医療法人財団=イリョウホウジンザイダン
ザイ 財 財団法人=ザイダンホウジン
ザイ 一財,公財 一般財団法人=イッパンザイダンホウジン 公益財団法人=コウエキザイダンホウジン
シヤ 社 社団法人=シャダンホウジン
シヤ 一社,公社 一般社団法人=イッパンシャダンホウジン 公益社団法人=コウエキシャダンホウジン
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
エイ 営 営業所=エイギョウショ
シユツ 出 出張所=シュッチョウジョ
"""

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
_BUSINESS = re.compile("|".join(sorted(_BUSINESSES, key=len, reverse=True)))


def _spellings() -> tuple[dict[str, int], dict[str, int]]:
    """The short spellings and the long ones, each with the bit that stands for its form."""
    bits: dict[str, int] = {}
    short, long = dict[str, int](), dict[str, int]()
    for line in in_large_katakana(_FORMS).strip().splitlines():
        in_bank, in_kanji, *in_full = line.split()
        bit = bits.setdefault(in_bank, 1 << len(bits))
        short |= dict.fromkeys([in_bank, *in_kanji.split(",")], bit)
        for written, reading in (form.split("=") for form in in_full):
            for kana in (reading, reading.replace("ガイシヤ", "カイシヤ")):
                long |= dict.fromkeys([written, kana, kana.replace("ウ", "ー")], bit)
    return short | {"カブ": bits["カ"]}, long


_SHORT, _LONG = _spellings()
_ANY_SHORT, _ANY_LONG = ("|".join(sorted(it, key=len, reverse=True)) for it in (_SHORT, _LONG))
# A bank leaves out the bracket at either end of the name, as in カ)アオバ and アオバ(カ.
_FORM = re.compile(
    rf"(?:\(|(?<!\S))({_ANY_SHORT})\)|\(({_ANY_SHORT})(?!\S)|({_ANY_LONG})"
    r"|(?i:[ ,]+(?:co\W*ltd|ltd|inc|corp|llc|k\.k)\.?$)"
)
# This is far quicker, and few names of people pass it.
_SIGN_OF_A_FORM = re.compile(
    "[()社法所a-zA-Z]|イシ[ヤャ]|いし[やゃ]|[ウー](?:ジン|[シジ][ヨョ])|う[しじ]"
)


def without_legal_form(tidied: str) -> tuple[str, int]:
    """The bare name, and a bit for each form that it had. A form by itself stays as it is."""
    if not _SIGN_OF_A_FORM.search(tidied):
        return tidied, 0
    pieces, forms, position = [], 0, 0
    for found in _FORM.finditer(in_large_katakana(tidied)):
        forms |= _SHORT.get(found[1] or found[2], 0) | _LONG.get(found[3], 0)
        pieces.append(tidied[position : found.start()])
        position = found.end()
    text = " ".join([*pieces, tidied[position:]]).strip() if pieces else tidied
    return (text, forms) if any(map(str.isalnum, text)) else (tidied, 0)


def with_short_business(text: str) -> str:
    """青葉ギョキョウ for 青葉漁業協同組合."""
    return _BUSINESS.sub(lambda business: _BUSINESSES[business[0]], text)
