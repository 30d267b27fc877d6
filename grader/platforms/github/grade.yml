name: Grade

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: grade-${{ github.ref }}
  cancel-in-progress: true

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      NOTEBOOK: @NOTEBOOK@
      TARGETS: @TARGETS@
      WHEEL: @WHEEL@
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false

      - name: Install the grader
        run: bash .github/grader/install.sh "$WHEEL" "$RUNNER_TEMP/grader"

      - name: Grade the notebook
        run: >-
          "$RUNNER_TEMP/grader/bin/grader" check "$NOTEBOOK" --assignment "$TARGETS" --github
          --html "$RUNNER_TEMP/feedback/feedback.html" --junit "$RUNNER_TEMP/feedback/junit.xml"

      - name: Keep the feedback page
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: feedback
          path: ${{ runner.temp }}/feedback
