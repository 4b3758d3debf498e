# shellcheck shell=bash disable=SC2154
# The ping-pong beside its peers.

part_latency() {
  local size name
  for _ in {1..31}; do
    for size in 8 1024 65536; do
      ours pingpong --sizes "$size" >ours.csv
      column median_us <ours.csv >>"median$size.list"
      column mean_us <ours.csv >>"mean$size.list"
      peer osu_latency -m "$size:$size" | as_csv | column mean_us >>"osu$size.list"
      echo "$size" >size.txt
      peer IMB-MPI1 -msglen "$work/size.txt" pingpong | as_csv | column mean_us >>"imb$size.list"
      peer NPmpich2 -l "$size" -u "$size" -p 0 -n 1000 -o "$work/np.out" >/dev/null
      as_csv <np.out | column best_us >>"netpipe$size.list"
    done
  done
  heading bytes "our median" "our mean" OSU IMB NetPIPE "median / lowest peer" "mean / OSU" "our spread" "OSU's spread"
  for size in 8 1024 65536; do
    name=$(for name in osu imb netpipe; do echo "$(middle "$name$size.list") $name"; done | sort -g | awk 'NR == 1 { print $2 }')
    row "$size" "$(middle "median$size.list")" "$(middle "mean$size.list")" "$(middle "osu$size.list")" "$(middle "imb$size.list")" "$(middle "netpipe$size.list")" \
      "$(ratio "median$size.list" "$name$size.list")" "$(ratio "mean$size.list" "osu$size.list")" "$(spread "median$size.list")" "$(spread "osu$size.list")"
  done
}

part_sweep() {
  local size
  for _ in {1..5}; do
    timed ours.list ours pingpong >/dev/null
    timed osu.list peer osu_latency >/dev/null
  done
  for _ in {1..3}; do
    timed across.list ours_across pingpong >ours.csv
    LAST='^ +4194304' timed imb.list peer_across IMB-MPI1 pingpong >imb.out
  done
  heading "1 B..4 MiB" commbench peer ratio
  row "shared memory, beside OSU" "$(middle ours.list) s" "$(middle osu.list) s" "$(ratio ours.list osu.list 2)"
  row "1 Gbit, beside IMB" "$(middle across.list) s" "$(middle imb.list) s" "$(ratio across.list imb.list 2)"
  for size in 1048576 2097152 4194304; do
    set -- "$(column median_us "$size" <ours.csv)" "$(as_csv <imb.out | column mean_us "$size")"
    row "1 Gbit, $size bytes" "$1 us" "$2 us" "$(calc "$1 / $2" 4)"
  done
}

part_delay() {
  local ns
  heading "planted delay" "read back" error
  for ns in 20000 200000; do
    for _ in {1..9}; do
      set -- "$(ours pingpong --sizes 8 --env "LD_PRELOAD=$work/tamper.so" --env TAMPER_DELAY=8:0 | column median_us)"
      set -- "$1" "$(ours pingpong --sizes 8 --env "LD_PRELOAD=$work/tamper.so" --env "TAMPER_DELAY=8:$ns" | column median_us)"
      calc "$2 - $1" 6 >>"$ns.list"
    done
    row "$((ns / 1000)) us" "$(middle "$ns.list" 5) us" "$(calc "100 * ($(middle "$ns.list" 6) * 1000 / $ns - 1)" 2)%"
  done
}

part_memory() {
  local peak=(python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, close_fds=False)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)')
  set -- "$(here mpiexec.mpich -n 2 "${peak[@]}" "$commbench" pingpong --sizes 1..1K --duration 10s 2>>log | sort -g | tail -1)" \
    "$(here env LD_LIBRARY_PATH="$work/lib" mpiexec.mpich -n 2 "${peak[@]}" "$work/osu_latency" -m 1:1024 | sort -g | tail -1)"
  heading "largest rank of a 10 s soak" "OSU's rank" difference
  row "$(calc "$1") MB" "$(calc "$2") MB" "$(calc "$1 - $2") MB"
}

# steps DELAYS: the sizes at which one run on shared memory names a step.
steps() {
  here "$commbench" pingpong --mpi mpich --format json --env "LD_PRELOAD=$work/tamper.so" --env "TAMPER_DELAY=$1" 2>>log |
    jq -r '[.findings[] | select(.kind == "step") | .bytes] | map(tostring) | join(" ")'
}

part_steps() {
  local limit found=0 invented=0
  for _ in {1..20}; do
    # A long delay of every message hides the library's own steps.
    limit=$((100 + RANDOM))
    [[ $(steps "$limit:20000,99999999:40000") != "$((limit + 1))" ]] || found=$((found + 1))
    [[ -z $(steps 99999999:20000) ]] || invented=$((invented + 1))
    steps 0:0 | tr ' ' '\n' >>own.list
  done
  heading "in 20 runs" result
  row "a planted step, found alone and to the byte" "$found"
  row "a step named where there is none" "$invented"
  row "the library's own steps (runs, bytes)" "$(grep . own.list | sort -n | uniq -c | xargs)"
}

part_corruption() {
  local command caught flip=(--env "LD_PRELOAD=$work/tamper.so" --env TAMPER_FLIP=1000 --env TAMPER_RANK=0)
  heading "one wrong bit in 1,000 messages" "caught in 20 runs, one host" "at 1 Gbit"
  for command in pingpong bandwidth allpairs allreduce; do
    caught=(0 0)
    for _ in {1..20}; do
      ours "$command" -n 2 "${flip[@]}" >/dev/null || caught[0]=$((caught[0] + ($? == 1)))
      ours_across "$command" "${flip[@]}" >/dev/null || caught[1]=$((caught[1] + ($? == 1)))
    done
    row "$command" "${caught[@]}"
  done
}
