- id: hunkwise
  name: hunkwise
  description: Ask the questions that a reviewer would ask about the staged change.
  entry: hunkwise scan --staged
  args: [--fail-on, high]
  language: python
  pass_filenames: false
  # A commit that only deletes files can still break an import.
  always_run: true
  # Without this, pre-commit hides the questions that do not stop the commit.
  verbose: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
