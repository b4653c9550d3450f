#!/usr/bin/env bash
# Tests scripts/fleet.sbatch and scripts/qualify-node with the given rowbench and the test programs of its build,
# on a Slurm cluster of three nodes that are all this machine. The cluster lives in namespaces of its own: it has only loopback, and ends when this script does.
set -euo pipefail

if (($$ != 1)); then
  as_root=()
  ((EUID == 0)) || as_root=(sudo)
  exec "${as_root[@]}" unshare --net --uts --pid --mount-proc --kill-child "$0" "$(realpath "$1")"
fi

program=$1
script=$(realpath "$(dirname "$0")/../../scripts/fleet.sbatch")
support=$(dirname "$program")/bench/tests/support
cluster=$(mktemp -d)
trap 'rm -rf "$cluster"' EXIT
cd "$cluster"
export SLURM_CONF=$cluster/slurm.conf

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 ./*.log ./*/*.log >&2
  exit 1
}

# Waits up to a minute for a command to succeed.
await() {
  for _ in {1..300}; do
    "$@" && return
    sleep 0.2
  done
  fail "waiting for: $*"
}

nodes_are_idle() { [[ $(sinfo --noheader --states=idle --format=%D) == 3 ]]; }

start_cluster() {
  hostname localhost
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # With 127.0.0.1 alone, getaddrinfo takes IPv4 to be absent.
  cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$cluster/munge.socket
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool-%n
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd-%n.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
GresTypes=gpu
Prolog=$cluster/check-node
NodeName=node[1-3] NodeHostname=localhost NodeAddr=127.0.0.1 Port=[17001-17003] CPUs=2 RealMemory=1000 Gres=gpu:toy:1,gpu:tin:1
PartitionName=all Nodes=ALL Default=YES
CONF
  printf 'Name=gpu Type=%s File=/dev/%s\n' toy null tin zero >gres.conf # Slurm takes any device file for a GPU.
  # It stands for /etc/default/rowbench, and does nothing until there are settings.
  printf '#!/bin/bash\nset -a\nsource %q/settings 2>/dev/null || exit 0\nexec %q\n' "$cluster" "${script%/*}/qualify-node" >check-node
  chmod +x check-node
  mungekey --keyfile munge.key
  munged --foreground --force --key-file munge.key --socket "$cluster/munge.socket" --pid-file munged.pid \
    --seed-file munged.seed 2>munged.log &
  await test -S munge.socket
  slurmctld -D 2>slurmctld.log &
  for node in node{1..3}; do slurmd -D -N "$node" 2>"$node.log" & done
  await nodes_are_idle
}

# Submits a job named $1 on $2 nodes, and prints its exit code.
submit() {
  ROWBENCH_OUT=$1 sbatch --quiet --wait --job-name="$1" --nodes="$2" --output="$1.log" "$script" \
    "${@:3}" --primitive scan --shape 100x100 --impl host >/dev/null && echo 0 || echo $?
}

# Writes a program named $1 that runs the shell code $2, and then rowbench.
wrap() {
  printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$2" "$program" >"$1"
  chmod +x "$1"
}

expect() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2'"; }

start_cluster

echo "A node that passes"
[[ $(ROWBENCH=$program submit healthy 1 --cpu-only) == 0 ]] || fail "the job failed"
expect healthy.log "1 host on which no GPU code ran: none failed"
expect healthy/fleet.html "<td>node1</td>"

echo "A folder that holds earlier reports"
[[ $(ROWBENCH=$program submit healthy 1 --cpu-only) == 2 ]] || fail "the job was not refused"
expect healthy.log "healthy is not empty"

echo "Nodes without the GPUs that they should have"
wrap blind "export CUDA_VISIBLE_DEVICES="
[[ $(ROWBENCH=$cluster/blind submit gpuless 2) == 1 ]] || fail "the job did not fail"
expect gpuless.log "2 GPUs on 2 hosts: 2 failed"
expect gpuless/node2.log "no GPU can be used"

echo "Each run is given all its node's GPUs, and the page is told how many"
wrap recorder "echo \"GPUs \$CUDA_VISIBLE_DEVICES: \$*\"; exit"
[[ $(SBATCH_GPUS_PER_NODE=toy:1,tin:1 ROWBENCH=$cluster/recorder submit recorded 3) == 0 ]] || fail "the job failed"
expect recorded/node3.log "GPUs 0,1: run --device all"
expect recorded.log "--expect-gpus 2 --expect-host node1 node2 node3"

