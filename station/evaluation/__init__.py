"""Measuring how well a method recognizes people.

`corpus` says who is enrolled and who is searched for, and `evaluation.evaluate` runs it. `study`
does so for one method or several, and saves the results. The folders hold the steps: `protocol`,
`measures` and `papers`, then `report`, `charts` and `scores`.
"""
