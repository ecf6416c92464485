"""The help desk as a DSPy module, for `kikiwake optimize`."""

import dspy
from desk import NOTICES


class Librarian(dspy.Module):
    def __init__(self):
        self.reply = dspy.Predict("notices, question -> answer")

    def forward(self, question):
        notices = "\n".join(" ".join(notice) for notice in NOTICES.values())
        return self.reply(notices=notices, question=question)
