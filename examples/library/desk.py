"""Two help desks for an imaginary library. Each answers from one of its notices."""

from difflib import SequenceMatcher

# id: (what the notice is about, what it says)
NOTICES = {
    "weekdays": ("On weekdays the library opens at", "9 am"),
    "sundays": ("On Sundays the library closes at", "5 pm"),
    "limit": ("A member can borrow at once up to", "twelve books"),
    "loan": ("A loan lasts for", "three weeks"),
    "late": ("The fee for a late book is", "20 yen a day"),
    "rooms": ("The study rooms are", "on the third floor"),
    "printing": ("To print a page costs", "10 yen"),
    "closed": ("休館日は", "毎週月曜日です"),
    "returns": ("返却ポストは", "北口の横です"),
    "card": ("カードを作るのに必要なものは", "住所のわかる身分証です"),
    "stories": ("読み聞かせは", "土曜日の11時からです"),
}


def by_words(question):
    """The notice that shares most words. Japanese has no spaces, so it goes wrong there."""
    words = set(question.lower().strip("?").split())
    return answer_from(lambda topic: len(words & set(topic.split())))


def by_characters(question):
    """The notice that shares the longest runs of characters."""
    return answer_from(lambda topic: SequenceMatcher(None, question.lower(), topic).ratio())


def answer_from(likeness):
    best = max(NOTICES, key=lambda name: likeness(NOTICES[name][0].lower()))
    return {"answer": NOTICES[best][1], "doc_ids": [best]}
