# shellcheck shell=bash disable=SC2154
# How the parts run commbench and its peers. The current folder is $work, and messages go to the file "log" there.

# The peers were built for other libraries of MPICH's ABI, and find Debian's under the names that they want.
copy_peers() {
  local osu=$cache/mvapich/libexec/osu-micro-benchmarks/mpi name
  cp "$osu"/{pt2pt,pt2pt/persistent,collective,one-sided,startup}/osu_* .
  cp "$cache/intel/bin/IMB-MPI1" .
  cp "$(command -v NPmpich2)" .
  mkdir lib
  for name in libmpi.so.0 libmpi.so.12; do
    ln -s /usr/lib/*/libmpich.so.12 "lib/$name"
  done
}

# It is linked with no MPI library, so that it serves any library of MPICH's ABI.
build_tamper() {
  mpicc.mpich -O2 -fPIC -c "$root/scripts/tamper.c"
  cc -shared -o tamper.so tamper.o
  preload_tamper=(--env "LD_PRELOAD=$work/tamper.so")
}

# on_one_host CMD...: the libraries make their own choice of transport.
on_one_host() { "$lab" run env -u UCX_TLS -u UCX_NET_DEVICES -u OMPI_MCA_mpi_yield_when_idle "$@"; }

# tampered ARGUMENT...: runs commbench on one host, with tamper.c in its ranks.
tampered() { on_one_host "$commbench" "$@" "${preload_tamper[@]}" 2>>log; }

# These three run commbench and print CSV: on one host, between two hosts, and on the hosts that the arguments name.
ours() { on_one_host "$commbench" "$@" --mpi mpich --format csv 2>>log; }
ours_across() { "$lab" run "$commbench" "$@" --mpi mpich --hosts node01,node02 -n 2 --format csv 2>>log; }
ours_in_lab() { "$lab" run "$commbench" "$@" --mpi openmpi --format csv 2>>log; }

# peer PROGRAM ARGUMENT...: runs two ranks on one host.
peer() { on_one_host env LD_LIBRARY_PATH="$work/lib" mpiexec.mpich -bind-to core -n 2 "$work/$1" "${@:2}" 2>>log; }

# peer_across LAST_LINE PROGRAM ARGUMENT...: runs a rank on each of two hosts.
# MPICH over UCX can hang in MPI_Finalize between hosts. So the peer is ended once it has printed a line that the
# pattern LAST_LINE matches, or else after $peer_seconds or a minute, which is then less than its true time.
peer_across() {
  local last_line=$1
  local program=("$work/$2" "${@:3}")
  local ranks=(-n 1 taskset -c 0 "${program[@]}" : -n 1 taskset -c 1 "${program[@]}")
  mkfifo peer.pipe
  "$lab" run env LD_LIBRARY_PATH="$work/lib" mpiexec.mpich -hosts node01,node02 "${ranks[@]}" >peer.pipe 2>>log &
  local launcher=$!

  # This waits without polling, which would take a core from a rank.
  timeout "${peer_seconds:-60}" sed -uE "/$last_line/q" <peer.pipe || true
  kill "$launcher" 2>/dev/null || true
  wait "$launcher" || true
  rm peer.pipe
}

# imb_at BYTES BENCHMARK: runs IMB on one host, at one size.
imb_at() {
  echo "$1" >size.txt
  peer IMB-MPI1 -msglen "$work/size.txt" "$2"
}
