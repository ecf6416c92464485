import pytest

import kikiwake as kw
from kikiwake import metrics


def chosen(answer, labels="ABCDI", **settings):
    metric = metrics.choice.using(**settings)
    return "".join(label for label in labels if metric({"answer": label}, {"answer": answer}))


@pytest.mark.parametrize(
    ("answer", "option"),
    [
        ("B", "B"),
        ("a", "A"),
        ("each option: A is too small. So B.", "B"),
        ("The answer is A. On reflection, the final answer is B.", "B"),
        ("The answer is A. Wait, no, B.", "B"),
        ("By E = mc^2, B.", "B"),
        ("If the answer is A, it fails. The answer is (B).", "B"),
        ("Let's think. (A) is small, (C) is not. The answer is (B) I and II only.", "B"),
        ("The answer is (B) not enough information", "B"),
        ("Since it is not a mammal the answer is B", "B"),
        ("A) too small\nB) fits\nC) too large\nTherefore, B.", "B"),
        ("A is small. B is correct. C is large.", "B"),
        ("Answer: B\n\nA) is too small.\nC) is too large.", "B"),
        ("The correct option is B", "B"),
        ("Option B", "B"),
        ("B Paris", "B"),
        ("It is Paris, which corresponds to option B.", "B"),
        ("Paris (B)", "B"),
        ("Not A but B", "B"),
        ("<answer>B</answer>", "B"),
        ('{"answer": "B"}', "B"),
        ("正解はB", "B"),
        ("Bだと思います", "B"),
        ("Aは誤りです。Bが正解です。", "B"),
        ("I", "I"),
        ("A: (C)", "C"),
        ("Some say the answer is B, but C is correct.", "C"),
        ("The correct answer is most likely **B**.", "B"),
        ("B is the most accurate.", "B"),
        ("**Correct Answer:** ✅ B", "B"),
        ("したがって、Bが最も適切です。", "B"),
        ("答案是B", "B"),
        ("The incorrect statement is B.", "B"),
        ("The least likely cause is B.", "B"),
        ("誤っているのはBです。", "B"),
        ("A) London: UK.\nB) Paris: France.\nC) Rome.\n\n**Final Answer**\n**B) Paris**", "B"),
        ("A. London\nB. Paris\nC. Rome\n\nTherefore, the capital is **B. Paris**.", "B"),
        ("Let's check each.\nA. London - incorrect\nB. Paris - correct\nC. Rome", "B"),
        ("Let's think. It lies on the Thames.\n\nA. London", "A"),
        (" (b). ", "B"),
        ("**B**", "B"),
        ("Ｂ", "B"),
        ("B) Paris", "B"),
        ("A. Paris", "A"),
        ("B. Vitamin C", "B"),
        ("C. E. coli", "C"),
        ("B) Washington, D.C.", "B"),
        ("I think it's C.", "C"),
        ("I'd go with A because it fits", "A"),
        ("A good guess would be D", "D"),
        ("A is correct", "A"),
        ("The answer is B because A and C are in Asia.", "B"),
        ("The answer is a mammal, so B", "B"),
        ("The answer is b.", "B"),
        ("Answer: A", "A"),
        ("Answer: A good guess is C", "C"),
        ("A is too small, and C is too large.\n\n**Answer:** (B)", "B"),
        ("The correct answer is B. Option A describes mitosis.", "B"),
        ("Option A is tempting. Option C is absurd. The answer is D.", "D"),
        ("B, not A", "B"),
        ("A and C are wrong, so B.", "B"),
        (r"Between A and C, \boxed{\text{C}}", "C"),
        ("答えはＢです。Aは古い説です。", "B"),
        ("AではなくCです", "C"),
        ("At 30°C, B-cells die: D", "D"),
    ],
)
def test_the_chosen_option(answer, option):
    assert chosen(answer) == option


@pytest.mark.parametrize(
    "answer",
    [
        None,
        "",
        "I do not know",
        "A cat sat.",
        "Because",
        "Not B",
        "anything but B",
        "The answer is anything but B.",
        "Any option except (B)",
        "All but B",
        "It can't be B.",
        "It is definitely not option B",
        "I don't think the answer is B.",
        "I would never pick B",
        "The wrong answer is B.",
        "Neither A nor B",
        "Incorrect: B",
        "B is a distractor.",
        "B isn't right",
        "B cannot be the answer",
        "B) Paris is wrong",
        "B: incorrect",
        "B? No.",
        "We can rule out B.",
        "Skip B",
        "B is most likely wrong.",
        "Options:\nA. London is the capital of",
        "Let's check each.\nA. London\nB. Paris: smaller than (A)",
        "A: I don't know.",
        "A. I cannot determine this.",
        "A: Let's think step by step. Not sure.",
        "Let's analyze each option.\n\nA. London is the capital of",
        "A. London - incorrect\nB. Paris is",
        "Let's check B) Paris: wrong.",
        "The answer is B, but C is correct.",
        "The one to rule out is B.",
        "Bが適切ではない",
        "B以外です",
        "正解はBではありません",
        "Bは違います",
        "ABCD",
        "A or B",
        "a or b",
        "A, B, C, D",
        "A B C D",
        "A/B",
        "(A) (B)",
        "A. Paris\nB. Rome",
        "A. B. C. D.",
        "AかBです",
        "The answer is A or B.",
        "The answer is A, but it could be B.",
        "The answer is A. Or maybe B.",
        "The answer is A. The answer is B.",
        "Answer: A\nB\nC\nD",
        "Answer: A. B. C. D.",
        "A is correct. B is correct.",
        "Both A and B are correct.",
        "A or B is correct.",
        "AとBが正解です",
    ],
)
def test_an_answer_that_names_several_options_or_none_chooses_none(answer):
    assert chosen(answer) == ""


