"""Python's calls and members: a type checker proposes, and the source confirms.

`questions` runs in the engine and decides what to ask. The rest runs in a worker process, beside
the checker, starting from `check`. See docs/breakage.md.
"""
