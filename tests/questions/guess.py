"""A sample kind that no release has, for `test_kinds` to add to a copy of the package.

The student declares a `scale`, and answers with the author's number times that. A right answer
must also come out the same on another seed.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from grader.answers.numbers import read_numbers
from grader.i18n import say
from grader.questions.judgement import Judgement
from grader.questions.number import stated_numbers
from grader.questions.question import AutomaticQuestion, Private, Public
from grader.questions.sources import Source


class GuessQuestion(AutomaticQuestion[float]):
    kind: Public[Literal["guess"]]
    expected: Private[Source]

    @property
    def declarations(self):
        return ("scale",)

    def sources(self):
        return [("expected", self.expected)]

    def refusal_of(self, origin):
        return None

    def expect(self, stated):
        return stated_numbers(stated, stated.plain())[0] * stated.premises.get("scale", 1)

    def dump(self, key, mistake):
        return {"": {"number": np.array(key.expected(self, mistake))}}

    def load(self, stored):
        return float(stored.arrays()["number"]) * stored.premises.get("scale", 1)

    def describe(self, key):
        return f"{key.expected(self):g} times the scale"

    def premises(self, attempt):
        return {"scale": _number(attempt.run.value("scale"))}

    def judge(self, attempt):
        given = _number(attempt.run.value(self.name))
        if given != attempt.expected(self):
            return Judgement("fail", (say("A wrong guess."),))
        again = attempt.follow_up(replace(attempt.job, seed=attempt.job.seed + 1))
        if _number(again.value(self.name)) != given:
            return Judgement("fail", (say("A lucky guess."),))
        return Judgement("pass", (say("A right guess."),))

    def fits(self, variable, key):
        return variable.count == 1

    def why_untold(self, key, mistake, solution):
        return "" if key.expected(self, mistake) == key.expected(self) else None


def _number(value):
    return float(read_numbers(value, 1)[0][0])
