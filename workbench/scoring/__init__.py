"""The scoreboard, the judges' grades and the comparison of two stacks.

`scores.score(sheet.sheet_of(review, identities))` gives every figure, `wording` puts them in words, and
`document` in JSON.
"""
