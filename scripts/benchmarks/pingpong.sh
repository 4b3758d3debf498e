# shellcheck shell=bash disable=SC2154
# The ping-pong beside its peers.

# measure_latency BYTES: adds one run of commbench and of each peer to their series.
measure_latency() {
  local size=$1
  ours pingpong --sizes "$size" >ours.csv
  column median_us <ours.csv >>"median$size.list"
  column mean_us <ours.csv >>"mean$size.list"

  peer osu_latency -m "$size:$size" | as_csv | column mean_us >>"osu$size.list"
  imb_at "$size" pingpong | as_csv | column mean_us >>"imb$size.list"
  peer NPmpich2 -l "$size" -u "$size" -p 0 -n 1000 -o "$work/np.out" >/dev/null
  as_csv <np.out | column best_us >>"netpipe$size.list"
}

# series_with_lowest_median SERIES...
series_with_lowest_median() {
  local series
  for series; do
    echo "$(median_of "$series") $series"
  done | sort -g | awk 'NR == 1 { print $2 }'
}

# latency_row BYTES
latency_row() {
  local size=$1 series lowest_peer cells=()
  local our_median=median$size.list our_mean=mean$size.list osu=osu$size.list
  local peers=("$osu" "imb$size.list" "netpipe$size.list")
  for series in "$our_median" "$our_mean" "${peers[@]}"; do
    cells+=("$(median_of "$series")")
  done
  lowest_peer=$(series_with_lowest_median "${peers[@]}")
  cells+=("$(ratio "$our_median" "$lowest_peer")" "$(ratio "$our_mean" "$osu")")
  cells+=("$(spread "$our_median")" "$(spread "$osu")")
  row "$size" "${cells[@]}"
}

part_latency() {
  local size sizes=(8 1024 65536)
  for _ in {1..31}; do
    for size in "${sizes[@]}"; do
      measure_latency "$size"
    done
  done
  local times=("our median" "our mean" OSU IMB NetPIPE)
  heading bytes "${times[@]}" "median / lowest peer" "mean / OSU" "our spread" "OSU's spread"
  for size in "${sizes[@]}"; do
    latency_row "$size"
  done
}

# duration_row TITLE OUR_SERIES PEERS_SERIES
duration_row() { row "$1" "$(median_of "$2") s" "$(median_of "$3") s" "$(ratio "$2" "$3" 2)"; }

part_sweep() {
  local size our_us imb_us
  for _ in {1..5}; do
    timed ours.list ours pingpong >/dev/null
    timed osu.list peer osu_latency >/dev/null
  done
  for _ in {1..3}; do
    timed across.list ours_across pingpong >ours.csv
    timed imb.list peer_across '^ +4194304' IMB-MPI1 pingpong >imb.out
  done

  heading "1 B..4 MiB" commbench peer ratio
  duration_row "shared memory, beside OSU" ours.list osu.list
  duration_row "1 Gbit, beside IMB" across.list imb.list
  for size in 1048576 2097152 4194304; do
    our_us=$(column median_us "$size" <ours.csv)
    imb_us=$(as_csv <imb.out | column mean_us "$size")
    row "1 Gbit, $size bytes" "$our_us us" "$imb_us us" "$(calc "$our_us / $imb_us" 4)"
  done
}

# The lab's link carries 95.6% of its rate as payload, and lets the first 32 KiB after a pause through at once.
part_floor() {
  local size wire_mb_per_s=119.5 burst_bytes=32768 mb_per_s
  for _ in {1..5}; do
    ours_across pingpong --floor --sizes 1M,2M,4M >ours.csv
    for size in 1048576 2097152 4194304; do
      grep -v ',mpi,' ours.csv | column mb_per_s "$size" >>"$size.list"
    done
  done
  heading "raw TCP at 1 Gbit" MB/s "over the wire" "allowing for the burst"
  for size in 1048576 2097152 4194304; do
    mb_per_s=$(median_of "$size.list" 4)
    row "$size bytes" "$mb_per_s" "$(calc "$mb_per_s / $wire_mb_per_s" 4)" \
      "$(calc "$mb_per_s / $wire_mb_per_s * (1 - $burst_bytes / $size)" 4)"
  done
}

