# shellcheck shell=bash disable=SC2154
# What the counter costs, and how well its estimates hold.

build_workloads() { mpicc.openmpi -O2 -Wall -Werror -o workloads "$root/scripts/benchmarks/workloads.c"; }

part_counter() {
  local plain clock command=(mpiexec.openmpi -n 1 --bind-to core ./workloads calls)
  build_workloads
  for _ in {1..9}; do
    read -r plain clock < <(here "${command[@]}")
    echo "$clock" >>clock.list
    here "$commbench" profile -- "${command[@]}" 2>>log | awk -v plain="$plain" '{ print $1 - plain }' >>timed.list
    here "$commbench" profile --counts-only -- "${command[@]}" 2>>log | awk -v plain="$plain" '{ print $1 - plain }' >>counts.list
  done
  heading "extra for a call" "with --counts-only" "two MPI_Wtime"
  row "$(middle timed.list) ns" "$(middle counts.list) ns" "$(middle clock.list) ns"
}

# slowdown NAME CMD...: a row for an application on 2 ranks.
slowdown() {
  local command=(mpiexec.openmpi -n 2 --bind-to core "${@:2}")
  rm -f ./*.list
  for _ in {1..11}; do
    timed plain.list here "${command[@]}" >>log 2>&1
    timed counted.list here "$commbench" profile -o app.jsonl --force -- "${command[@]}" >>log 2>&1
  done
  row "$1" "$("$commbench" report app.jsonl --view functions --format csv | column calls | awk -v s="$(middle counted.list)" '{ n += $1 } END { printf "%d", n / s / 2 }')" \
    "$(middle plain.list) s" "$(spread plain.list)" "$(ratio counted.list plain.list 4)"
}

part_applications() {
  apt_install gromacs
  printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' '[ system ]' water '[ molecules ]' >topol.top
  printf '%s\n' "nsteps = 2000" "dt = 0.002" "coulombtype = PME" "gen-vel = yes" "gen-seed = 1" "tcoupl = v-rescale" "tc-grps = System" "tau-t = 0.1" "ref-t = 300" >grompp.mdp
  { gmx solvate -cs spc216.gro -box 4 -o conf.gro -p topol.top && gmx grompp; } >>log 2>&1
  sed -E 's/^1000( +Ns)/2000\1/; s/^2( +Ps)/1\1/' /usr/share/doc/hpcc/examples/_hpccinf.txt >hpccinf.txt
  heading application "MPI calls a second and rank" alone "its spread" "profiled over alone"
  slowdown GROMACS gmx_mpi -nobackup mdrun -ntomp 1 -notunepme -noconfout -dlb no
  slowdown hpcc hpcc
}

part_prediction() {
  local bytes command=(mpiexec.openmpi -H "node01,node02,node03,node04" -n 4 ./workloads halo)
  build_workloads
  "$lab" up 4 1gbit
  for bytes in 4096 32768 262144; do "$lab" run "$commbench" profile -o "$bytes.jsonl" --force -- "${command[@]}" "$bytes" >/dev/null 2>>log; done
  "$lab" up 4 100mbit
  in_lab pingpong --hosts node01,node02 -o curve.jsonl --force >/dev/null
  heading "halo of 4 hosts, bytes" "predicted at 100mbit" measured ratio
  for bytes in 4096 32768 262144; do
    set -- "$("$commbench" report "$bytes.jsonl" --curve curve.jsonl --format csv | column "seconds_communicating_on curve.jsonl")" "$("$lab" run "${command[@]}" "$bytes")"
    row "$bytes" "$(calc "$1") s" "$(calc "$2") s" "$(calc "$1 / $2")"
  done
}
