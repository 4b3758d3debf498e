# shellcheck shell=bash disable=SC2154
# How the parts turn output into figures. A series is a file NAME.list, with one number from each run.

forget_series() { rm -f ./*.list; }

# Turns a peer's output into commbench's CSV.
as_csv() { "$commbench" report /dev/stdin --format csv; }

# column NAME [BYTES]: prints one column of CSV, from all rows or from those of one size.
column() {
  awk -F, -v name="$1" -v bytes="${2:-}" '
    NR == 1 {
      for (i = 1; i <= NF; i++) position[$i] = i
      next
    }
    bytes == "" || $position["bytes"] == bytes { print $position[name] }'
}

# calc EXPRESSION [DIGITS]: here and below, a result has 3 significant digits unless DIGITS is given.
calc() { awk "BEGIN { printf \"%.${2:-3}g\\n\", $1 }"; }

# timed SERIES CMD...: adds the seconds that the command took to the series.
timed() {
  local began=$EPOCHREALTIME
  "${@:2}"
  calc "$EPOCHREALTIME - $began" 5 >>"$1"
}

# median_of SERIES [DIGITS]
median_of() {
  local values
  mapfile -t values <"$1"
  calc "$(median "${values[@]}")" "${2:-3}"
}

# ratio SERIES SERIES [DIGITS]: the median of the ratios of interleaved runs.
ratio() {
  paste "$1" "$2" | awk '{ print $1 / $2 }' >ratios
  median_of ratios "${3:-3}"
}

# spread SERIES: the interquartile range, as a percentage of the median.
spread() {
  sort -g "$1" | awk '
    { sorted[NR] = $1 }
    END {
      lower = sorted[int(0.25 * NR + 1)]
      middle = sorted[int((NR + 1) / 2)]
      upper = sorted[int(0.75 * NR + 0.75)]
      printf "%.1f%%", 100 * (upper - lower) / middle
    }'
}

# These two read numbers from standard input.
largest() { sort -g | tail -1; }
range() {
  sort -g | awk '
    { sorted[NR] = $1 }
    END { printf "%.4g to %.4g", sorted[1], sorted[NR] }'
}

# heading CELL...: begins a table.
heading() {
  echo
  header "$@"
}
