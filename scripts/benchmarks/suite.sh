# shellcheck shell=bash disable=SC2154
# All pairs, the collectives and acceptance.

in_lab() { "$lab" run "$commbench" "$@" --mpi openmpi --format csv 2>>log; }
range() { sort -g | awk '{ v[NR] = $1 } END { printf "%.4g to %.4g", v[1], v[NR] }'; }
# The host lists of CSV rows have no commas here, so columns can be counted.
rates_from() { awk -F, -v hosts="$1" '$3 ~ hosts && $6 == 1048576 { print $8 }' pairs.csv | range; }

part_pairs() {
  heading "all pairs" figure
  "$lab" up 8 100mbit
  timed parallel.list in_lab allpairs --hosts 'node[01-08]' >pairs.csv
  row "8 hosts at 100mbit (11.95 MB/s of payload), every direction" "$(rates_from node) MB/s"
  timed serial.list in_lab allpairs --hosts 'node[01-08]' --serial >/dev/null
  row "parallel rounds over --serial" "$(middle parallel.list) s / $(middle serial.list) s = $(ratio parallel.list serial.list 2)"
  "$lab" slow-tx node03 50mbit
  in_lab allpairs --hosts 'node[01-08]' >pairs.csv
  row "node03 sending at half rate: its row, and all others" "$(rates_from node03), and $(rates_from 'node0[^3]') MB/s"
  "$lab" up 64 10mbit
  timed large.list in_lab allpairs --hosts 'node[01-64]' --sizes 8,128K >pairs.csv
  row "64 hosts at 10mbit, at 8 B and 128 KiB" "$(($(wc -l <pairs.csv) - 1)) rows in $(middle large.list) s"
}

part_imbalance() {
  local late
  heading --imbalance wait_us cost_us
  for late in 20ms 200ms; do
    ours_across allreduce --sizes 8 --imbalance "$late" >ours.csv
    row "$late" "$(column wait_us <ours.csv)" "$(column cost_us <ours.csv)"
  done
}

# Each of our kernels, with its counterparts in OSU and IMB.
counterparts=("pingpong osu_latency pingpong" "bandwidth osu_bw uniband" "bandwidth,--bidirectional osu_bibw biband" "alltoall osu_alltoall alltoall" "reduce osu_reduce reduce"
  "allreduce osu_allreduce allreduce" "reduce-scatter osu_reduce_scatter_block reduce_scatter_block" "bcast osu_bcast bcast" "gather osu_gather gather"
  "scatter osu_scatter scatter" "allgather osu_allgather allgather" "barrier osu_barrier barrier")

part_agreement() {
  local entry kernel osu size flags theirs cells
  heading "ours / OSU's (OSU's spread)" "8 B" "64 KiB"
  for entry in "${counterparts[@]}"; do
    read -r kernel osu _ <<<"$entry"
    cells=()
    for size in 8 65536; do
      rm -f ./*.list
      flags=(--sizes "$size") theirs=$size
      [[ $kernel != reduce-scatter ]] || theirs=$((2 * size))
      [[ $kernel != *reduce* ]] || flags+=(--type int32)
      [[ $kernel != barrier ]] || flags=()
      for _ in {1..11}; do
        # shellcheck disable=SC2086
        here "$commbench" ${kernel/,/ } "${flags[@]}" --mpi mpich --format osu 2>>log | awk '/^ *[0-9]/ { print $(NF > 1 ? 2 : 1) }' >>ours.list
        # shellcheck disable=SC2046
        peer "$osu" $([[ $kernel == barrier ]] || echo "-m $theirs:$theirs") | awk '/^ *[0-9]/ { print $NF }' >>osu.list
      done
      cells+=("$(ratio ours.list osu.list) ($(spread osu.list))")
      [[ $kernel != barrier ]] || { cells+=("") && break; }
    done
    row "${kernel/,/ }" "${cells[@]}"
  done
}

part_sweeps() {
  local entry kernel osu imb top
  heading "default sweep at 1 Gbit" commbench OSU IMB "over the faster peer"
  for entry in "${counterparts[@]:1:10}"; do
    read -r kernel osu imb <<<"$entry"
    rm -f ./*.list
    top=20
    [[ $kernel != bandwidth* ]] || top=22
    # shellcheck disable=SC2086
    for _ in 1 2 3; do timed ours.list ours_across ${kernel/,/ } >/dev/null; done
    # OSU's reduce-scatter counts the whole vector, which is two of our blocks.
    set -- $((1 << top))
    [[ $kernel != reduce-scatter ]] || set -- $((2 << top))
    LAST="^$1 " timed osu.list peer_across "$osu" -m ":$1" >/dev/null
    LAST="^ +$((1 << top)) " timed imb.list peer_across IMB-MPI1 -msglog "$top" "$imb" >/dev/null
    row "${kernel/,/ }" "$(middle ours.list) s" "$(middle osu.list) s" "$(middle imb.list) s" "$(calc "$(middle ours.list) / $(sort -g osu.list imb.list | head -1)" 2)"
  done
}

part_acceptance() {
  local hosts
  heading acceptance time
  "$lab" up 8 100mbit
  for _ in 1 2 3; do
    timed full.list in_lab accept --hosts 'node[01-08]' >/dev/null
    timed quick.list in_lab accept --hosts 'node[01-08]' --quick >/dev/null
  done
  row "8 hosts at 100mbit" "$(middle full.list) s"
  row "the same with --quick" "$(middle quick.list) s"
  for hosts in 08 64; do
    "$lab" up "${hosts#0}" 10mbit
    for _ in 1 2 3; do timed "$hosts.list" in_lab accept --hosts "node[01-$hosts]" --quick >/dev/null; done
  done
  row "--quick at 10mbit: 64 hosts over 8" "$(middle 64.list) s / $(middle 08.list) s = $(ratio 64.list 08.list 2)"
}
