"""Compare departments, faculties, institutions and fields, allowing for subject and size.

`byline.units.compare.compare_units` does the work. It needs NumPy, so it is not imported here.
"""