def test_other_labels():
    assert chosen("正解は③です", "1234") == chosen(3, "1234") == "3"
    assert chosen("It weighs 2.5 kg, so 4", "1234") == "4"
    assert chosen("アメリカなので、イです", "アイウ") == "イ"
    words = ["yes", "no", "not sure"]
    metric = metrics.choice.using(labels=words)
    answers = ["No, never.", "Yes and no", "I know nothing"]
    assert [metric({"answer": "no"}, answer) for answer in answers] == [1, 0, 0]
    assert metric({"answer": "not sure"}, "I am not sure.") == 1


@pytest.mark.parametrize("gold", ["B", "(b)", "New York"])
@pytest.mark.parametrize("by_label", [False, True])
def test_options_may_be_named_by_their_text(gold, by_label):
    texts = ["York", "New York", "Avenue A"]
    example = {
        "answer": gold,
        "choices": dict(zip("ABC", texts, strict=True)) if by_label else texts,
    }
    metric = metrics.choice.using(options="choices")
    right = ["B", "new york", "It is New York.", "B) New York"]
    wrong = ["York", "New York or York", "Avenue A", "D"]
    assert [metric(example, answer) for answer in right + wrong] == [1] * 4 + [0] * 4


@pytest.mark.parametrize("gold", ["b,c", "B, C", "BC", "B and C", "BとC", "(C), (B)"])
def test_several_right_options_must_all_be_chosen(gold):
    right = ["B, C", "c,b", "BC", "The answers are B and C.", "Answer: BC", "正解はBとCです"]
    right += [["B", "C"], "B and C are correct. A is not.", "B) Paris\nC) Oslo", "Answer: B, C"]
    wrong = ["B", "A, B, C", "ABC", "B or C", "BかC", "B, not C", "B, or maybe C", "B/C"]
    assert [it for it in right + wrong if metrics.choice({"answer": gold}, it)] == right


def test_any_gold_of_a_list_will_do():
    example = {"answer": ["B", "C"]}
    assert [metrics.choice(example, it) for it in ["B", "C", "B, C"]] == [1, 1, 0]


def passing(gold, **settings):
    metric = metrics.choice.using(options="options", **settings)
    example = {"answer": gold, "options": ["2", "4", "6"]}
    return "".join(answer for answer in "ABC0246" if metric(example, answer))


def test_a_number_that_could_mean_two_options_is_not_guessed():
    for settings in [{}, {"labels": "012"}, {"labels": "123"}]:
        with pytest.raises(kw.InputError, match=r"as text.*gold_is=.*choice=options:index0"):
            passing(2, **settings)
    assert [passing(4), passing("2"), passing("C")] == ["B4", "A2", "C6"]
    assert [passing(2, gold_is=it) for it in ["text", "index0", "index1"]] == ["A2", "C6", "B4"]
    assert passing(2, labels="012", gold_is="label") == "26"
    assert passing(2, labels="012", gold_is="text") == "02"
    # The answer 2 is the label of one option and the text of another.
    assert passing(6, labels="012") == "6"


def test_an_option_s_text_may_be_denied_or_hedged():
    metric = metrics.choice.using(options="options")
    example = {"answer": "B", "options": ["Rome", "Paris"]}
    right = ["Paris is the capital.", "The answer is Paris. Rome is in Italy.", "Paris, not Rome"]
    wrong = ["anything but Paris", "Paris is wrong", "B or Rome", "It is not Paris"]
    assert [it for it in right + wrong if metric(example, it)] == right


def test_feedback_and_errors_name_the_cause():
    assert "names several: A, B" in metrics.choice({"answer": "A"}, "A or B").feedback
    with pytest.raises(kw.InputError, match="'Paris' is none of the options"):
        metrics.choice({"answer": "Paris"}, "A")
    # A position could count from 0 or from 1, so the user must say which.
    example = {"answer": 1, "choices": ["cat", "dog"]}
    with pytest.raises(kw.InputError, match="labels="):
        metrics.choice.using(options="choices")(example, "dog")
    assert metrics.choice.using(options="choices", labels="01")(example, "dog") == 1
    with pytest.raises(kw.InputError, match="two or more"):
        metrics.choice.using(labels="Aa")
