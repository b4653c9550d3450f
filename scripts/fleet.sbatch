#!/usr/bin/env bash
#SBATCH --job-name=rowbench
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --no-kill
#SBATCH --time=2:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --output=rowbench-%j.log
#
# Runs rowbench on every GPU of every node of the allocation, then makes the fleet's page.
#
#   sbatch --nodes=16 --gpus-per-node=8 scripts/fleet.sbatch [flags of `rowbench run`]
#   sbatch --nodes=16 --gpus-per-node=8 scripts/fleet.sbatch qualify [its flags]
#
# ROWBENCH (default: build/rowbench) and ROWBENCH_OUT (default: results/fleet-JOB) must lie where all nodes
# see them. The second must be new or empty, and gets fleet.html and each node's NODE/ and NODE.log. Each node runs
# --device all, unless the flags hold --device or --cpu-only. The job fails if a GPU is wrong, slow or missing.
set -euo pipefail

refuse() {
  printf 'fleet.sbatch: %s\n' "$*" >&2
  exit 2
}

[[ -v SLURM_JOB_NODELIST ]] || refuse "there is no allocation; submit this script with sbatch"
rowbench=${ROWBENCH:-build/rowbench}
out=${ROWBENCH_OUT:-results/fleet-$SLURM_JOB_ID}
command -v "$rowbench" >/dev/null || refuse "there is no program $rowbench; build it, or set ROWBENCH"
# An earlier job's report would stand in for a node that gives none now.
[[ -z $(ls -A "$out" 2>/dev/null) ]] || refuse "$out is not empty; set ROWBENCH_OUT to a new folder"
mkdir -p "$out"

command=run
if [[ ${1:-} == run || ${1:-} == qualify ]]; then
  command=$1
  shift
fi

devices=(--device all)
gpus_per_node=0
IFS=, read -ra kinds <<<"${SLURM_GPUS_PER_NODE:-0}" # Such as "8", or "volta:3,kepler:1".
for kind in "${kinds[@]}"; do gpus_per_node=$((gpus_per_node + ${kind##*:})); done
for flag in "$@"; do
  case $flag in
    --out | --out=*) refuse "each node needs a folder of its own; set ROWBENCH_OUT in place of --out" ;;
    --cpu-only | --device | --device=*) devices=() gpus_per_node=0 ;;
  esac
done

# A step for each node, so that one which dies or hangs takes no other with it.
mapfile -t nodes < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
steps=()
for node in "${nodes[@]}"; do
  srun --nodes=1 --ntasks=1 --nodelist="$node" --cpu-bind=none \
    "$rowbench" "$command" "${devices[@]}" "$@" --label "node=$node" --out "$out/$node" >"$out/$node.log" 2>&1 &
  steps+=($!)
done

# Slurm sends USR1 shortly before the time limit. The runs are stopped, to leave time for the page.
trap 'echo "The time limit is near: stopping the runs." >&2; kill "${steps[@]}" 2>/dev/null || true' USR1
until wait; do :; done

exec "$rowbench" report "$out" --out "$out/fleet.html" --fail-on-outlier \
  --expect-gpus "$gpus_per_node" --expect-host "${nodes[@]}"
