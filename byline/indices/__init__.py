"""Citation indices as ranges, custom formulas, and the rules of assessment exercises.

`compute` is the entry point. It takes a `Record` from `values`, `Rules` from `rules`, and keys from
`catalogue`.
"""
