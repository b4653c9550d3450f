#!/usr/bin/env bash
# test.sh commands|cases|report PROGRAM
set -euo pipefail
here=$(dirname "$0")
program=$2
export OMP_WAIT_POLICY=passive

exits_with() {
  local status=0
  "$program" "${@:2}" || status=$?
  [[ $status == "$1" ]] || { echo "'${*:2}' exited with $status, not $1" && exit 1; }
}

commands() {
  exits_with 0 check --suite quick --impl direct,prepared --seed 2 --time-limit 100 --junit junit.xml
  exits_with 0 check --primitive differences
  exits_with 0 check --suite quick --primitive borrowed --type f32
  exits_with 0 check --in-process --cpu-only --primitive differences --shape 5x5:rising
  exits_with 0 run --primitive differences,scan --variant adjacent,inclusive_sum --type f32 --shape 50x50 \
    --filter '/50x50/' --label key=value --min-bandwidth 0 --out out
  exits_with 1 check --impl wrong --shape 3x3
  exits_with 2 run --impl none
  if "$program" check --require-gpu --impl host --primitive scan --shape 1x1; then
    exits_with 0 check --device 0 --primitive differences --shape 900x9:gpu,9x900:gpu_shifted,30x30:closed_form
    exits_with 0 run --device 0 --primitive differences,borrowed --shape 900x900:gpu --out out
  fi
}

# Each line of the list is a suite, a command and a case.
cases() {
  local suite kept='/(host|reference)$'
  [[ $("$program" --version) == *'no CUDA'* ]] || kept=.
  for suite in quick standard headline full sweep small; do
    "$program" list --suite $suite | sed "s/^/$suite run /" || true
    "$program" list --suite $suite --check | sed "s/^/$suite check /" || true
  done | sort >listed.txt
  gzip -dc "$here/cases.txt.gz" | grep -E "$kept" | sort >released.txt
  test -s released.txt
  comm -23 released.txt listed.txt | head | sed 's/^/gone: /' | (! grep .)
}

report() {
  exits_with 0 compare "$here/report.json" "$here/report.json"
  exits_with 0 report "$here/report.json" --out page.html
  "$program" export "$here/report.json" --format csv >report.csv
  [[ $(grep -c '/f32/' report.csv) == "$(grep -c '"run_type"' "$here/report.json")" ]]
}

case $1 in
  commands) commands ;;
  cases) cases ;;
  report) report ;;
esac
