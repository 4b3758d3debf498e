# shellcheck shell=bash
# What the other scripts share. Source it; it is not a command.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# MPI builds and peers live outside the checkout, so that clones share them.
cache=${COMMBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/commbench-dev}
export COMMBENCH_CACHE=$cache PATH=$PATH:/usr/local/go/bin:/usr/sbin:/sbin

say() { printf '%s\n' "$*" >&2; }
die() {
  say "$(basename "$0"): $*"
  exit 1
}
have() { command -v "$1" >/dev/null; }
as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# apt_install PACKAGE...: installs those that are missing, saying so first.
apt_install() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_install NAME SPEC...: a conda-forge environment at $cache/NAME.
conda_install() {
  local prefix=$cache/$1
  shift
  [[ -e $prefix/.complete ]] && return 0
  say "Installing from conda-forge into $prefix: $*"
  rm -rf "$prefix"
  micromamba create -q -y -r "$cache/mamba" -p "$prefix" --override-channels -c conda-forge "$@" >&2
  touch "$prefix/.complete"
}

# Any Go from 1.21 on fetches the release that go.mod names.
need_go() {
  have gcc || { have apt-get && apt_install gcc libc6-dev; } || die "a C compiler is needed to build commbench: install gcc"
  if ! have go && have micromamba; then
    conda_install go go-nocgo
    export PATH=$PATH:$cache/go/bin CGO_ENABLED=1 CC=gcc
  fi
  have go || die "Go is needed to build commbench: see https://go.dev/doc/install"
}

build() {
  need_go
  (cd "$root" && go build -o bin/commbench ./cmd/commbench)
}

stop_jobs() {
  jobs -p | xargs -r kill 2>/dev/null || true
  wait 2>/dev/null || true
}

# start_lab NAME: builds, and sets $commbench, $lab and a folder $work. The lab and the folder go when the script ends.
start_lab() {
  ((EUID == 0)) || die "the lab needs root"
  build
  work=$(mktemp -d)
  lab=$root/scripts/vcluster commbench=$work/commbench
  cp "$root/bin/commbench" "$commbench"
  export VCLUSTER=$1$$
  trap 'stop_jobs; "$lab" down; rm -rf "$work"' EXIT
}

median() { printf '%s\n' "$@" | sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }
