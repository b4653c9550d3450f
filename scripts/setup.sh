# shellcheck shell=bash
# Sourced by the other scripts: installs what the build needs, and builds. It writes only to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ROWBENCH_BUILD:-$root/build}

say() { printf 'rowbench: %s\n' "$*" >&2; }

# Installs those of the given Debian packages that are missing. Where it may not, it names them and fails.
install_packages() {
  local package missing=() as_root=()
  if ! command -v apt-get >/dev/null; then
    say "there is no apt here, so it is up to you to have the equivalents of: $*"
    return 0
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "installing missing packages: ${missing[*]}"
  if ((EUID != 0)); then
    as_root=(sudo)
    [[ -t 0 ]] || as_root+=(-n)
  fi
  # Two scripts that run side by side take turns, since apt would refuse the second.
  if ! { flock 9 && "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" 9<&-; } \
    9<"$root/scripts/setup.sh" >&2; then
    say "could not install them; as root, run: apt-get install ${missing[*]}"
    return 2
  fi
}

has_nvidia_gpu() {
  local device
  [[ -e /dev/nvidia0 || -e /proc/driver/nvidia/gpus ]] && return 0
  for device in /sys/bus/pci/devices/*; do
    grep -qs 0x10de "$device/vendor" && grep -qs '^0x03' "$device/class" && return 0
  done
  return 1
}

has_gpu_code() { grep -qx ROWBENCH_HAS_CUDA:INTERNAL=ON "$build/CMakeCache.txt"; }

install_dependencies() {
  local packages=(libgtest-dev libgmock-dev libbenchmark-dev nlohmann-json3-dev libcli11-dev libfmt-dev libpcre2-dev
    zlib1g-dev)
  command -v c++ >/dev/null || packages+=(g++)
  command -v cmake >/dev/null || packages+=(cmake)
  command -v ninja >/dev/null || packages+=(ninja-build)
  install_packages "${packages[@]}"
  # Optional, so it is tried for a new build folder only: with no network, each try would cost a wait.
  [[ -e $build/CMakeCache.txt ]] || install_packages libzip-dev || say "going on without libzip, so .npz files will be refused"
}

# Configures build/, keeping any options that it already has. CMAKE_ARGS may hold more.
configure() {
  local more
  install_dependencies
  read -ra more <<<"${CMAKE_ARGS:-}"
  [[ -e $build/CMakeCache.txt ]] || more+=(-G Ninja)
  cmake -S "$root" -B "$build" "$@" "${more[@]}" >&2 || return 2
  if has_nvidia_gpu && ! has_gpu_code; then
    say "this machine has an NVIDIA GPU, but no CUDA Toolkit (nvcc) from 12.4 up was found, so no GPU code is built."
    say "install it from https://developer.nvidia.com/cuda-downloads, or set CUDAToolkit_ROOT to where it is."
  fi
}

# Builds the given targets.
compile() { cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2 || return 2; }
