name: bareme check
description: Grade a submission, with annotations and a job summary. Needs a Linux runner.
author: the bareme authors
branding:
  icon: check-circle
  color: green

inputs:
  assignment:
    description: A bundled assignment, or the path of an assignment.yaml or of its folder.
    required: true
  path:
    description: The folder, archive or source file to grade.
    default: .
  exercises:
    description: The exercises to grade, separated by spaces. The default is all of them.
    default: ""
  min-score:
    description: The mark from which the step passes, in points (12.5) or percent (60%). The default is full marks.
    default: ""
  lang:
    description: The language of the report, fr or en.
    default: en
  seed:
    description: Fixes the clocks and every random draw.
    default: "1"
  reports:
    description: More reports to write, one FORMAT=FILE a line.
    default: ""
  binary:
    description: The path of a bareme to run. By default the action builds its own, and caches it.
    default: ""

outputs:
  status:
    description: passed, failed, missing, review, error or skipped.
    value: ${{ steps.check.outputs.status }}
  score:
    description: The points confirmed. Empty when the grader or the spec was at fault.
    value: ${{ steps.check.outputs.score }}
  max:
    description: The points on offer.
    value: ${{ steps.check.outputs.max }}
  pending:
    description: The points that could not be judged.
    value: ${{ steps.check.outputs.pending }}

runs:
  using: composite
  steps:
    - id: source
      name: Fingerprint bareme's source
      if: inputs.binary == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      # hashFiles() cannot see outside the workspace.
      run: |
        digest=$({ ldd --version; find Cargo.* askama.toml build.rs specs src -type f -print0 | sort -z | xargs -0 sha256sum; } | sha256sum)
        echo "digest=${digest%% *}" >>"$GITHUB_OUTPUT"

    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/bareme
        key: bareme-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - id: build
      name: Build bareme
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Away from the submission, whose .cargo folder would otherwise steer this build.
      working-directory: ${{ github.action_path }}
      run: cargo install --locked --path . --root "$RUNNER_TEMP/bareme"

    # Saved now, because a cache is not saved at the end of a job that fails.
    - if: steps.build.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/bareme
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - id: check
      name: bareme check
      shell: bash
      env:
        INPUT_ASSIGNMENT: ${{ inputs.assignment }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_EXERCISES: ${{ inputs.exercises }}
        INPUT_MIN_SCORE: ${{ inputs.min-score }}
        INPUT_LANG: ${{ inputs.lang }}
        INPUT_SEED: ${{ inputs.seed }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: |
        options=(--format=github "--lang=$INPUT_LANG" "--seed=$INPUT_SEED")
        if [ -n "$INPUT_MIN_SCORE" ]; then options+=("--min-score=$INPUT_MIN_SCORE"); fi
        read -ra exercises <<<"${INPUT_EXERCISES//$'\n'/ }"
        for exercise in "${exercises[@]}"; do options+=("--exercise=$exercise"); done
        while read -r report; do
          if [ -n "$report" ]; then options+=("--format=$report"); fi
        done <<<"$INPUT_REPORTS"
        "${INPUT_BINARY:-$RUNNER_TEMP/bareme/bin/bareme}" check "${options[@]}" -- "$INPUT_ASSIGNMENT" "$INPUT_PATH"
