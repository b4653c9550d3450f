# Save as .github/workflows/gate.yml. It expects a self-hosted runner with the label `gpu`, the build's
# dependencies, and no other job on its GPU. To lint it, list that label under `self-hosted-runner` in
# .github/actionlint.yaml. With `--policy new/gate-policy.json`, a pull request can accept its own slowdown.
name: Regression gate
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    # Leave out forks, whose code would run on your machine.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
          fetch-depth: 2
      # NEW is the pull request merged into its base branch, so its first parent differs by the pull request alone.
      - id: parent
        run: echo "sha=$(git -C new rev-parse HEAD^1)" >>"$GITHUB_OUTPUT"
      - uses: actions/checkout@v4
        with:
          ref: ${{ steps.parent.outputs.sha }}
          path: old

      - name: Build both
        run: |
          for side in old new; do
            cmake -S "$side" -B "$side/build" -G Ninja -DROWBENCH_CUDA=ON -DROWBENCH_TESTS=OFF
            cmake --build "$side/build" --target rowbench
          done

      - name: Compare
        run: |
          new/build/rowbench ab old/build/rowbench new/build/rowbench \
            --suite headline --impl tuned --require-gpu \
            --out "$RUNNER_TEMP/gate" --format markdown >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: gate
          path: ${{ runner.temp }}/gate
