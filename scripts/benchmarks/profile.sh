# shellcheck shell=bash disable=SC2154
# What the counter costs, and how well its estimates hold.

build_workloads() { mpicc.openmpi -O2 -Wall -Werror -o workloads "$root/scripts/benchmarks/workloads.c"; }

# excess_over NUMBER: subtracts it from the first number on standard input.
excess_over() { awk -v base="$1" '{ print $1 - base }'; }

part_counter() {
  local plain_ns clock_ns
  local calls=(mpiexec.openmpi -n 1 --bind-to core ./workloads calls)
  build_workloads
  for _ in {1..9}; do
    read -r plain_ns clock_ns < <(on_one_host "${calls[@]}")
    echo "$clock_ns" >>clock.list
    on_one_host "$commbench" profile -- "${calls[@]}" 2>>log | excess_over "$plain_ns" >>timed.list
    on_one_host "$commbench" profile --counts-only -- "${calls[@]}" 2>>log | excess_over "$plain_ns" >>counts.list
  done
  heading "extra for a call" "with --counts-only" "two MPI_Wtime"
  row "$(median_of timed.list) ns" "$(median_of counts.list) ns" "$(median_of clock.list) ns"
}

# call_rate PROFILE SECONDS RANKS: the MPI calls of one rank in one second.
call_rate() {
  "$commbench" report "$1" --view functions --format csv | column calls | awk -v seconds="$2" -v ranks="$3" '
    { calls += $1 }
    END { printf "%d", calls / seconds / ranks }'
}

# slowdown_row NAME CMD...: runs an application with and without the counter.
slowdown_row() {
  local name=$1 ranks=2 rate
  local application=(mpiexec.openmpi -n "$ranks" --bind-to core "${@:2}")
  forget_series
  for _ in {1..11}; do
    timed plain.list on_one_host "${application[@]}" >>log 2>&1
    timed counted.list on_one_host "$commbench" profile -o app.jsonl --force -- "${application[@]}" >>log 2>&1
  done
  rate=$(call_rate app.jsonl "$(median_of counted.list)" "$ranks")
  row "$name" "$rate" "$(median_of plain.list) s" "$(spread plain.list)" "$(ratio counted.list plain.list 4)"
}

# The input is a box of water, 4 nm on a side.
prepare_gromacs() {
  apt_install gromacs
  cat >topol.top <<END
#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spce.itp"
[ system ]
water
[ molecules ]
END
  cat >grompp.mdp <<END
nsteps = 2000
dt = 0.002
coulombtype = PME
gen-vel = yes
gen-seed = 1
tcoupl = v-rescale
tc-grps = System
tau-t = 0.1
ref-t = 300
END
  gmx solvate -cs spc216.gro -box 4 -o conf.gro -p topol.top >>log 2>&1
  gmx grompp >>log 2>&1
}

# The input is Debian's example, with a matrix of 2000 rows on a grid of 1 by 2 ranks.
prepare_hpcc() {
  sed -E -e 's/^1000( +Ns)/2000\1/' -e 's/^2( +Ps)/1\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
}

part_applications() {
  prepare_gromacs
  prepare_hpcc
  heading application "MPI calls a second and rank" alone "its spread" "profiled over alone"
  slowdown_row GROMACS gmx_mpi -nobackup mdrun -ntomp 1 -notunepme -noconfout -dlb no
  slowdown_row hpcc hpcc
}

# A profile that is taken at 1 Gbit predicts the time at 100mbit, which is then measured.
part_prediction() {
  local bytes predicted measured sizes=(4096 32768 262144)
  local halo=(mpiexec.openmpi -H "node01,node02,node03,node04" -n 4 ./workloads halo)
  build_workloads
  "$lab" up 4 1gbit
  for bytes in "${sizes[@]}"; do
    "$lab" run "$commbench" profile -o "$bytes.jsonl" --force -- "${halo[@]}" "$bytes" >/dev/null 2>>log
  done

  "$lab" up 4 100mbit
  ours_in_lab pingpong --hosts node01,node02 -o curve.jsonl --force >/dev/null
  heading "halo of 4 hosts, bytes" "predicted at 100mbit" measured ratio
  for bytes in "${sizes[@]}"; do
    "$commbench" report "$bytes.jsonl" --curve curve.jsonl --format csv >estimate.csv
    predicted=$(column "seconds_communicating_on curve.jsonl" <estimate.csv)
    measured=$("$lab" run "${halo[@]}" "$bytes")
    row "$bytes" "$(calc "$predicted") s" "$(calc "$measured") s" "$(calc "$predicted / $measured")"
  done
}