echo "A node that dies, and one that hangs until the time is up"
wrap unreliable "case \$1-\$SLURMD_NODENAME in run-node2) kill -KILL \$\$ ;; run-node3) exec sleep 600 ;; esac"
ROWBENCH=$cluster/unreliable submit troubled 3 --cpu-only >exit_code &
await grep -qs "CPU ONLY" troubled/node1.log
scancel --name=troubled --batch --signal=USR1
await test -s exit_code
[[ $(<exit_code) == 1 ]] || fail "the job did not fail"
expect troubled.log "MISSING node2"
expect troubled.log "MISSING node3"
expect troubled.log "1 host on which no GPU code ran: 2 missing"
expect troubled/fleet.html "it gave no report"

echo "A fleet that is qualified"
stand_ins() {
  printf '%s=%q\n' ROWBENCH "$support/rowbench_faulty" LD_LIBRARY_PATH "$support" STAND_IN_GPUS "$1" STAND_IN_NVML "${2:-}" \
    ROWBENCH_STATE "$cluster/qualified" ROWBENCH_FLAGS "--seconds 0.1" SLURM_CONF "$SLURM_CONF"
}
(set -a && eval "$(stand_ins sound)" && ROWBENCH_OUT=fit sbatch --quiet --wait --output=fit.log "$script" qualify --seconds 0.1) ||
  fail "the job failed"
expect fit/fleet.html '<p class="verdict">Healthy</p>'

reason_of() { sinfo --noheader --nodes="$1" --format=%E; }
job_on() { sbatch --quiet --nodelist="$1" --output=/dev/null "${@:3}" --wrap="touch $2"; }

echo "The prolog lets a job on to a sound GPU, passes over a busy one, and over a job without GPUs"
stand_ins sound >settings
job_on node1 ran --gpus=1 --wait
expect qualified/gpus-0.log "HEALTHY: Stand-in"
stand_ins faults processes=1 >settings
job_on node1 ran-beside --gpus=1 --wait
expect qualified/gpus-0.log "UNTESTED: train.py"
stand_ins faults >settings
job_on node1 ran-without --wait
[[ -e ran && -e ran-beside && -e ran-without && $(reason_of node1) == none ]] || fail "a job was held back"

echo "Two prologs on one GPU take turns"
stand_ins sound >settings
SLURMD_NODENAME=node1 SLURM_JOB_ID=901 SLURM_JOB_GPUS=0 ./check-node &
SLURMD_NODENAME=node1 SLURM_JOB_ID=902 SLURM_JOB_GPUS=0 ./check-node || fail "the second prolog failed"
wait $! || fail "the first prolog failed"

echo "It drains a node with the reason, and keeps the job off it"
stand_ins "sound faults" >settings
job_on node2 misplaced --gpus=2 --job-name=misplaced
is_held() { [[ $(squeue --noheader --name=misplaced --format=%T/%r) == PENDING/*held* ]]; }
await is_held
[[ $(reason_of node2) == "rowbench: GPU 1 faulty: work on the GPU failed"* ]] || fail "node2's reason is '$(reason_of node2)'"
[[ ! -e misplaced ]] || fail "the job ran"

echo "As a health check, it drains a node whose GPUs cannot be used, or whose program is gone"
stand_ins closed >settings
SLURMD_NODENAME=node3 ./check-node && fail "the check passed"
[[ $(reason_of node3) == "rowbench: GPU 0 untested: opening the GPU failed"* ]] || fail "node3's reason is '$(reason_of node3)'"
echo ROWBENCH=absent >>settings
SLURMD_NODENAME=node1 ./check-node && fail "the check passed"
[[ $(reason_of node1) == "rowbench: it did not run: "*"not found" ]] || fail "node1's reason is '$(reason_of node1)'"

echo "It drains a node whose GPU hangs the start, before Slurm would kill it"
wrap stuck "exec sleep 600"
printf '%s\n' "ROWBENCH=$cluster/stuck" ROWBENCH_PATIENCE=1 >>settings
SLURMD_NODENAME=node1 ./check-node && fail "the check passed"
[[ $(reason_of node1) == "rowbench: no answer within 1 s" ]] || fail "node1's reason is '$(reason_of node1)'"

echo "The scripts work under $(sinfo --version)"
