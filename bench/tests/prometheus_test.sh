#!/usr/bin/env bash
# Serves the given rowbench's exports through a real node exporter to a real Prometheus, and asks it every query of
# the dashboard and of the alert rules. The servers have a network namespace with only loopback, and end with this script.
set -euo pipefail

if (($$ != 1)); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  exec "${as_root[@]}" unshare --net --pid --kill-child "$0" "$(realpath "$1")"
fi

program=$1
root=$(realpath "$(dirname "$0")/../..")
monitoring=$root/bench/render/export/monitoring
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  tail -n 10 ./*.log >&2
  exit 1
}

# Stores part of an H100's report as $1/$2.json, as if host $2 had just run it, after the jq filter $3.
store() {
  mkdir -p "$1"
  jq --arg host "$2" ".context += {host_name: \$host, date: (now | todate)} | .rowbench.device.uuid = \$host |
    .benchmarks |= .[:20] | ${3:-.}" \
    "$root/docs/results/h100.json" >"$1/$2.json"
}

api() { curl --silent --show-error --fail --noproxy '*' --get "http://127.0.0.1:9090/api/v1/$1" "${@:2}"; }

# Prints the jq filter $2 of each series that the query $1 gives, sorted and on one line.
ask() { api query --data-urlencode "query=$1" | jq --raw-output "[.data.result[] | $2 | tostring] | sort | join(\" \")"; }

expect() { [[ $2 == "$3" ]] || fail "$1 gave '$2', not '$3'"; }

# A fleet with one of each fault, and a file from each of two suites of one GPU and from a plain program.
store fleet good
store fleet fine
store fleet slow '.rowbench.ceilings.copy = .rowbench.ceilings.theoretical / 2'
store fleet old '.context.date = (now - 100 * 86400 | todate)'
store fleet full '.rowbench.skipped = [{name: .benchmarks[0].name, reason: "no memory"}] | del(.benchmarks[0])'
store fleet blind '.rowbench += {verdict: "cpu_only", device: null} | .benchmarks = []'
echo '{' >fleet/cut.json
store passed twice '.rowbench.suite = "quick"'
store failed twice '.rowbench += {verdict: "fail", failed: [{name: "a/case", reason: "wrong"}]}'
jq --null-input '{context: {date: (now | todate), host_name: "box", executable: "./sets"},
                  benchmarks: [{name: "insert/8", real_time: 250}]}' >plain.json

mkdir unfit
jq '.context += {host_name: "unfit", date: (now | todate)} |
  .rowbench.health += {verdict: "FAULTY", findings: [{severity: "faulty", kind: "xid", detail: "Xid 79"},
                                                     {severity: "warning", kind: "ecc", detail: "1 corrected"}]}' \
  "$root/docs/results/h100-qualify.json" >unfit/unfit.json

mkdir textfiles
{
  "$program" export fleet --format prometheus --summary --expect-host gone >textfiles/fleet.prom
  for source in passed/twice.json failed/twice.json unfit/unfit.json plain.json; do
    "$program" export "$source" --format prometheus >"textfiles/${source%%[/.]*}.prom"
  done
} 2>export.log
for file in textfiles/*; do promtool check metrics <"$file"; done

# A scrape may take no longer than its interval, and a busy machine needs more than a second.
cat >prometheus.yml <<CONF
global: { scrape_interval: 5s, evaluation_interval: 1s }
rule_files: ["$monitoring/alerts.yml"]
scrape_configs: [{ job_name: node, static_configs: [{ targets: ["127.0.0.1:9100"] }] }]
CONF
ip link set lo up
prometheus-node-exporter --web.listen-address=127.0.0.1:9100 --collector.disable-defaults --collector.textfile \
  --collector.textfile.directory=textfiles 2>exporter.log &
prometheus --web.listen-address=127.0.0.1:9090 --config.file=prometheus.yml --storage.tsdb.path=data 2>prometheus.log &

echo "Each fault fires its alert"
wanted="CasesSkipped:full FleetFinding:blind FleetFinding:full FleetFinding:gone FleetFinding:old FleetFinding:slow \
GpuFaulty:unfit GpuFinding:unfit NoGpuCode:blind ReportUnreadable: RunFailed:twice RunFailed:unfit \
RunStale:old SlowMemory:slow"
for _ in {1..100}; do
  firing=$(ask 'ALERTS{alertstate="firing"}' '.metric | .alertname[8:] + ":" + .host' 2>/dev/null) || true
  [[ $firing == "$wanted" ]] && break
  sleep 0.3
done
expect "The alerts" "$firing" "$wanted"
expect "The rules' health" "$(api rules | jq --raw-output '[.data.groups[].rules[].health] | unique | join(" ")')" ok

echo "No series is lost to a collision"
expect "The collector's error flag" "$(ask node_textfile_scrape_error '.value[1]')" 0
expect "The count of series" "$(ask 'count({__name__=~"rowbench_.+"})' '.value[1]')" "$(cat textfiles/* | grep -c ^rowbench)"
expect "The plain file's time" "$(ask 'rowbench_case_duration_seconds{suite="sets"} * 1e9' '.value[1] | tonumber | round')" 250

echo "Each query of the dashboard gives data"
declare -A answers
while IFS=$'\t' read -r title query; do
  answers[$title]=$(ask "${query//\$host/.*}" '.value[1]') || fail "Prometheus refused the query of '$title'"
  [[ -n ${answers[$title]} ]] || fail "the query of '$title' gave nothing"
done < <(jq --raw-output '.panels[] | "\(.title)\t\(.targets[].expr)"' "$monitoring/dashboard.json")
expect "Runs that did not pass" "${answers["Runs that did not pass"]}" 3
expect "Skipped cases" "${answers["Skipped cases"]}" 1
expect "Age of the oldest run" "$((${answers["Age of the oldest run"]%.*} / 86400))" 100
expect "Findings in all fleets" "${answers["Findings in all fleets"]}" 6

# Grafana turns label_values(METRIC, LABEL) into this request.
read -r metric label < <(jq --raw-output \
  '.templating.list[].query | capture("label_values\\((?<m>.+), (?<l>.+)\\)") | "\(.m) \(.l)"' "$monitoring/dashboard.json")
expect "The list of hosts" "$(api "label/$label/values" --data-urlencode "match[]=$metric" | jq --raw-output '.data | join(" ")')" \
  "blind box fine full good old slow twice unfit"

echo "${#answers[@]} panels and the alerts work under Prometheus $(prometheus --version | awk 'NR == 1 { print $3 }')"
