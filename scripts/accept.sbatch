#!/bin/bash
#SBATCH --job-name=commbench-accept
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --no-requeue
#SBATCH --time=30
#
# Accepts the nodes of a Slurm job, and prints the command that would drain the bad ones. It drains nothing itself.
#
#   sbatch --nodelist='node[01-64]' accept.sbatch [flags of commbench accept]
#
# --no-kill keeps the job alive when a node dies, unless that is the first node, which runs this script.
set -uo pipefail

result=accept-$SLURM_JOB_ID.jsonl
commbench accept -o "$result" "$@"
status=$?

bad=$(commbench report "$result" 2>/dev/null | sed -n 's/^Bad hosts: *//p')
if [[ -n $bad ]]; then
  reason="commbench accept, job $SLURM_JOB_ID"
  printf '\nTo drain the bad hosts:\n'
  printf '  scontrol update NodeName=%s State=DRAIN Reason="%s"\n' "$bad" "$reason"
fi
printf '\nResult: %s\n' "$result"
exit "$status"
