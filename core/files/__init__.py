"""Role maps, presets and style sets as JSON, and a journey's points as text.

In: a file's contents, or the values to save.
Out: checked values, or the text to save. A file with any fault is refused whole, with a
`FootfallError` that names the fault.
"""
