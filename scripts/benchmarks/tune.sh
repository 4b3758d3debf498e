# shellcheck shell=bash disable=SC2154
# What tune's settings gain, whether they ever do harm, and how long tuning takes. A plain C program is the judge.
#
# TUNE_RUNS is the number of runs on the healthy lab (default: 20), and TUNE_SIZES their sizes.

eight_hosts=node01,node02,node03,node04,node05,node06,node07,node08

build_alltoall() { mpicc.openmpi -O2 -o alltoall "$root/cmd/commbench/testdata/alltoall.c"; }

# tune_alltoall FOLDER MPI [FLAG...]
tune_alltoall() {
  "$lab" run "$commbench" tune alltoall --hosts "$eight_hosts" --settings "$1" --force --mpi "$2" "${@:3}" 2>>log
}

# plain_alltoall SCRIPT ARGUMENT...: reads the script as a job would, and gives the arguments to mpiexec.
plain_alltoall() {
  # shellcheck disable=SC2016 # the inner shell expands them
  "$lab" run sh -c '. "$0" && exec "$@"' "$1" mpiexec.openmpi -n 8 -H "$eight_hosts" "${@:2}" 2>>log
}

# cure_row TITLE [ARGUMENT...]
cure_row() {
  forget_series
  for _ in {1..3}; do
    plain_alltoall /dev/null "${@:2}" ./alltoall 80 32768 | awk '{ print 1000 * $2 }' >>default.list
    plain_alltoall cure/env.sh "${@:2}" ./alltoall 80 32768 | awk '{ print 1000 * $2 }' >>tuned.list
  done
  row "$1" "$(median_of default.list) ms" "$(median_of tuned.list) ms" "$(ratio default.list tuned.list)"
}

part_tune_cure() {
  build_alltoall
  "$lab" up 8 100mbit 40k
  tune_alltoall cure openmpi --sizes 32K
  heading "a C program's alltoall of 32 KiB, on a shallow queue" "default" "tuned" "gain"
  cure_row "a barrier before each call"
  cure_row "calls back to back" -x BACK_TO_BACK=1
}

# judge_settings SCRIPT BYTES...: prints each size with its ratio of tuned to default time. The sides take turns to go
# first. Launches differ by a tenth and more, so a few would show harm where there is none.
judge_settings() {
  local pair bytes
  local program=(./alltoall 100 "${@:2}")
  rm -f default.times tuned.times
  for pair in {1..21}; do
    ((pair % 2 == 0)) || plain_alltoall /dev/null "${program[@]}" >>default.times
    plain_alltoall "$1" "${program[@]}" >>tuned.times
    ((pair % 2 == 1)) || plain_alltoall /dev/null "${program[@]}" >>default.times
  done
  for bytes in "${@:2}"; do
    awk -v bytes="$bytes" '$1 == bytes { print $2 }' default.times >default.size
    awk -v bytes="$bytes" '$1 == bytes { print $2 }' tuned.times >tuned.size
    echo "$bytes $(ratio tuned.size default.size 4)"
  done
}

# harm_rows: has a row for each of the settings that were judged.
harm_rows() {
  local judged
  heading "settings" "runs that wrote them" "tuned over default time, by size"
  for judged in judged.*; do
    row "$(cat "rules.${judged#*.}")" "$(grep -cx "$judged" written.list)" "$(tr ' ' : <"$judged" | paste -sd' ')"
  done
}

# Settings that set nothing can do no harm, and settings that an earlier run wrote too are judged once.
part_tune_harm() {
  local runs=${TUNE_RUNS:-20} size_list=${TUNE_SIZES:-8,512,8192,32768} sizes checksum harmful
  IFS=, read -ra sizes <<<"$size_list"
  build_alltoall
  "$lab" up 8 1gbit
  touch written.list worst.list
  for ((run = 0; run < runs; run++)); do
    rm -rf healthy
    timed tuning.list tune_alltoall healthy openmpi --sizes "$size_list" >/dev/null
    [[ -f healthy/openmpi.rules ]] || continue
    checksum=$(cksum <healthy/openmpi.rules | cut -d' ' -f1)
    if [[ ! -f judged.$checksum ]]; then
      judge_settings healthy/env.sh "${sizes[@]}" >"judged.$checksum"
      sed -n 's/^#   //p' healthy/env.sh | paste -sd';' >"rules.$checksum"
    fi
    echo "judged.$checksum" >>written.list
    cut -d' ' -f2 "judged.$checksum" | largest >>worst.list
  done
  harmful=$(awk '$1 > 1.05' worst.list | wc -l)
  heading "healthy lab" "runs" "with rules" "a size over 5% slower" "worst ratio of times" "median time"
  row alltoall "$runs" "$(wc -l <written.list)" "$harmful" "$(largest <worst.list)" "$(median_of tuning.list) s"
  [[ ! -s written.list ]] || harm_rows
}

# The same judge, with the default on both sides. What it reads away from 1 is noise.
part_tune_noise() {
  build_alltoall
  "$lab" up 8 1gbit
  heading "the default over itself, at 8 B, 512 B, 8 KiB and 32 KiB"
  for _ in {1..3}; do
    row "$(judge_settings /dev/null 8 512 8192 32768 | cut -d' ' -f2 | paste -sd' ')"
  done
}

# osu_with ALGORITHM: OSU's default sweep, on ch3:sock. OSU here needs MPICH's ABI, and only that build does not spin.
osu_with() {
  "$lab" run "$cache/sock/bin/mpiexec" -n 8 -hosts "$eight_hosts" -genv MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM "$1" \
    -genv LD_LIBRARY_PATH "$PWD/socklib" ./osu_alltoall 2>>log
}

osu_with_each() {
  local algorithm
  for algorithm in auto brucks nb pairwise scattered; do
    osu_with "$algorithm"
  done
}

part_tune_time() {
  mkdir -p socklib
  ln -sf "$cache/sock/lib/libmpi.so.12" socklib/libmpi.so.0
  "$lab" up 8 1gbit
  timed openmpi.list tune_alltoall timing openmpi >/dev/null
  timed sock.list tune_alltoall timing "$cache/sock" >/dev/null
  timed osu.list osu_with_each >/dev/null
  heading "alltoall on 8 hosts at 1 Gbit" "tune" "OSU with every algorithm" "ratio"
  row "Open MPI 4" "$(median_of openmpi.list) s" "" ""
  row "MPICH 4, ch3:sock" "$(median_of sock.list) s" "$(median_of osu.list) s" "$(ratio sock.list osu.list)"
}
