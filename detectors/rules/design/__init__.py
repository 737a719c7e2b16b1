"""Facts about a program's design: the API that it offers, and the abstractions that it adds."""
