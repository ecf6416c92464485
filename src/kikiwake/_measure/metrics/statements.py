"""The words with which an answer states, denies or takes back its result, as parts of patterns."""

# They are written in small letters, for patterns that ignore case.
_ADVERBS = (
    r"(?: (?:most|likely|probably|clearly|definitely|actually|simply|indeed|therefore|thus)\b){0,3}"
)
ANSWER_IS = (
    rf"(?:\banswers?(?: to th\w+ (?:question|problem))?{_ADVERBS}"
    rf" (?:is|are|(?:would|must|should|seems to|appears to){_ADVERBS} be){_ADVERBS}"
    r"|(?:答え?|正解|回答|解答) ?は|答案[是为為])"
)
# Unlike "the answer is", a heading may stand over the whole of the working.
ANSWER_HEADING = (
    r"(?:\banswers?(?:\"? ?[:=]| [-—→] )|(?<=(?:^|\n)[# ]{0,7}(?:final |correct )?)answer ?\n"
    r"|<answer>|(?:答え?|正解|回答|解答|答案) ?:)"
)
GAP = r"[\s:、→✅✔👉]{0,9}"
LEAD_IN = rf"(?:{ANSWER_IS}|{ANSWER_HEADING}){GAP}"
NEGATION = (
    r"(?:\b(?:not|cannot|never|neither|nor|except(?: for)?|excluding|instead of)"
    r"|n't|\b(?:other|rather) than|\b(?:all|(?:any|every)\w* ?\w*) but)\b"
)
# After these words, even "the answer is 5" states nothing.
DOUBT = (
    r"(?:(?:\bnot|n't) (?:think|believe|say|sure)|\b(?:doubt|if(?! so\b)|whether|no way)"
    r"|\b(?:some|many|others|people|might)(?: \w+)? (?:say|think|believe|claim|argue))\b"
)
GIVES_UP = (
    r"(?:\bi (?:do not|don't|cannot|can't) (?:know|tell|determine|answer|solve)"
    r"|\banswer (?:is (?:unknown|unclear)|cannot be))\b|[わ分]かりません"
)
# These words correct only where they open a clause: not in "she must wait" or "he actually has".
CORRECTION = (
    r"(?:(?<=(?:^|[^\w\s]|\n|\b(?:but|oh|no|hmm)) ?)"
    r"(?:wait(?: no)?|actually|sorry(?! for)|correction|no(?=,))\b"
    r"|\b(?:(?:it|that)(?:'s| is) actually|on reflection|second thoughts?|i meant?)\b"
    r"|いや|やはり|やっぱり|訂正)"
)
ALTERNATIVE = (
    r"(?:\b(?:or|maybe|perhaps|possibly|(?:could|might|may)(?: also)? be)\b"
    r"|または|あるいは|もしくは)"
)