# latency_with_delay NS: the median time of 8 bytes, when each send is delayed.
latency_with_delay() { ours pingpong --sizes 8 "${preload_tamper[@]}" --env "TAMPER_DELAY=8:$1" | column median_us; }

part_delay() {
  local ns plain_us delayed_us read_back_us error
  heading "planted delay" "read back" error
  for ns in 20000 200000; do
    for _ in {1..9}; do
      plain_us=$(latency_with_delay 0)
      delayed_us=$(latency_with_delay "$ns")
      calc "$delayed_us - $plain_us" 6 >>"$ns.list"
    done
    read_back_us=$(median_of "$ns.list" 6)
    error=$(calc "100 * ($read_back_us * 1000 / $ns - 1)" 2)
    row "$((ns / 1000)) us" "$(median_of "$ns.list" 5) us" "$error%"
  done
}

# This runs its arguments as a command, and prints that command's peak resident memory in MB.
print_peak_memory='
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, close_fds=False)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6)'

part_memory() {
  local our_mb osu_mb
  local each_rank=(mpiexec.mpich -n 2 python3 -c "$print_peak_memory")
  our_mb=$(on_one_host "${each_rank[@]}" "$commbench" pingpong --sizes 1..1K --duration 10s 2>>log | largest)
  osu_mb=$(on_one_host env LD_LIBRARY_PATH="$work/lib" "${each_rank[@]}" "$work/osu_latency" -m 1:1024 | largest)
  heading "largest rank of a 10 s soak" "OSU's rank" difference
  row "$(calc "$our_mb") MB" "$(calc "$osu_mb") MB" "$(calc "$our_mb - $osu_mb") MB"
}

# steps DELAYS: the sizes at which one run on shared memory names a step.
steps() {
  tampered pingpong --mpi mpich --format json --env "TAMPER_DELAY=$1" |
    jq -r '[.findings[] | select(.kind == "step") | .bytes | tostring] | join(" ")'
}

part_steps() {
  local last_fast_size own_steps found=0 invented=0
  # A long delay of every message hides the library's own steps.
  local any_size=99999999 delay_ns=20000
  for _ in {1..20}; do
    last_fast_size=$((100 + RANDOM))
    if [[ $(steps "$last_fast_size:$delay_ns,$any_size:$((2 * delay_ns))") == "$((last_fast_size + 1))" ]]; then
      found=$((found + 1))
    fi
    if [[ -n $(steps "$any_size:$delay_ns") ]]; then
      invented=$((invented + 1))
    fi
    steps 0:0 | tr ' ' '\n' >>own.list
  done
  own_steps=$(sed '/^$/d' own.list | sort -n | uniq -c | xargs)
  heading "in 20 runs" result
  row "a planted step, found alone and to the byte" "$found"
  row "a step named where there is none" "$invented"
  row "the library's own steps (runs, bytes)" "$own_steps"
}

# fails_its_checks CMD...: commbench exits with 1 when it finds wrong data. Any other failure does not count.
fails_its_checks() {
  local status=0
  "$@" >/dev/null || status=$?
  ((status == 1))
}

part_corruption() {
  local command caught_on_one_host caught_across
  local flip=("${preload_tamper[@]}" --env TAMPER_FLIP=1000 --env TAMPER_RANK=0)
  heading "one wrong bit in 1,000 messages" "caught in 20 runs, one host" "at 1 Gbit"
  for command in pingpong bandwidth allpairs allreduce; do
    caught_on_one_host=0
    caught_across=0
    for _ in {1..20}; do
      if fails_its_checks ours "$command" -n 2 "${flip[@]}"; then
        caught_on_one_host=$((caught_on_one_host + 1))
      fi
      if fails_its_checks ours_across "$command" "${flip[@]}"; then
        caught_across=$((caught_across + 1))
      fi
    done
    row "$command" "$caught_on_one_host" "$caught_across"
  done
}
