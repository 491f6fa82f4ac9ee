"""A parser for each notation.

It is given lines and the options, and yields each way to read all of those lines as one board. If
they are in its notation but faulty, it raises an InputError. Otherwise it yields nothing.
"""
