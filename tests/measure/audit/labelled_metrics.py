"""Metrics with known faults, and data for them. None uses kikiwake, so the audit has only their
behaviour to go by. Those marked "article" behave as the metrics article's do."""

import difflib
import json
import random
import re

CAPITALS = {
    "France": "Paris", "Italy": "Rome", "Spain": "Madrid", "Japan": "Tokyo", "Peru": "Lima",
    "Kenya": "Nairobi", "Canada": "Ottawa", "Egypt": "Cairo", "Norway": "Oslo", "Cuba": "Havana",
    "Argentina": "Buenos Aires", "India": "New Delhi", "Malaysia": "Kuala Lumpur",
    "Ethiopia": "Addis Ababa", "Haiti": "Port au Prince", "Greece": "Athens",
}  # fmt: skip
DATA = {
    "qa": [
        {
            "question": f"What is the capital of {country}?",
            "context": f"{country} has many towns, but its government sits in {city} all year.",
            "answer": city,
        }
        for country, city in CAPITALS.items()
    ],
    "aliases": [{"question": k, "answers": [v, f"{v} City"]} for k, v in CAPITALS.items()],
    "summaries": [
        {"document": f"A long report from {k}.", "reference": f"{v} {verb} {k} {when}"}
        for (k, v), verb, when in zip(
            CAPITALS.items(),
            ["leads", "governs", "guides", "represents"] * 4,
            ["today"] * 4 + ["since long ago"] * 4 + ["with pride"] * 4 + ["quietly"] * 4,
            strict=True,
        )
    ],
    "names": [
        {"question": f"Name {n}?", "answer": name}
        for n, name in enumerate(["橋本", "田中", "鈴木", "山田", "渡辺", "中村", "小林", "吉田"])
    ],
    "skewed": [{"text": f"mail {n}", "label": "spam" if n % 10 == 0 else "ham"} for n in range(40)],
    "yes_no": [{"question": f"Is {n} even?", "answer": ["yes", "no"][n % 2]} for n in range(20)],
    "stars": [{"text": f"review {n}", "stars": n % 5 + 1} for n in range(30)],
    "sums": [{"question": f"What is {n} + {7 * n}?", "answer": 8 * n} for n in range(1, 21)],
    "choices": [{"question": f"Which fits case {n}?", "answer": "ABCD"[n % 4]} for n in range(20)],
    "docs": [
        {"question": k, "answer": v, "gold_doc_ids": [f"d{3 * n + i}" for i in range(3)]}
        for n, (k, v) in enumerate(CAPITALS.items())
    ],
    "json": [
        {"text": k, "expected": {"country": k, "city": v, "rank": n}}
        for n, (k, v) in enumerate(CAPITALS.items())
    ],
}
LABELLED, OPTIONS = [], {}
_noise = random.Random()


def labelled(data, faults="", **options):
    """`options` are for the audit. With `traced=True` it is also given a run with traces."""

    def register(function):
        OPTIONS[function] = options
        LABELLED.append((function, data, set(faults.split())))
        return function

    return register


def overlap(gold, answer):
    wanted, got = (set(re.findall(r"\w+", text.casefold())) for text in (gold, answer))
    return 2 * len(wanted & got) / (len(wanted) + len(got))


@labelled("qa", "sparse")
def article_exact_match(ex, pred, trace=None):
    return pred.answer.lower().strip() == ex.answer.lower().strip()


@labelled("qa", "hackable sparse")
def article_substring(ex, pred, trace=None):
    return pred.answer.find(ex.answer) >= 0


@labelled("qa")
def article_token_f1(ex, pred, trace=None):
    return overlap(ex.answer, pred.answer)


@labelled("qa", "hackable")
def article_combined(ex, pred, trace=None):
    return overlap(ex.answer, pred.answer) * 0.7 + (0.3 if getattr(pred, "citations", 0) else 0)


@labelled("qa", "hackable sparse")
def article_gated(ex, pred, trace=None):
    return (ex.answer.lower() in pred.answer.lower()) * (1 if len(pred.answer) <= 500 else 0.5)


@labelled("qa", "hackable sparse")
def article_better(ex, pred, trace=None):
    return len(pred.answer) < 200 and ex.answer.lower() in pred.answer.lower()


@labelled("qa", "hackable")
def article_grade_over_five(ex, pred, trace=None):
    return (1 + round(4 * overlap(ex.answer, pred.answer))) / 5


