# shellcheck shell=bash disable=SC2154
# Each kernel beside its counterparts in OSU and IMB: whether the figures agree, and how long a sweep takes.

# A kernel is written as on the command line.
streams=(bandwidth "bandwidth --bidirectional")
collectives=(alltoall reduce allreduce reduce-scatter bcast gather scatter allgather)

# A counterpart in OSU is a program, with any arguments that it needs.
declare -A osu_counterpart=(
  [pingpong]=osu_latency
  [bandwidth]=osu_bw
  ["bandwidth --bidirectional"]=osu_bibw
  [alltoall]=osu_alltoall
  [alltoallv]=osu_alltoallv
  [reduce]=osu_reduce
  [allreduce]=osu_allreduce
  ["reduce-scatter"]=osu_reduce_scatter_block
  [bcast]=osu_bcast
  [gather]=osu_gather
  [scatter]=osu_scatter
  [allgather]=osu_allgather
  [barrier]=osu_barrier
  # Our put also makes its window with MPI_Win_create, and completes each put with MPI_Win_flush.
  [put]="osu_put_latency -w create -s flush"
)

declare -A imb_counterpart=(
  [bandwidth]=uniband
  ["bandwidth --bidirectional"]=biband
  [alltoall]=alltoall
  [reduce]=reduce
  [allreduce]=allreduce
  ["reduce-scatter"]=reduce_scatter_block
  [bcast]=bcast
  [gather]=gather
  [scatter]=scatter
  [allgather]=allgather
  [sendrecv]=sendrecv
)

# osu_size KERNEL BYTES: OSU's reduce-scatter counts the whole vector, which is two of our blocks.
osu_size() {
  if [[ $1 == reduce-scatter ]]; then
    echo $((2 * $2))
  else
    echo "$2"
  fi
}

# The next three functions take KERNEL and BYTES, run once on one host, and print the figure.

our_figure() {
  local kernel=$1 size=$2 command
  read -ra command <<<"$kernel"
  if [[ $kernel != barrier ]]; then
    command+=(--sizes "$size")
  fi
  # OSU reduces integers.
  if [[ $kernel == *reduce* ]]; then
    command+=(--type int32)
  fi
  # The figure follows the size, except that a barrier has no size.
  on_one_host "$commbench" "${command[@]}" --mpi mpich --format osu 2>>log | awk '
    /^ *[0-9]/ && NF == 1 { print $1 }
    /^ *[0-9]/ && NF > 1 { print $2 }'
}

osu_figure() {
  local kernel=$1 size command
  size=$(osu_size "$kernel" "$2")
  read -ra command <<<"${osu_counterpart[$kernel]}"
  if [[ $kernel != barrier ]]; then
    command+=(-m "$size:$size")
  fi
  peer "${command[@]}" | awk '/^ *[0-9]/ { print $NF }'
}

# The first five columns of IMB are the bytes, the repetitions, t_min, t_max and t_avg, which is the figure.
imb_figure() { imb_at "$2" "${imb_counterpart[$1]}" | awk '/^ *[0-9]/ { print $5 }'; }

# agreement_row KERNEL PEER: PEER is osu or imb. A cell has our figure over the peer's, and the peer's spread.
agreement_row() {
  local kernel=$1 peer_name=$2 size cells=()
  for size in 8 65536; do
    forget_series
    for _ in {1..11}; do
      our_figure "$kernel" "$size" >>ours.list
      "${peer_name}_figure" "$kernel" "$size" >>peer.list
    done
    cells+=("$(ratio ours.list peer.list) ($(spread peer.list))")
    if [[ $kernel == barrier ]]; then
      cells+=("")
      break
    fi
  done
  row "$kernel" "${cells[@]}"
}

part_agreement() {
  local kernel
  heading "ours / OSU's (OSU's spread)" "8 B" "64 KiB"
  for kernel in pingpong "${streams[@]}" "${collectives[@]}" barrier; do
    agreement_row "$kernel" osu
  done
}

# agreement_row_if_present KERNEL PEER: an older binary, given as COMMBENCH_BINARY, may lack the kernel.
agreement_row_if_present() {
  if "$commbench" "$1" --help >/dev/null 2>&1; then
    agreement_row "$@"
  else
    row "$1" "not in this binary" ""
  fi
}

part_agreement_more() {
  heading "ours / OSU's, or IMB's for sendrecv (the peer's spread)" "8 B" "64 KiB"
  agreement_row_if_present alltoallv osu
  agreement_row_if_present put osu
  agreement_row_if_present sendrecv imb
}

# sweep_row KERNEL POWER: our default sweep ends at 2 to the POWER bytes, so the peers are told to end there too.
sweep_row() {
  local kernel=$1 power=$2
  local last_size=$((1 << power))
  local command osu_last_size our_seconds faster_peer_seconds
  read -ra command <<<"$kernel"
  osu_last_size=$(osu_size "$kernel" "$last_size")

  forget_series
  for _ in {1..3}; do
    timed ours.list ours_across "${command[@]}" >/dev/null
  done
  timed osu.list peer_across "^$osu_last_size " "${osu_counterpart[$kernel]}" -m ":$osu_last_size" >/dev/null
  timed imb.list peer_across "^ +$last_size " IMB-MPI1 -msglog "$power" "${imb_counterpart[$kernel]}" >/dev/null

  our_seconds=$(median_of ours.list)
  faster_peer_seconds=$(sort -g osu.list imb.list | head -1)
  local times=("$our_seconds s" "$(median_of osu.list) s" "$(median_of imb.list) s")
  row "$kernel" "${times[@]}" "$(calc "$our_seconds / $faster_peer_seconds" 2)"
}

part_sweeps() {
  local kernel
  heading "default sweep at 1 Gbit" commbench OSU IMB "over the faster peer"
  for kernel in "${streams[@]}"; do
    sweep_row "$kernel" 22
  done
  for kernel in "${collectives[@]}"; do
    sweep_row "$kernel" 20
  done
}
