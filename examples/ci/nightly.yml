# Save as .github/workflows/nightly.yml. It keeps the reports on the runner's disk, and fails when they get slower.
name: Nightly benchmarks
on:
  schedule:
    - cron: "0 3 * * *"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  nightly:
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    env:
      HISTORY: /var/lib/rowbench/nightly
      SINCE: "2026-01-01" # Move it past a slowdown to accept that.
    steps:
      - uses: actions/checkout@v4

      - name: Build
        run: |
          cmake -S . -B build -G Ninja -DROWBENCH_CUDA=ON -DROWBENCH_TESTS=OFF
          cmake --build build --target rowbench

      - name: Run
        run: |
          build/rowbench run --suite headline --impl tuned --label commit="${GITHUB_SHA:0:12}" \
            --out "$HISTORY/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"

      - name: Judge the history
        if: ${{ !cancelled() }}
        run: |
          build/rowbench report "$HISTORY" --since "$SINCE" --fail-on-step \
            --out "$RUNNER_TEMP/history.html" --format json >"$RUNNER_TEMP/history.json"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: history
          path: ${{ runner.temp }}/history.*
