# shellcheck shell=bash disable=SC2154
# How often a comparison is wrong, and how soon it is right.
#
# ITSELF_RUNS is how often a build is compared with itself (default: 100).

nemesis_twice() {
  on_one_host "$commbench" compare pingpong --mpi "a=$cache/nemesis" --mpi "b=$cache/nemesis" "$@" 2>>log
}

# Adds the verdict of each row of the report to a series.
keep_verdicts() { grep -oE '  (same|faster|slower|inconclusive)\b' report.txt >>verdicts.list; }

# share_of VERDICT: the percentage of all rows that got it.
share_of() {
  local matching all
  matching=$(grep -c "$1" verdicts.list || true)
  all=$(wc -l <verdicts.list)
  echo "$(calc "100 * $matching / $all")%"
}

part_itself() {
  local runs=${ITSELF_RUNS:-100} run different=0 all_same=0
  for ((run = 0; run < runs; run++)); do
    timed time.list nemesis_twice >report.txt
    # The table has the pooled ranges too.
    if grep -qE '  (faster|slower)$' report.txt; then
      different=$((different + 1))
    fi
    if ! grep -q inconclusive report.txt; then
      all_same=$((all_same + 1))
    fi
    keep_verdicts
  done
  heading "a build against itself, $runs times" "different anywhere" "same everywhere" "rows of same" "median time"
  row ch3:nemesis "$different" "$all_same" "$(share_of same)" "$(median_of time.list) s"
}

# With this TAMPER_DELAY, every send reads the clock as a delayed one does, but does not wait.
no_delay=2147483647:0

# Prints a TAMPER_DELAY that holds each size back by a tenth of its time.
delays_of_a_tenth() {
  local sweep=(pingpong --sizes '1..4M*4' --launches 15 --mpi "$cache/nemesis")
  tampered "${sweep[@]}" --env "TAMPER_DELAY=$no_delay" --format csv >ours.csv || return
  # A tenth of a microsecond is 100 ns.
  paste <(column bytes <ours.csv) <(column median_us <ours.csv) |
    awk '{ printf "%d:%d\n", $1, 100 * $2 }' |
    paste -sd,
}

part_planted() {
  local delays caught=0
  delays=$(delays_of_a_tenth)
  local slow_b=("${preload_tamper[@]}" --env "a:TAMPER_DELAY=$no_delay" --env "b:TAMPER_DELAY=$delays")
  for _ in {1..20}; do
    timed time.list nemesis_twice "${slow_b[@]}" >report.txt
    if grep -q 'b is slower than a' report.txt && ! grep -qE '  faster$' report.txt; then
      caught=$((caught + 1))
    fi
    keep_verdicts
  done
  heading "a 10% slow-down of all sends, 20 times" "called slower" "rows called slower" "median time"
  row ch3:nemesis "$caught" "$(share_of slower)" "$(median_of time.list) s"
}

# time_osu_on BUILD: adds a default run of osu_latency, on that build of MPICH, to the build's series.
time_osu_on() {
  local build=$1
  local launcher=("$cache/$build/bin/mpiexec" -bind-to core -n 2)
  mkdir -p "$build"
  ln -sf "$cache/$build"/lib/libmpi*.so.12 "$build/libmpi.so.0"
  timed "$build.list" on_one_host env LD_LIBRARY_PATH="$work/$build" "${launcher[@]}" "$work/osu_latency" >/dev/null
}

part_builds() {
  local sizes=8,40K,200K verdicts osu_seconds
  local comparison=(compare pingpong --mpi "sock=$cache/sock" --mpi "nemesis=$cache/nemesis" --sizes "$sizes")
  for _ in {1..3}; do
    timed ours.list on_one_host "$commbench" "${comparison[@]}" --format csv >ours.csv 2>>log
    time_osu_on sock
    time_osu_on nemesis
  done
  verdicts=$(column verdict <ours.csv | paste -sd' ')
  osu_seconds=$(calc "2 * ($(median_of sock.list) + $(median_of nemesis.list))")
  heading "ch3:sock against nemesis at $sizes" verdicts "two default OSU runs a side"
  row "$(median_of ours.list) s" "$verdicts" "$osu_seconds s"
}
