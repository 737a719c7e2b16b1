"""The server's pages: set-up, stored reports, the operator's overview, and probes."""
