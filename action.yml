name: hunkwise
description: Scan what a pull request changed, and ask its reviewer a few questions worth answering.
branding:
  icon: help-circle
  color: blue

inputs:
  path:
    description: The repository, checked out with `fetch-depth` 0.
    default: .
  base:
    description: The revision that the change started from. By default, that of the event.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  head:
    description: The revision to scan. By default, that of the event.
    default: ${{ github.event.pull_request.head.sha || github.sha }}
  fail-on:
    description: Fail at this severity (never, low, medium, high or critical). By default, as configured.
    default: ""
  config:
    description: A configuration file to use in place of the base's .github/hunkwise.yml.
    default: ""
  lookups:
    description: Whether to ask if new packages exist. By default, only in public repositories.
    default: ${{ github.event.repository.visibility == 'public' }}
  python:
    description: A Python of 3.11 or later on the runner. By default, setup-python installs one.
    default: ""
  sarif-file:
    description: Also write SARIF to this path.
    default: ""
  html-file:
    description: Also write the HTML report to this path.
    default: ""
  json-file:
    description: Also write the Risk Payload to this path.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      if: inputs.python == ''
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        # The job's later steps keep their own Python.
        update-environment: false

    - name: Install hunkwise
      shell: bash
      env:
        PYTHON: ${{ inputs.python || steps.python.outputs.python-path }}
        INSTALLED_PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the checked-out code, which is not trusted, off Python's import path.
      run: |
        # Off GitHub's own runners, setup-python's build cannot find its shared library unaided.
        if [[ -n "$INSTALLED_PYTHON" ]]; then
          export LD_LIBRARY_PATH="${INSTALLED_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        "$PYTHON" -I -m venv "$RUNNER_TEMP/hunkwise"
        "$RUNNER_TEMP/hunkwise/bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Scan
      shell: bash
      # A pull request's author chooses some of these, so they reach the script only as variables.
      env:
        INSTALLED_PYTHON: ${{ steps.python.outputs.python-path }}
        REPOSITORY: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
        HEAD: ${{ inputs.head }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BEFORE: ${{ github.event.before }}
        FORCED: ${{ github.event.forced }}
        FIRST_PUSHED: ${{ github.event.commits[0].id }}
        TITLE: ${{ github.event.pull_request.title }}
        FAIL_ON: ${{ inputs.fail-on }}
        CONFIG: ${{ inputs.config }}
        LOOKUPS: ${{ inputs.lookups }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        HTML_FILE: ${{ inputs.html-file }}
        JSON_FILE: ${{ inputs.json-file }}
      run: |
        if [[ -n "$INSTALLED_PYTHON" ]]; then
          export LD_LIBRARY_PATH="${INSTALLED_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        has() { git -C "$REPOSITORY" cat-file -e "$1^{commit}" 2> /dev/null; }
        default="origin/$DEFAULT_BRANCH"
        from="--base=$BASE"
        if [[ "$BASE" =~ ^0*$ ]]; then
          # The first push of a branch has a base of zeros.
          from="--base=$default"
        elif [[ "$BASE" == "$BEFORE" ]] && { [[ "$FORCED" == true ]] || ! has "$BASE"; }; then
          # A force-push dropped the old tip. The default branch can only go by what was pushed.
          parent="${FIRST_PUSHED:-$HEAD}^"
          if ! git -C "$REPOSITORY" merge-base --is-ancestor "$HEAD" "$default" 2> /dev/null; then
            from="--base=$default"
          elif has "$parent" || [[ "$(git -C "$REPOSITORY" rev-parse --is-shallow-repository)" == true ]]; then
            from="--base=$parent"
          else
            from=--all
          fi
        fi
        options=("$from" "--head=$HEAD")
        if [[ -n "$FAIL_ON" ]]; then options+=("--fail-on=$FAIL_ON"); fi
        if [[ -n "$CONFIG" ]]; then options+=("--config=$CONFIG"); fi
        if [[ "$LOOKUPS" == true ]]; then options+=(--lookups); fi
        if [[ -n "$TITLE" ]]; then
          # Read from the event's file: a description can be too long for a variable.
          "$RUNNER_TEMP/hunkwise/bin/python" -I - > "$RUNNER_TEMP/description.md" <<'PYTHON'
        import json, os, sys
        with open(os.environ["GITHUB_EVENT_PATH"], "rb") as event:
            body = json.load(event)["pull_request"]["body"] or ""
        sys.stdout.buffer.write(body.encode(errors="replace"))
        PYTHON
          options+=("--title=$TITLE" "--description-file=$RUNNER_TEMP/description.md")
        fi

        scan() { "$RUNNER_TEMP/hunkwise/bin/hunkwise" scan "${options[@]}" "$@" -- "$REPOSITORY"; }
        # Status 1 means that fail_on was reached. The last scan reports that, once all is written.
        report() { scan "$@" || return $(($? == 1 ? 0 : $?)); }
        report --format markdown >> "$GITHUB_STEP_SUMMARY"
        if [[ -n "$SARIF_FILE" ]]; then report --format sarif "--output=$SARIF_FILE"; fi
        if [[ -n "$HTML_FILE" ]]; then report --format html "--output=$HTML_FILE"; fi
        if [[ -n "$JSON_FILE" ]]; then report --format json "--output=$JSON_FILE"; fi
        scan --format github
