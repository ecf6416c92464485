import pytest

from kikiwake._sound.phonetics.chinese import is_chinese

CHINESE = """
    我爱你 月亮代表我的心 你問我愛你有多深 我的心 明天还会下雨 风吹过山顶 我們一起走吧 為什麼
    沒有人知道 這是最後一天 天黑了，他也走了 請給我一杯水 不會再見 谢谢 想念家乡 baby我不懂
"""
JAPANESE = """
    四字熟語 般若心経 東京特許許可局 春夏秋冬 國學院 髙橋 山﨑 𠮷田 草彅剛 森鷗外 渡邊步 我田引水
    唯我独尊 無我夢中 是是非非 色即是空 心無罣礙 菩提薩埵 如是我聞 是諸法空相不生不滅 目的地
    知的財産権 不得要領 我孫子 蘇我入鹿 自他共栄 任務完了 醬油 麵類 卍 任侠
    排他的経済水域 一個人 一事不再理 我的な話 你好と言った hello
"""


@pytest.mark.parametrize("line", CHINESE.split())
def test_a_line_of_chinese_is_known(line):
    assert is_chinese(line)


@pytest.mark.parametrize("line", [*JAPANESE.split(), ""])
def test_japanese_in_kanji_is_not_chinese(line):
    assert not is_chinese(line)
