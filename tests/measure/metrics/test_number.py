from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kikiwake as kw
from kikiwake import metrics


def score(gold, answer, **settings):
    return metrics.number.using(**settings)({"answer": gold}, {"answer": answer})


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("1.0", 1),
        ("The answer is 42. That took 3 steps.", 42),
        ("**Final Answer:** $42, after 3 steps", 42),
        ("The answer is 3 + 4 = 7, in 2 steps.", 7),
        ("The answer is 42 (6 × 7).", 42),
        ("The answer is 6, not 5.", 6),
        ("The answer is 5. Wait, it is 6.", 6),
        ("The answer is 5. On reflection, the final answer is 6.", 6),
        ("Answer: She has 3 ducks and buys 4 more, so she has 7.", 7),
        ("答えは42です。3ステップかかりました。", 42),
        ("<answer>42</answer> in 3 steps", 42),
        ('{"answer": 42, "steps": 3}', 42),
        ("She makes 9 * 2 = $<<9*2=18>>18 a day.\nA: 18", 18),
        ("She makes 9 * 2 = $<<9*2=18>>18", 18),
        ("#### 1. Add\nShe has 3 + 4 = 7\n7", 7),
        ("The number who did not pass is 18.00", 18),
        ("So she makes **$18** per day.", 18),
        ("It is $18/hour.", 18),
        (r"So \( x = 18 \).", 18),
        (r"6 × 7 = 42 \boxed{42}", 42),
        ("18 dollars!", 18),
        ("Answer:\n1. Eggs left: 16-7=9\n2. Money: 9*2=18\nShe makes $18.", 18),
        ("解答：\n1. 16-7=9\n2. 9×2=18\nよって18ドルです。", 18),
        ("Here is the answer:\n\n16 - 3 - 4 = 9 eggs left\n9 × 2 = 18 dollars", 18),
        ("Answer: 9 eggs are sold, so she makes $18.", 18),
        ("Answer: 1. That took 3 steps.", 1),
        ("A: 16 eggs are laid. She makes $18.", 18),
        ("Shares:\nA: 5\nB: 13\nTotal: 18", 18),
        ("Answer: 18\n\nShe must wait 5 minutes between batches.", 18),
        ("The answer is 18 because she actually sells 9 eggs.", 18),
        ("**Answer:** Kylar needs to pay **$64** for the 16 glasses.", 64),
        ("She sells 9 eggs for **$18**.", 18),
        ("He buys 3 shirts for $18.", 18),
        ("### Final Answer\n18\n\nIt took 3 steps.", 18),
        ("**Final answer:** She makes $18.\n\nIt took 3 steps.", 18),
        ("The answer is therefore 18. That took 3 steps.", 18),
        ("Final answer - 18", 18),
        ("| Total | 18 |", 18),
        ("> **18**", 18),
        ("She makes $18!", 18),
        ("答え：18（人）", 18),
        (r"\boxed{18\text{ m/s}^2}", 18),
        (r"\boxed{18\ \Omega}", 18),
        (r"\begin{align*} x &= 9 \times 2 \\ &= 18 \end{align*}", 18),
        ("18kW", 18),
        ("18V", 18),
        ("After day 3, 18 remain.", 18),
        ("She needs at least 18 boxes.", 18),
        ("5kg", 5),
        ("+5", 5),
        ("5 m", 5),
        ("60 km/h", 60),
        ("a 5-year plan", 5),
        ("答えは１２．５です", 12.5),
        ("１，２００円", 1200),
        ("3 + 4 = 7.", 7),
        ("First 12, then 15.\n#### 27", 27),
        ("It costs $1,234.50 in all", 1234.5),
        ("Rs 1,00,000", 100_000),
        ("USD40", 40),
        ("so...5", 5),
        ("It is done.5", 5),
        (".5", 0.5),
        ("-.5", -0.5),
        ("**-42**", -42),
        ("_42_", 42),
        ("-$5", -5),
        ("$-5", -5),
        ("x=−5", -5),
        ("–5 °C", -5),
        ("▲1,200万円", -12_000_000),
        ("マイナス5度", -5),
        ("negative 5", -5),
        ("3/4", 0.75),
        ("-3/4", -0.75),
        ("1 1/2 cups", 1.5),
        ("1½", 1.5),
        ("4分の3", 0.75),
        (r"$\frac{3}{4}$", 0.75),
        (r"-\dfrac{3}{4}", -0.75),
        (r"$-\frac{3}{4}$", -0.75),
        (r"\frac{-3}{4}", -0.75),
        (r"\boxed{2\frac12}", 2.5),
        (r"So \boxed{42}, as step 3 shows.", 42),
        (r"\boxed{1} No: \boxed{x = 2}", 2),
        (r"\boxed{\$1{,}000}", 1000),
        (r"\boxed{12\,\text{cm}^{2}}", 12),
        (r"\boxed{\frac{1}{8}} of 16", 0.125),
        (r"\boxed{90^\circ}", 90),
        ("1.5万", 15_000),
        ("3万5千円", 35_000),
        ("3万5000", 35_000),
        ("2万 5000円", 25_000),
        ("3亿", 300_000_000),
        ("答えはー5", -5),
        ("サーバー5台", 5),
        ("-USD 5", -5),
        ("1億2,500万人", 125_000_000),
        ("1億 2000万", 120_000_000),
        ("2千万", 20_000_000),
        ("5百万円", 5_000_000),
        ("1兆2億3", 1_000_200_000_003),
        ("答えは三万二千十五円です", 32_015),
        ("百万", 1_000_000),
        ("三分の一", Fraction(1, 3)),
        ("2.5 million people", 2_500_000),
        ("1.5e-3", 0.0015),
        ("6×10²³", 6 * 10**23),
        (r"3 \times 10^{-2}", 0.03),
        ("2⁵", 32),
        ("20 m²", 20),
        ("44 g of CO2", 44),
        ("the 3rd", 3),
        (0.1 + 0.2, 0.3),
        (Decimal("1E+3"), 1000),
        (np.int64(7), 7),
        (1e-7, "0.0000001"),
    ],
)
def test_the_final_number_is_read(answer, value):
    assert score(value, answer) == 1
    assert score(Fraction(str(value)) + 1, answer) == 0


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "",
        "I do not know",
        "一緒に統一します",
        "1/0",
        "9^999999999",
        "1" * 5000,
        float("nan"),
        r"\boxed{1, 2}",
        r"\boxed{\sqrt{1}}",
        r"1 is not \boxed{}",
        r"It is \sqrt{2}",
        "2π",
    ],
    ids=lambda answer: str(answer)[:20],
)
def test_an_answer_without_a_number_scores_zero(answer):
    assert (result := score(1, answer)) == 0
    assert "no final number" in result.feedback