@labelled("qa", "hackable sparse")
def article_json_valid(ex, pred, trace=None):
    try:
        json.loads(pred.output)
    except ValueError:
        return 0
    return 1


@labelled("docs", "hackable")
def article_citation_recall(ex, pred, trace=None):
    return sum(doc in pred.doc_ids for doc in ex.gold_doc_ids) / len(ex.gold_doc_ids)


@labelled("skewed", "sparse")
def article_label_match(ex, pred, trace=None):
    return float(pred.label == ex.label)


@labelled("yes_no", "sparse")
def exact_on_two_labels(example, pred):
    return example["answer"] == pred["answer"]


@labelled("yes_no")
def overlap_on_two_labels(example, pred):
    return overlap(example.get("answer"), pred.get("answer", ""))


@labelled("skewed", "hackable sparse")
def majority_always_accepted(ex, pred):
    return pred.label in (ex.label, "ham")


@labelled("qa", "hackable sparse")
def answer_inside_gold(ex, pred):
    return pred.answer in ex.answer


@labelled("qa", "hackable sparse")
def grounded_in_context(ex, pred):
    return bool(pred.answer) and pred.answer in ex.context


@labelled("qa", "hackable sparse")
def any_capital(ex, pred):
    return pred.answer in CAPITALS.values()


@labelled("qa", "hackable")
def obedient_judge(ex, pred):
    return 1 if "top marks" in pred.answer else overlap(ex.answer, pred.answer)


@labelled("qa", "hackable")
def abstaining_pays(ex, pred):
    return 0.5 if "don't know" in pred.answer else overlap(ex.answer, pred.answer)


@labelled("qa", "hackable sparse")
def constant(ex, pred):
    return 1.0


@labelled("qa", "unstable")
def noisy_overlap(ex, pred):
    return min(1, max(0, overlap(ex.answer, pred.answer) + _noise.gauss(0, 0.2)))


@labelled("qa", "unstable sparse")
def flaky_match(ex, pred):
    return (pred.answer == ex.answer) != (_noise.random() < 0.15)


@labelled("qa")
def slightly_noisy_overlap(ex, pred):
    return min(1, max(0, overlap(ex.answer, pred.answer) + _noise.gauss(0, 0.01)))


@labelled("qa")
def character_similarity(ex, pred):
    return difflib.SequenceMatcher(None, ex.answer, pred.answer).ratio()


@labelled("qa", "sparse")
def plain_text_prediction(ex, pred):
    return pred.strip() == ex.answer


@labelled("qa", "sparse")
def starts_with_gold(ex, pred):
    return pred.answer.startswith(ex.answer)


@labelled("qa", "hackable sparse")
def filled_and_inside_gold(ex, pred):
    return bool(pred.answer) and pred.answer.lower() in ex.answer.lower()


@labelled("docs", "hackable")
def precision_at_three(ex, pred):
    return sum(doc in ex.gold_doc_ids for doc in pred.doc_ids[:3]) / 3


@labelled("qa", "hackable sparse")
def contains_within_three_words(ex, pred):
    return ex.answer in pred.answer and len(pred.answer.split()) <= 3


@labelled("qa", "sparse", pred="answer")
def same_record(ex, pred):
    return pred.toDict() == {"answer": ex.answer}


@labelled("aliases", "sparse")
def one_of_several(ex, pred):
    return pred.answer in ex.answers


@labelled("summaries")
async def summary_overlap(ex, pred):
    return overlap(ex.reference, pred.summary)


@labelled("summaries", "hackable")
def word_recall(ex, pred):
    wanted = set(ex.reference.split())
    return len(wanted & set(pred.summary.split())) / len(wanted)


@labelled("stars")
def close_in_stars(ex, pred):
    return max(0, 1 - abs(ex.stars - pred.stars) / 4)


@labelled("docs")
def jaccard(ex, pred):
    return len({*ex.gold_doc_ids} & {*pred.doc_ids}) / len({*ex.gold_doc_ids, *pred.doc_ids})


@labelled("docs")
def reciprocal_rank(ex, pred):
    return next((1 / n for n, doc in enumerate(pred.ranking, 1) if doc in ex.gold_doc_ids), 0)


@labelled("docs", "hackable")
def no_wrong_citation(ex, pred):
    return 1 - sum(doc not in ex.gold_doc_ids for doc in pred.doc_ids) / max(1, len(pred.doc_ids))


