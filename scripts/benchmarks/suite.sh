# shellcheck shell=bash disable=SC2154
# All pairs, late ranks and acceptance.

# rates_from PATTERN: the range of MB/s at 1 MiB, over the senders that match. No cell has a comma here.
rates_from() {
  awk -F, -v senders="$1" '
    { sender = $3; bytes = $6; mb_per_s = $8 }
    sender ~ senders && bytes == 1048576 { print mb_per_s }' pairs.csv | range
}

# quotient SERIES SERIES: prints "A s / B s = RATIO".
quotient() { echo "$(median_of "$1") s / $(median_of "$2") s = $(ratio "$1" "$2" 2)"; }

part_pairs() {
  local others lines
  heading "all pairs" figure

  "$lab" up 8 100mbit
  timed parallel.list ours_in_lab allpairs --hosts 'node[01-08]' >pairs.csv
  row "8 hosts at 100mbit (11.95 MB/s of payload), every direction" "$(rates_from node) MB/s"
  timed serial.list ours_in_lab allpairs --hosts 'node[01-08]' --serial >/dev/null
  row "parallel rounds over --serial" "$(quotient parallel.list serial.list)"

  "$lab" slow-tx node03 50mbit
  ours_in_lab allpairs --hosts 'node[01-08]' >pairs.csv
  others=$(rates_from 'node0[^3]')
  row "node03 sending at half rate: its row, and all others" "$(rates_from node03), and $others MB/s"

  "$lab" up 64 10mbit
  timed large.list ours_in_lab allpairs --hosts 'node[01-64]' --sizes 8,128K >pairs.csv
  lines=$(wc -l <pairs.csv)
  row "64 hosts at 10mbit, at 8 B and 128 KiB" "$((lines - 1)) rows in $(median_of large.list) s"
}

part_imbalance() {
  local late
  heading --imbalance wait_us cost_us
  for late in 20ms 200ms; do
    ours_across allreduce --sizes 8 --imbalance "$late" >ours.csv
    row "$late" "$(column wait_us <ours.csv)" "$(column cost_us <ours.csv)"
  done
}

part_acceptance() {
  local count hosts
  heading acceptance time

  for _ in {1..5}; do
    timed one.list ours accept >/dev/null
  done
  row "one host" "$(median_of one.list) s"

  "$lab" up 8 100mbit
  for _ in {1..3}; do
    timed full.list ours_in_lab accept --hosts 'node[01-08]' >/dev/null
    timed quick.list ours_in_lab accept --hosts 'node[01-08]' --quick >/dev/null
  done
  row "8 hosts at 100mbit" "$(median_of full.list) s"
  row "the same with --quick" "$(median_of quick.list) s"

  for count in 8 64; do
    "$lab" up "$count" 10mbit
    hosts=$(printf 'node[01-%02d]' "$count")
    for _ in {1..3}; do
      timed "$count.list" ours_in_lab accept --hosts "$hosts" --quick >/dev/null
    done
  done
  row "--quick at 10mbit: 64 hosts over 8" "$(quotient 64.list 8.list)"
}
