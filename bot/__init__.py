"""Everything that does I/O: the App, the command line and the reports."""

__version__ = "0.1.0"
