# Written by `bareme export github`. The grader and the assignment are in .bareme/.
name: bareme

on: [push, workflow_dispatch]

permissions:
  contents: read

concurrency:
  group: bareme-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install what is missing
        run: |
          missing=$(@PACKAGES@)
          if [ -n "$missing" ]; then
            sudo apt-get update
            echo "$missing" | xargs sudo apt-get install -y --no-install-recommends
          fi
      - name: bareme check
        run: |
          chmod +x .bareme/bin/bareme
          .bareme/bin/bareme check .bareme . @OPTIONS@ --format github --format "html=$RUNNER_TEMP/bareme.html"
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: bareme
          path: ${{ runner.temp }}/bareme.html
          if-no-files-found: ignore
