# The App's manifest. GitHub reads it once, at registration: see docs/app.md for what each
# permission is for. The set-up page adds your own server as the homepage and the webhook.
name: hunkwise
description: Reads what a pull request changes and asks the reviewer a few questions worth answering.
public: false

default_permissions:
  checks: write # The check run and its annotations.
  contents: read # The changed files and their neighbours.
  issues: read # GitHub sends comments on pull requests only with this.
  merge_queues: read # The merge_group event.
  metadata: read # Whether a commenter has write permission.
  pull_requests: write # Reactions, the answer to help, and opt-in suggestions and labels.

# The installation events arrive without being asked for.
default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
