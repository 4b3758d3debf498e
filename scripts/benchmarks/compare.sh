# shellcheck shell=bash disable=SC2154
# How often a comparison is wrong, and how soon it is right.

nemesis_twice() { here "$commbench" compare pingpong --mpi "a=$cache/nemesis" --mpi "b=$cache/nemesis" "$@" 2>>log; }

part_itself() {
  local different=0 all_same=0
  for _ in {1..100}; do
    timed time.list nemesis_twice >said
    # The table has the pooled ranges too.
    if grep -qE '  (faster|slower)$' said; then different=$((different + 1)); fi
    grep -q inconclusive said || all_same=$((all_same + 1))
    grep -oE '  (same|faster|slower|inconclusive)\b' said >>verdicts.list
  done
  heading "a build against itself, 100 times" "different anywhere" "same everywhere" "rows that earn same" "median time"
  row ch3:nemesis "$different" "$all_same" "$(calc "100 * $(grep -c same verdicts.list) / $(wc -l <verdicts.list)" 3)%" "$(middle time.list) s"
}

part_planted() {
  local delays none caught=0 tamper=(--env "LD_PRELOAD=$work/tamper.so")
  # Both sides read the clock in every send. One then waits for a tenth of that size's time.
  none=2147483647:0
  delays=$(here "$commbench" pingpong --sizes '1..4M*4' --launches 15 --mpi "$cache/nemesis" "${tamper[@]}" --env "TAMPER_DELAY=$none" --format csv 2>>log |
    awk -F, 'NR > 1 { printf "%s%d:%d", (NR > 2 ? "," : ""), $5, 100 * $8 }')
  for _ in {1..20}; do
    timed time.list nemesis_twice "${tamper[@]}" --env "a:TAMPER_DELAY=$none" --env "b:TAMPER_DELAY=$delays" >said
    if grep -q 'b is slower than a' said && ! grep -qE '  faster$' said; then caught=$((caught + 1)); fi
    grep -oE '  (same|faster|slower|inconclusive)\b' said >>verdicts.list
  done
  heading "a 10% slow-down of all sends, 20 times" "called slower" "rows called slower" "median time"
  row ch3:nemesis "$caught" "$(calc "100 * $(grep -c slower verdicts.list) / $(wc -l <verdicts.list)" 3)%" "$(middle time.list) s"
}

part_builds() {
  local build
  for _ in 1 2 3; do
    timed ours.list here "$commbench" compare pingpong --mpi "sock=$cache/sock" --mpi "nemesis=$cache/nemesis" --sizes 8,40K,200K --format csv >ours.csv 2>>log
    for build in sock nemesis; do
      mkdir -p "$build" && ln -sf "$cache/$build"/lib/libmpi*.so.12 "$build/libmpi.so.0"
      timed "$build.list" here env LD_LIBRARY_PATH="$work/$build" "$cache/$build/bin/mpiexec" -bind-to core -n 2 "$work/osu_latency" >/dev/null
    done
  done
  heading "ch3:sock against nemesis at 8,40K,200K" verdicts "two default OSU runs a side"
  row "$(middle ours.list) s" "$(column verdict <ours.csv | paste -sd' ')" "$(calc "2 * ($(middle sock.list) + $(middle nemesis.list))") s"
}
