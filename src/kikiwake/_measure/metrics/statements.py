"""The words with which an answer states, denies or takes back its result, as parts of patterns."""

# They are written in small letters, for patterns that ignore case.
LEAD_IN = (
    r"(?:\banswers?(?: is| are| would be| must be| should be|\"? ?[:=])|<answer>"
    r"|(?:答え?|正解|回答|解答) ?[は:])[\s:、]{0,9}"
)
NEGATION = (
    r"(?:\b(?:not|cannot|never|neither|nor|except(?: for)?|excluding|instead of)"
    r"|n't|\b(?:other|rather) than|\b(?:all|(?:any|every)\w* ?\w*) but)\b"
)
# After these words, even "the answer is 5" states nothing.
DOUBT = r"(?:(?:\bnot|n't) (?:think|believe|say|sure)|\b(?:doubt|if|whether|no way))\b"
CORRECTION = (
    r"(?:\b(?:wait|actually|on reflection|second thoughts?|correction|i mean|sorry)\b"
    r"|\bno,|いや|やはり|やっぱり|訂正)"
)
ALTERNATIVE = (
    r"(?:\b(?:or|maybe|perhaps|possibly|(?:could|might|may)(?: also)? be)\b"
    r"|または|あるいは|もしくは)"
)
