package launch

import (
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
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

func TestAResultKeepsEveryChoiceOfATransport(t *testing.T) {
	const choices = "OMPI_MCA_btl_tcp_if_include=ib0 OMPI_MCA_opal_common_ucx_devices=any PSM3_NIC=mlx5_0 " +
		"OMPI_MCA_mtl_ofi_provider_include=cxi I_MPI_OFI_PROVIDER=tcp MPICH_OFI_NIC_POLICY=NUMA HYDRA_IFACE=ib0"
	emptyEnvironment(t)
	setVariables(t, choices+" OMPI_MCA_orte_precondition_transports=1234 OMPI_MCA_ess_base_vpid=1")
	var got []string
	for name, value := range Settings(nil, "") {
		got = append(got, name+"="+value)
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(strings.FieldsSeq(choices))) {
		t.Error(got)
	}
}

func TestARankIsRecognisedUnderEachLauncher(t *testing.T) {
	const slurm = " SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2"
	const flux = " FLUX_TASK_RANK=1 FLUX_JOB_SIZE=2"
	for variables, want := range map[string]Placement{
		"PALS_RANKID=3 PALS_LOCAL_SIZE=2":                 {Rank: 3, Kind: locate.PALS},
		"PALS_RANKID=0 PMIX_RANK=0":                       {Kind: locate.PALS},
		"PALS_RANKID=1 PMI_RANK=1 PMI_SIZE=2" + slurm:     {Rank: 1, Ranks: 2, Kind: locate.PALS},
		"PMI_RANK=1 PMI_SIZE=2" + flux:                    {Rank: 1, Ranks: 2, Kind: locate.Flux},
		"FLUX_TASK_RANK=5 FLUX_JOB_SIZE=8" + slurm:        {Rank: 5, Ranks: 8, Kind: locate.Flux},
		"PMI_RANK=5 PMI_SIZE=8 MPI_LOCALNRANKS=4" + flux:  {Rank: 5, Ranks: 8, Kind: locate.Hydra},
		"PMIX_RANK=1 SLURM_PMIX_MAPPING_SERV=(v)" + slurm: {Rank: 1, Ranks: 2, Kind: locate.AnyPMIx},
		"PMIX_RANK=5" + slurm:                             {Rank: 5, Kind: locate.AnyPMIx},
	} {
		emptyEnvironment(t)
		setVariables(t, variables)
		got := Placed()
		if got == nil || got.Rank != want.Rank || got.Ranks != want.Ranks || got.Kind != want.Kind {
			t.Errorf("%s: %+v", variables, got)
		}
		inShell, _ := exec.Command("/bin/sh", "-c", "echo "+givenRankInShell()).Output()
		if GivenRank() != want.Rank || string(inShell) != fmt.Sprintln(want.Rank) {
			t.Errorf("%s: %d, and in a shell %q", variables, GivenRank(), inShell)
		}
	}
}
