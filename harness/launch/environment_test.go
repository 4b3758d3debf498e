package launch

import (
	"maps"
	"os/exec"
	"testing"

	"commbench/mpibind/locate"
)

func TestABatchScriptIsNoRank(t *testing.T) {
	t.Setenv("SLURM_PROCID", "0")
	if Placed() != nil {
		t.Error("a batch script was taken for a rank")
	}
	t.Setenv("PMI_RANK", "0")
	t.Setenv("PMI_SIZE", "4")
	t.Setenv("SLURM_PTY_PORT", "1")
	if Placed() != nil {
		t.Error("a shell under srun was taken for a rank")
	}
}

func TestALaunchersOwnVariablesWinOverSlurms(t *testing.T) {
	emptyEnvironment(t)
	t.Setenv("SLURM_PROCID", "1")
	t.Setenv("SLURM_STEP_NUM_TASKS", "2")
	t.Setenv("OMPI_COMM_WORLD_RANK", "5")
	t.Setenv("OMPI_COMM_WORLD_SIZE", "8")
	placed := Placed()
	if placed == nil || placed.Rank != 5 || placed.Ranks != 8 || placed.Kind != locate.OpenRTE {
		t.Errorf("%+v", placed)
	}
	inShell, _ := exec.Command("/bin/sh", "-c", "echo "+givenRankInShell()).Output()
	if GivenRank() != 5 || string(inShell) != "5\n" {
		t.Errorf("%d, and in a shell %q", GivenRank(), inShell)
	}
}

func TestAResultKeepsTheUsersSettingsAndNotOurs(t *testing.T) {
	emptyEnvironment(t)
	t.Setenv("HOME", "/home/me")
	t.Setenv("UCX_TLS", "rc")
	t.Setenv("UCX_DEBUG_SIGNO", "0")
	t.Setenv("LD_PRELOAD", "/lib/libmpi.so")
	if got := Settings(nil, "/lib/libmpi.so"); !maps.Equal(got, map[string]string{"UCX_TLS": "rc"}) {
		t.Error(got)
	}
	got := Settings([]string{"UCX_TLS=tcp", "LD_PRELOAD=tool.so /lib/libmpi.so", "PASSWORD=hush"}, "/lib/libmpi.so")
	password, isNamed := got["PASSWORD"]
	if got["UCX_TLS"] != "tcp" || got["LD_PRELOAD"] != "tool.so" || !isNamed || password == "hush" {
		t.Error(got)
	}
}
