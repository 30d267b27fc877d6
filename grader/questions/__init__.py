"""The kinds of question, one module each, and the judging of a notebook's answers.

`question` says what a kind must provide, and `kinds` lists them.
"""
