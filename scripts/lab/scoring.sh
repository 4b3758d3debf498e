# shellcheck shell=bash disable=SC2154 # the variables are those of start_lab and of the scorecard
# The loop that both scorecards share. A scorecard defines:
#
#   all_faults        the names of its faults
#   plant FAULT TRIAL plants one, and sets $want to the right outcome, as 'outcome' prints it
#   accept OPTION...  runs an acceptance with those further options
#   doubled_faults    the faults that get twice the trials

# outcome FAULT: prints the verdict, and then each finding that fails or that names a host. It is KIND:CULPRITS,
# KIND:CABLES or KIND:?SUSPECTS, with /PORT if it has one. Congestion is printed only where it was planted.
outcome() {
  jq -r --arg fault "$1" '
    def is_scored: .severity == "fail" or .hosts != [] or (.kind == "congestion" and $fault == "shallow-queue");
    def suspects: if .suspects == [] then "" else "?" + (.suspects | join(",")) end;
    def port: if .port then "/" + .port else "" end;
    def summary: .kind + ":" + (.hosts + (.cables // []) | join(",")) + suspects + port;
    [.verdict] + ([.findings[] | select(is_scored) | summary] | sort) | join(" ")
  ' "$work/verdict.json"
}

# If a fault came and went, $work/times has when it did. Its finding must give both times to within 4 s.
has_right_times() {
  local began ended
  if [[ ! -e $work/times ]]; then
    return
  fi
  read -r began ended <"$work/times"
  jq -e --argjson began "$began" --argjson ended "$ended" '
    def is_near($time): sub("[.][0-9]+"; "") | fromdate - $time | fabs <= 4;
    any(.findings[]; .from and (.from | is_near($began)) and (.to | is_near($ended)))
  ' "$work/verdict.json" >/dev/null
}

# explain_miss FAULT TRIAL OUTCOME
explain_miss() {
  say "$1, trial $2: wanted '$want' and got '$3'"
  "$commbench" report "$work/run.jsonl" >&2 || true
  if [[ -n ${MISSES:-} ]]; then
    install -D -m 644 "$work/run.jsonl" "$MISSES/$1-$2.jsonl"
  fi
}

# score FAULT TRIALS: prints the fault's row.
score() {
  local fault=$1 runs=$2
  local trial got longest right=0 seconds=()
  if [[ " ${doubled_faults[*]} " == *" $fault "* ]]; then
    runs=$((2 * runs))
  fi

  for ((trial = 1; trial <= runs; trial++)); do
    rm -f "$work/times"
    plant "$fault" "$trial"
    SECONDS=0
    # A failing verdict has an exit code of its own, which is no error here.
    accept -o "$work/run.jsonl" --force --format json >"$work/verdict.json" 2>"$work/log" || true
    seconds+=("$SECONDS")
    stop_jobs

    got=$(outcome "$fault")
    if [[ $got == "$want" ]] && has_right_times; then
      right=$((right + 1))
    else
      explain_miss "$fault" "$trial" "$got"
    fi
  done

  longest=$(printf '%s\n' "${seconds[@]}" | sort -n | tail -1)
  row "$fault" "$right of $runs" "$(median "${seconds[@]}") s" "$longest s"
}

# choose_faults [FAULT...]: sets $faults to those, or to all.
choose_faults() {
  local fault
  faults=("$@")
  if (($# == 0)); then
    faults=("${all_faults[@]}")
  fi
  for fault in "${faults[@]}"; do
    [[ " ${all_faults[*]} " == *" $fault "* ]] || die "no such fault: $fault"
  done
}

# score_faults TRIALS: prints the table of the chosen faults.
score_faults() {
  local fault
  RANDOM=${SEED:-1}
  header fault right "median time" longest
  for fault in "${faults[@]}"; do
    score "$fault" "$1"
  done
}
