"""From what the sources say about a person's papers to a result that can be checked.

    work        combines the listings of one paper into a `Work`, which its authors share
    lists       holds one person's rows from each source, and the decisions about them
    ownership   leaves out files that are someone else's list
    counting    turns rows and works into the `Paper`s that count
    authorship  finds the person in each byline
    assess      runs those steps for one person; the `assessment` that it returns is stored
    report      gives the figures and the verdict of an assessment under a `method`

`explanation`, `review`, `units`, `privacy`, `frozen` and `comparison` each work on a report, and
`parts` divides that work among processes.
"""
