#!/bin/sh
# For `git bisect run`. It skips a commit that does not build, is inconclusive, or fails with no case slower.
#
# Copy this and the good commit's program out of the repository, and have a `rowbench` on PATH to be the judge.
# Select the case that got slower, and set the threshold to about half its slowdown, so that both answers are clear:
#
#     git bisect start BAD_COMMIT GOOD_COMMIT
#     git bisect run sh ../bisect.sh ../good --impl tuned --filter scan/inclusive_sum/f32 --threshold 10 --require-gpu
good=$1
shift
cmake -S . -B build-bisect -G Ninja -DROWBENCH_TESTS=OFF || exit 125
cmake --build build-bisect --target rowbench || exit 125
verdict=$(rowbench ab "$good" build-bisect/rowbench --out "$(mktemp -d)" "$@" | tail -n 1)
echo "$verdict"
case $verdict in
  PASS:*) exit 0 ;;
  "FAIL: "[1-9]*) exit 1 ;;
  *) exit 125 ;;
esac
