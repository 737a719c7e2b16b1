"""Did the change bring this in? Rules say what is wrong, and only this package says who did it.

A hit on the head is the change's unless the base has one with the same key, in the same file or in
lines that moved from another. It is reported on the edit inside it, or at the edit that caused it.
"""
