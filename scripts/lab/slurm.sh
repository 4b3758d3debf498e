# shellcheck shell=bash disable=SC2154
# The part of scripts/vcluster that runs Slurm on the lab's hosts.

slurm_conf() {
  cat <<END
ClusterName=lab
SlurmctldHost=head
SlurmUser=root
AuthInfo=socket=$state/munge
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SlurmdTimeout=20
MessageTimeout=5
KillWait=2
MailProg=/bin/true
StateSaveLocation=$state/slurmctld
SlurmdSpoolDir=$state/slurmd-%n
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd-%n.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd-%n.log
TmpFS=$state/tmp-%n
NodeName=$(paste -sd, "$state/hosts") CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
}

start_munge() {
  local munge=$state/munge
  local files=(--key-file="$munge.key" --pid-file="$munge.pid" --log-file="$munge.log" --seed-file="$munge.seed")
  head -c 128 /dev/urandom >"$munge.key"
  chmod 600 "$munge.key"
  "$me" run munged --force --socket="$munge" "${files[@]}"
}

# Waits about 20 seconds for all hosts to be idle. If they are not, it shows the daemons' logs and fails.
await_slurm() {
  for _ in {1..100}; do
    if [[ $("$me" run sinfo -h -o %T 2>/dev/null) == idle ]]; then
      return
    fi
    sleep 0.2
  done
  tail "$state"/*.log >&2
  return 1
}

# use_release RELEASE: makes $state/slurm-bin the folder of that Slurm's programs, and prints its settings.
# The system's Slurm needs neither.
use_release() {
  local folder=${COMMBENCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/commbench-dev}/slurm-$1
  if [[ $1 == system ]]; then
    return
  fi
  if [[ ! -e $folder/.complete ]]; then
    echo "vcluster: there is no Slurm in $folder. Give 'system', or 24.11 after scripts/install-test-deps" >&2
    return 1
  fi
  ln -sfn "$folder/bin" "$state/slurm-bin"
  echo "PluginDir=$folder/plugins"
}

start_slurmd() {
  local host=$1
  mkdir "$state/tmp-$host" "$state/slurmd-$host"
  # Debian's Open MPI runs /usr/bin/srun whatever the PATH, so the jobs see this release's srun there.
  "$me" "$host" "mount --bind $(command -v srun) /usr/bin/srun &&" \
    "SLURM_CONF=$state/slurm.conf slurmd -N $host -d $(command -v slurmstepd)"
}

# slurm [RELEASE [SETTING...]]: each setting is a further line of slurm.conf.
slurm() {
  local host
  {
    use_release "${1:-system}"
    slurm_conf
    printf '%s\n' "${@:2}"
  } >"$state/slurm.conf"
  PATH=$state/slurm-bin:$PATH
  # A namespace has no cgroups mounted. None is used, but slurmd gives up if it has to guess their version.
  echo CgroupPlugin=cgroup/v1 >"$state/cgroup.conf"
  start_munge
  "$me" run slurmctld
  for host in $(<"$state/hosts"); do
    start_slurmd "$host"
  done
  await_slurm
}
