#!/usr/bin/env bash
# The given nvcc gives the messages that misuse.cu expects, and no others.
set -euo pipefail
cd "$(dirname "$0")"
nvcc=$1

messages() { "$nvcc" -I../include -fdevice-syntax-only -c -o /dev/null "$@" misuse.cu 2>&1 | grep -E '[): ] (error|warning)' || true; }

expect() {
  local expected=$1 words=$2 lines=$3
  (($(grep -cF -- "$words" <<<"$lines") == expected)) && return
  printf 'expected %s with "%s" in:\n%s\n' "$expected" "$words" "$lines"
  exit 1
}

old=$(messages -std=c++17)
expect 1 'needs C++20' "$old"
expect 1 error "$old"

new=$(messages -std=c++20)
while read -r count words; do
  expect "$count" "$words" "$new"
done < <(sed -n 's,.*; *// ,,p' misuse.cu | sort | uniq -c)
expect "$(grep -c '; *// ' misuse.cu)" : "$new"
