from pathlib import Path

TRANSFERS = Path(__file__).parents[2] / "examples/transfers.csv"
CLIENTS = TRANSFERS.with_name("clients.csv")
MARKUP = "<img src=x onerror=alert(1)>"
STATIONS = f"""word,reading,prefecture
橋本,はしもと,神奈川県
足本,あしもと,福島県
郡山,こおりやま,福島県
{MARKUP},あしおとん,神奈川県
"""
LONG_VALUE = "とても長いジャンルの名前" * 5
SONGS = f"""word,reading,genre
最高,さいこう,Pop
太陽,たいよう,ＰＯＰ
解放,かいほう,pop
大成功,だいせいこう,
再考,さいこう,10s
最高潮,さいこうちょう,2s
桜,さくら,Jazz
枕,まくら,{LONG_VALUE}
"""
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
