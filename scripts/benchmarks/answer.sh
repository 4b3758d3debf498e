# shellcheck shell=bash disable=SC2154
# The time to an answer, from the start of a command to its end, beside IMB-MPI1 over the same sizes.

answer_runs=${ANSWER_RUNS:-7}

# The kernels that IMB-MPI1 runs by default. It has other names for two of them.
shared_kernels=(
  pingpong pingping sendrecv exchange allreduce reduce reduce-scatterv reduce-scatter
  allgather allgatherv gather gatherv scatter scatterv alltoall alltoallv bcast barrier
)

# imb_name KERNEL
imb_name() {
  case $1 in
    reduce-scatterv) echo reduce_scatter ;;
    reduce-scatter) echo reduce_scatter_block ;;
    *) echo "$1" ;;
  esac
}

# last_power KERNEL: our default sweep ends at 2 to this power bytes.
last_power() {
  case $1 in
    pingpong | pingping) echo 22 ;;
    *) echo 20 ;;
  esac
}

# answer_row KERNEL
answer_row() {
  local kernel=$1 run power name
  power=$(last_power "$kernel")
  name=$(imb_name "$kernel")
  forget_series
  for ((run = 0; run < answer_runs; run++)); do
    timed ours.list ours "$kernel" -n 2 >/dev/null
    timed imb.list peer IMB-MPI1 -msglog "$power" "$name" >/dev/null
  done
  duration_row "$kernel" ours.list imb.list
}

part_answer() {
  local kernel run
  heading "shared memory" commbench IMB ratio
  for ((run = 0; run < answer_runs; run++)); do
    timed ours.list ours pingpong --sizes 8 >/dev/null
    timed imb.list imb_at 8 pingpong >/dev/null
  done
  duration_row "pingpong at 8 B alone" ours.list imb.list
  for kernel in "${shared_kernels[@]}"; do
    answer_row "$kernel"
  done
}

part_whole_suite() {
  heading "every form of the suite" time
  timed local.list ours suite -n 2 >/dev/null
  row "shared memory" "$(median_of local.list) s"
  timed across.list ours_across suite >/dev/null
  row "1 Gbit" "$(median_of across.list) s"
}

part_answer_suite() {
  local kernel run only="" imb=(IMB-MPI1 -msglog 20)
  for kernel in "${shared_kernels[@]}"; do
    only+=${only:+,}$kernel
    imb+=("$(imb_name "$kernel")")
  done
  # IMB-MPI1 has only the first form of each kernel.
  local suite=(suite --only "$only" --sizes 1..1M --mode blocking --layout contiguous --threads 1 --counts even)

  heading "the kernels of IMB-MPI1, 1 B..1 MiB" commbench IMB ratio
  for ((run = 0; run < answer_runs; run++)); do
    timed ours.list ours "${suite[@]}" -n 2 >/dev/null
    timed imb.list peer "${imb[@]}" >/dev/null
  done
  duration_row "shared memory" ours.list imb.list

  forget_series
  timed ours.list ours_across "${suite[@]}" >/dev/null
  peer_seconds=600 timed imb.list peer_across 'entering MPI_Finalize' "${imb[@]}" >/dev/null
  duration_row "1 Gbit" ours.list imb.list
}
