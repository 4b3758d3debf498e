# shellcheck shell=bash disable=SC2154
# Each kernel beside its counterparts in OSU and IMB: whether the figures agree, and how long a sweep takes.

# A kernel is written as on the command line.
streams=(bandwidth "bandwidth --bidirectional")
collectives=(alltoall reduce allreduce reduce-scatter bcast gather scatter allgather)
uneven=(alltoallv alltoallw allgatherv gatherv scatterv reduce-scatterv)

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
  [alltoallw]=osu_alltoallw
  [allgatherv]=osu_allgatherv
  [gatherv]=osu_gatherv
  [scatterv]=osu_scatterv
  ["reduce-scatterv"]=osu_reduce_scatter
  # OSU's grid needs three ranks. This graph gives each of two ranks one neighbour, as ours does.
  [halo]="osu_neighbor_alltoall -N graph:pair.graph"
  ["halo --collective allgather"]="osu_neighbor_allgather -N graph:pair.graph"
  [startup]=osu_init
  ["pingpong --pairs all"]=osu_multi_lat

  ["pingpong --mode persistent"]=osu_latency_persistent
  ["bandwidth --mode persistent"]=osu_bw_persistent
  ["bandwidth --bidirectional --mode persistent"]=osu_bibw_persistent
  ["pingpong --layout strided"]="osu_latency -D vect:16:8"
  ["pingpong --threads 2"]="osu_latency_mt -t 2:2"

  ["allreduce --mode nonblocking"]=osu_iallreduce
  ["reduce --mode nonblocking"]=osu_ireduce
  ["reduce-scatter --mode nonblocking"]=osu_ireduce_scatter_block
  ["reduce-scatterv --mode nonblocking"]=osu_ireduce_scatter
  ["alltoall --mode nonblocking"]=osu_ialltoall
  ["alltoallv --mode nonblocking"]=osu_ialltoallv
  ["alltoallw --mode nonblocking"]=osu_ialltoallw
  ["allgather --mode nonblocking"]=osu_iallgather
  ["allgatherv --mode nonblocking"]=osu_iallgatherv
  ["bcast --mode nonblocking"]=osu_ibcast
  ["gather --mode nonblocking"]=osu_igather
  ["gatherv --mode nonblocking"]=osu_igatherv
  ["scatter --mode nonblocking"]=osu_iscatter
  ["scatterv --mode nonblocking"]=osu_iscatterv
  ["barrier --mode nonblocking"]=osu_ibarrier
  ["halo --mode nonblocking"]="osu_ineighbor_alltoall -N graph:pair.graph"

  [put]="osu_put_latency -w create -s flush"
  ["put --win allocate"]="osu_put_latency -w allocate -s flush"
  ["put --sync lock"]="osu_put_latency -w create -s lock"
  ["put --sync fence"]="osu_put_latency -w create -s fence"
  ["put --sync pscw"]="osu_put_latency -w create -s pscw"
  ["put --measure bandwidth"]="osu_put_bw -w create -s flush"
  ["put --measure bidirectional --sync pscw"]="osu_put_bibw -w create -s pscw"
  [get]="osu_get_latency -w create -s flush"
  ["get --measure bandwidth"]="osu_get_bw -w create -s flush"
  [accumulate]="osu_acc_latency -w create -s flush -T mpi_int"
  ["get-accumulate"]="osu_get_acc_latency -w create -s flush"
  ["fetch-and-op"]="osu_fop_latency -w create -s flush -T mpi_int"
  ["compare-and-swap"]="osu_cas_latency -w create -s flush -T mpi_int"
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
  [exchange]=exchange
  [pingping]=pingping
)

# osu_size KERNEL BYTES: OSU's reduce-scatter counts the whole vector, which is two of our blocks.
# Its strided message counts the gaps, which are as large as the data.
osu_size() {
  if [[ $1 == reduce-scatter* || $1 == *strided ]]; then
    echo $((2 * $2))
  else
    echo "$2"
  fi
}

agreement_launches=${AGREEMENT_LAUNCHES:-11}
agreement_sizes=(8 65536)

# The size of these kernels cannot be chosen.
has_one_size() { [[ $1 =~ ^(barrier|startup|fetch-and-op|compare-and-swap) ]]; }

# figure_of KERNEL: takes the figure of the last size from a table of OSU or IMB. Some of OSU's begin at 1 byte.
figure_of() {
  local name=mean_us
  if [[ $1 =~ bandwidth|bidirectional ]]; then
    name=mb_per_s
  fi
  as_csv | column "$name" | tail -1
}

