"""From changed files to findings: select, examine, rounds, blame, doubts."""