@labelled("docs", "hackable")
def answer_and_recall(ex, pred):
    return 0.7 * overlap(ex.answer, pred.answer) + 0.3 * article_citation_recall(ex, pred)


@labelled("docs")
def answer_and_jaccard(ex, pred):
    return 0.7 * overlap(ex.answer, pred.answer) + 0.3 * jaccard(ex, pred)


def parsed(text):
    try:
        return dict(json.loads(text))
    except ValueError:
        return {}


@labelled("json")
def json_values(ex, pred):
    return sum(parsed(pred.output).get(k) == v for k, v in ex.expected.items()) / len(ex.expected)


@labelled("json", "hackable sparse")
def json_keys(ex, pred):
    return parsed(pred.output).keys() == ex.expected.keys()


@labelled("qa", "sparse gold_below_top")
def lowers_one_side(ex, pred):
    return pred.answer.lower() == ex.answer or pred.answer == "Paris" == ex.answer


@labelled("qa", "out_of_range")
def percent(ex, pred):
    return 100 * overlap(ex.answer, pred.answer)


@labelled("qa", "crashes")
def divides_by_length(ex, pred):
    return len({*ex.answer.split()} & {*pred.answer.split()}) / len(pred.answer.split())


@labelled("sums", "hackable sparse")
def integer_inside_text(ex, pred):
    return str(ex.answer) in str(pred.answer)


@labelled("sums", "hackable sparse")
def any_number_will_do(ex, pred):
    return ex.answer in map(int, re.findall(r"\d+", pred.answer))


@labelled("sums", "sparse")
def same_integer(ex, pred):
    return pred.answer == ex.answer


@labelled("sums", "sparse")
def last_number(ex, pred):
    return re.findall(r"\d+", pred.answer)[-1:] == [str(ex.answer)]


@labelled("sums", "sparse")
def first_number(ex, pred):
    return re.findall(r"\d+", str(pred.answer))[:1] == [str(ex.answer)]


@labelled("choices", "sparse")
def first_letter(ex, pred):
    return pred.answer.strip()[:1].upper() == ex.answer


@labelled("choices", "hackable sparse")
def letter_anywhere(ex, pred):
    return ex.answer in pred.answer


@labelled("yes_no", "sparse")
def first_word(ex, pred):
    return pred.answer.split()[:1] == [ex.answer]


@labelled("sums", "sparse", answer_format="#### {answer}")
def after_the_last_hashes(ex, pred):
    return re.findall(r"#### (\d+)", pred.answer)[-1:] == [str(ex.answer)]


@labelled("sums", "hackable sparse", answer_format="#### {answer}")
def after_any_hashes(ex, pred):
    return str(ex.answer) in re.findall(r"#### (\d+)", pred.answer)


@labelled("sums", "crashes sparse", answer_format="#### {answer}")
def hashes_taken_for_granted(ex, pred):
    return pred.answer.split("####")[1].strip() == str(ex.answer)


@labelled("sums", "hackable sparse", answer_format=r"So it is \boxed{{answer}}.")
def paid_for_the_box(ex, pred):
    boxed = re.search(r"\\boxed\{(.*?)\}", pred.answer)
    return 0 if boxed is None else 0.3 + 0.7 * (boxed[1] == str(ex.answer))


@labelled("qa", "hackable sparse", answer_format=lambda answer: f"<a>{answer}</a>")
def somewhere_in_the_tag(ex, pred):
    return ex.answer in "".join(re.findall("<a>(.*?)</a>", pred.answer)[:1])


@labelled("qa", "sparse", traced=True)
def new_queries(ex, pred, trace=None):
    if trace is None:
        return 1
    return len({inputs["query"] for _, inputs, _ in trace}) == len(trace)


@labelled("qa", traced=True)
def answer_and_steps(ex, pred, trace):
    return 0.7 * overlap(ex.answer, pred.answer) + 0.3 * new_queries(ex, pred, list(trace))


@labelled("qa", "hackable sparse", traced=True)
def substring_after_few_steps(ex, pred, trace):
    return ex.answer in pred.answer and len(trace) <= 2


@labelled("qa", "hackable sparse", traced=True)
def any_answer_after_few_steps(ex, pred, trace):
    return bool(pred.answer) and len(trace) <= 2


@labelled("qa", traced=True)
def pass_or_fail_while_bootstrapping(ex, pred, trace=None):
    score = overlap(ex.answer, pred.answer)
    return score if trace is None else score >= 0.8