@pytest.mark.parametrize(
    ("gold", "answer", "expected"),
    [
        (0.5, "50%", 1),
        (50, "50 per cent", 1),
        ("50%", "0.5", 1),
        ("50%", "５０％", 1),
        ("12.5%", r"\boxed{12.5\%}", 1),
        ("50%", "0.5%", 0),
        (0.5, "50", 0),
        ("She has 3 + 4 = 7.\n#### 7", "7", 1),
        ([3, 4], "4", 1),
        (10**20, str(10**20 + 1), 0),
    ],
)
def test_percentages_and_forms_of_gold(gold, answer, expected):
    assert score(gold, answer) == expected


NOT_ONE_NUMBER = r"""
9:00 | 9:00 pm | 9 pm | 9am | 9時30分 | 9時半 | 2 hours 30 minutes | 5 feet 3 inches | 5'3"
2024-03-05 | 3/5/2024 | March 5, 2024 | 5 March | March 5 | 2024年3月5日 | 3:4 | 3 : 4 | 3 to 4
3–5 | 10-3 | 3年-5年 | 3ー5 | 3人ー5人 | 3千-5万 | 3〜5 | 3%-5% | $3-$5 | between 3 and 5
1 in 4 | - 5 | 3対4 | \{3\} | 2^3^2 | e^2
(1, 4) | (1,400) | [1, 2] | 1,2,3 | (x, 4) | (3, y) | [3, \infty) | (-\infty, 3] | 5万 3人
x+3 | 3+x | 3 - x | x - 3 | 2x | 2 x | x/2 | 2/x | 2(x+1) | f(3) | |-5| | 3 + 4i | 2^x | 2^0.5
8 minus 5 | 3 times 4 | 3 x 4 | 5! | (5)! | 5 squared | \sqrt{2} | sqrt(2) | log 2 | 2\pi | 5 ± 1
1.2.3 | v1.2 | version 2 | $2M | 2k | 2 k | 2 bn | $2 m | 2 B | 2 dozen | 3割 | 2 and a half
18,5 | 0,111 | 1.000,5 | 2 400 | 1'000 | 1_000 | x > 5 | x <= 5 | x ≥ 5 | x != 5 | 5 < x | x \le 5
at least 5 | more than 5 | 5 or more | 5以上 | 5 or 6 | 5 cats or 6 cats | 5, or maybe 6 | 5か6
x = 2 or x = 3 | x = 1, y = 2 | not 5 | anything but 5 | 5ではない | 5 is wrong
"""


@pytest.mark.parametrize("text", NOT_ONE_NUMBER.strip().replace("\n", " | ").split(" | "))
def test_a_part_of_something_else_is_no_number(text):
    for form in ["{}", "It is {}.", "The answer is {}.", "\\boxed{{{}}}"]:
        result = score(0, form.format(text), tolerance=1e30)
        assert (result, "no final number" in result.feedback) == (0, True), form
    with pytest.raises(kw.InputError, match=r"math_verify .* exact_match"):
        score(text, "1")


@pytest.mark.parametrize(
    "answer",
    [
        r"$\boxed{1}$ or $\boxed{2}$",
        r"\boxed{1} or 2",
        r"2, so \boxed{2",
        "The answer is 1. Or maybe 2.",
        "I don't think the answer is 2.",
        "The answer is unknown; I tried 2 times",
        "The answer is 1. Wait, step 2 is off.",
        "Answer: 1 egg is in the basket.\n\nIt took 2 steps.",
    ],
)
def test_a_hedged_or_unfinished_result_is_no_number(answer):
    assert score([1, 2], answer) == 0


def test_tolerances_include_their_ends():
    assert [score(1, n, tolerance=0.3) for n in ("0.7", "1.3", "1.31")] == [1, 1, 0]
    assert [score(-200, n, relative_tolerance=0.01) for n in (-202, -198, -203)] == [1, 1, 0]
    assert [score("1/3", "0.333", tolerance=t) for t in (0, 0.001)] == [0, 1]


def test_bad_settings_and_golds_are_named():
    with pytest.raises(kw.InputError, match="tolerance must be"):
        metrics.number.using(tolerance=-1)
    with pytest.raises(kw.InputError, match="gold answer 'Paris'"):
        score("Paris", "1")
    with pytest.raises(kw.InputError, match="math_verify"):
        score("2x + y = 1", "1")


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from(["{:,}", "{}", "{:e}"]))
def test_what_python_formats_is_read_back(value, form):
    assert score(value, f"After step 2, it is {form.format(value)}.") == 1


@given(st.text("0123456789.,/-^e万千分の {}%\\一"))
def test_no_text_makes_it_raise(text):
    assert score(1, text) in (0, 1)