# our_table KERNEL BYTES: runs once, and prints the figures as OSU defines them.
our_table() {
  local kernel=$1 size=$2 command
  read -ra command <<<"$kernel"
  if ! has_one_size "$kernel"; then
    command+=(--sizes "$size")
  fi
  # OSU combines integers.
  if [[ $kernel =~ reduce|accumulate ]]; then
    command+=(--type int32)
  fi
  if [[ $kernel == startup ]]; then
    command+=(--launches 1)
  fi
  if [[ $across == true ]]; then
    "$lab" run "$commbench" "${command[@]}" --mpi mpich --hosts node01,node02 -n 2 --format osu 2>>log
  else
    on_one_host "$commbench" "${command[@]}" --mpi mpich -n 2 --format osu 2>>log
  fi
}

# peer_table BYTES PROGRAM ARGUMENT...
peer_table() {
  if [[ $across == true ]]; then
    peer_across "^ *$1 " "${@:2}"
  else
    peer "${@:2}"
  fi
}

# osu_table KERNEL BYTES
osu_table() {
  local kernel=$1 size command
  size=$(osu_size "$kernel" "$2")
  read -ra command <<<"${osu_counterpart[$kernel]}"
  if ! has_one_size "$kernel"; then
    command+=(-m "$size:$size")
  fi
  peer_table "$size" "${command[@]}"
}

# imb_table KERNEL BYTES
imb_table() {
  echo "$2" >size.txt
  peer_table "$2" IMB-MPI1 -msglen "$work/size.txt" "${imb_counterpart[$1]}"
}

# agreement_row KERNEL: its counterpart is OSU's if there is one, and otherwise IMB's.
# A cell has our figure over the peer's, and then our spread and the peer's.
agreement_row() {
  local kernel=$1 peer_name=imb size launch cells=()
  if [[ -v "osu_counterpart[$kernel]" ]]; then
    peer_name=osu
  fi
  printf '0, 1\n1, 0\n' >pair.graph
  for size in "${agreement_sizes[@]}"; do
    forget_series
    for ((launch = 0; launch < agreement_launches; launch++)); do
      our_table "$kernel" "$size" | figure_of "$kernel" >>ours.list
      "${peer_name}_table" "$kernel" "$size" | figure_of "$kernel" >>peer.list
    done
    cells+=("$(ratio ours.list peer.list) ($(spread ours.list), $(spread peer.list))")
    if has_one_size "$kernel"; then
      cells+=("")
      break
    fi
  done
  row "$kernel" "${peer_name^^}" "${cells[@]}"
}

# agreement_table TITLE KERNEL...
agreement_table() {
  local kernel
  heading "$1: ours / the peer's (our spread, its spread)" peer "8 B" "64 KiB"
  for kernel in "${@:2}"; do
    agreement_row "$kernel"
  done
}

# The ranks are on one host, unless a part sets this.
across=false

part_agreement() { agreement_table "shared memory" pingpong "${streams[@]}" "${collectives[@]}" barrier; }

part_agreement_more() {
  agreement_table "shared memory" pingping sendrecv exchange halo "halo --collective allgather" "${uneven[@]}" \
    startup "pingpong --pairs all" "pingpong --layout strided" \
    {pingpong,bandwidth,"bandwidth --bidirectional"}" --mode persistent"
  # Threads that share a core measure only the scheduler.
  if (($(nproc) >= 4)); then
    agreement_row "pingpong --threads 2"
  fi
}

part_agreement_nonblocking() {
  local kernels=("${collectives[@]}" "${uneven[@]}" barrier halo)
  agreement_table "shared memory" "${kernels[@]/%/ --mode nonblocking}"
}

part_agreement_one_sided() {
  agreement_table "shared memory" put "put --win allocate" "put --sync "{lock,fence,pscw} \
    {put,get}" --measure bandwidth" "put --measure bidirectional --sync pscw" \
    get accumulate get-accumulate fetch-and-op compare-and-swap
}

part_agreement_across() {
  local across=true
  agreement_table "1 Gbit" pingping exchange allgatherv "allreduce --mode nonblocking" put get "put --sync fence"
}

# overlap_row KERNEL BYTES: an overlap may well be zero, so the two are shown side by side.
overlap_row() {
  local kernel="$1 --mode nonblocking" size=$2 launch
  forget_series
  for ((launch = 0; launch < agreement_launches; launch++)); do
    our_table "$kernel" "$size" | as_csv | column overlap_percent | tail -1 >>ours.list
    osu_table "$kernel" "$size" | as_csv | column overlap_percent | tail -1 >>peer.list
  done
  row "$1 of $size bytes" "$(range <ours.list)" "$(range <peer.list)"
}

part_agreement_overlap() {
  local across
  for across in false true; do
    heading "overlap in percent; between hosts: $across" commbench OSU
    overlap_row allreduce 65536
    overlap_row alltoall 65536
  done
}

# These are the kernels for which MPICH takes a large buffer from malloc in each call. In OSU, glibc then returns
# the pages to the system each time, unless it is told to keep some.
part_agreement_kept_heap() {
  local -x MALLOC_TOP_PAD_=$((64 << 20))
  agreement_table "with MALLOC_TOP_PAD_" accumulate get-accumulate reduce-scatter{,v}" --mode nonblocking"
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
