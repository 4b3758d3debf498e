# shellcheck shell=bash
# What the other scripts share. Source it; it is not a command.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# MPI builds and peers live outside the checkout, so that clones share them.
cache=${COMMBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/commbench-dev}
export COMMBENCH_CACHE=$cache
export PATH=$PATH:/usr/local/go/bin:/usr/sbin:/sbin

say() { printf '%s\n' "$*" >&2; }

die() {
  say "$(basename "$0"): $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

is_root() { ((EUID == 0)); }

as_root() {
  if is_root; then
    "$@"
  else
    sudo "$@"
  fi
}

# apt_install PACKAGE...: installs those that are missing, saying so first.
apt_install() {
  local package status missing=()
  for package; do
    status=$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null || true)
    if [[ $status != installed ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi
  say "Installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_install NAME SPEC...: makes a conda-forge environment at $cache/NAME, unless it is there already.
conda_install() {
  local prefix=$cache/$1
  shift
  if [[ -e $prefix/.complete ]]; then
    return
  fi
  say "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  micromamba create -q -y -r "$cache/mamba" -p "$prefix" --override-channels -c conda-forge "$@" >&2
  touch "$prefix/.complete"
}

need_gcc() {
  local advice="a C compiler is needed to build commbench: install gcc"
  if have gcc; then
    return
  fi
  have apt-get || die "$advice"
  apt_install gcc libc6-dev || die "$advice"
}

# commbench needs Go 1.27. By default an older Go fetches that release, which go.mod names.
need_go() {
  need_gcc
  if ! have go && have micromamba; then
    conda_install go go-nocgo
    export PATH=$PATH:$cache/go/bin
    export CGO_ENABLED=1 CC=gcc
  fi
  have go || die "Go is needed to build commbench: see https://go.dev/doc/install"
}

build() {
  need_go
  (
    cd "$root" || exit
    go build -o bin/commbench ./cmd/commbench
  )
}

# Ends the script's own background jobs.
stop_jobs() {
  jobs -p | xargs -r kill 2>/dev/null || true
  wait 2>/dev/null || true
}

# start_lab NAME: prepares for measuring in a lab, which is removed with all its files when the script ends. It sets
#   $lab        the command that controls the lab
#   $work       an empty folder
#   $commbench  the binary to measure: the one that COMMBENCH_BINARY names, or else a new build of this checkout
start_lab() {
  local binary=${COMMBENCH_BINARY:-}
  is_root || die "the lab needs root"
  if [[ -z $binary ]]; then
    build
    binary=$root/bin/commbench
  fi
  [[ -f $binary && -x $binary ]] || die "COMMBENCH_BINARY names $binary, which is not an executable file"

  lab=$root/scripts/vcluster
  work=$(mktemp -d)
  export VCLUSTER=$1$$
  trap 'stop_jobs; "$lab" down; rm -rf "$work"' EXIT

  # A copy is measured, so that a build during the run changes nothing.
  commbench=$work/commbench
  cp "$binary" "$commbench"
}

# median NUMBER...
median() {
  printf '%s\n' "$@" | sort -g | awk '
    { sorted[NR] = $1 }
    END {
      lower = sorted[int((NR + 1) / 2)]
      upper = sorted[int(NR / 2) + 1]
      print (lower + upper) / 2
    }'
}

# row CELL...: prints a row of a Markdown table.
row() {
  printf '| %s ' "$@"
  echo '|'
}

# header CELL...: prints the first two lines of a Markdown table.
header() {
  row "$@"
  row "${@/*/---}"
}
