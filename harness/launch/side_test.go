package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"commbench/harness/plan"
	"commbench/mpibind/abi"
	"commbench/mpibind/locate"
	"commbench/mpibind/locate/locatetest"
)

// emptyEnvironment keeps the variables of the user who runs the tests from counting as choices.
func emptyEnvironment(t *testing.T) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value) // so that it is restored
	}
	os.Clearenv()
}

func TestChooseFitsTheLibraryAndTheLauncherToEachOther(t *testing.T) {
	mpich := locatetest.New(t, abi.FamilyMPICH)
	openMPI := locatetest.New(t, abi.FamilyOpenMPI)
	emptyEnvironment(t)
	t.Setenv("PATH", filepath.Dir(mpich.Launcher))
	for _, c := range []struct{ mpi, launcher, want string }{
		{"", "", mpich.Library + " " + mpich.Launcher + " -v"},
		{openMPI.Prefix, "", openMPI.Library + " " + openMPI.Launcher + " -v"},
		{"", openMPI.Launcher + " -q", openMPI.Library + " " + openMPI.Launcher + " -q -v"},
		{mpich.Prefix, openMPI.Launcher, "is the wrong launcher"},
		{"", "'mpiexec", "is not a command"},
		{"", "aprun", "'commbench doctor' lists the launchers"},
	} {
		side := Side{Args: []string{"-v"}}
		err := side.Choose(c.mpi, c.launcher)
		got := side.Install.Library + " " + side.Launcher()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}

func TestALibraryWithoutALauncherGetsSrunOnlyInAnAllocation(t *testing.T) {
	srun := locatetest.Script(t, filepath.Join(t.TempDir(), "srun"), "")
	emptyEnvironment(t)
	t.Setenv("PATH", filepath.Dir(srun))
	if got := defaultLauncher(locate.Install{}); got != "" {
		t.Error(got)
	}
	t.Setenv("SLURM_JOB_NODELIST", "n[1-2]")
	if defaultLauncher(locate.Install{}) != srun || defaultLauncher(locate.Install{Launcher: "own"}) != "own" {
		t.Error("srun should stand in only for a launcher that is missing")
	}
}

func TestCommandLines(t *testing.T) {
	emptyEnvironment(t)
	ranks := request{layout: plan.Even([]string{"a", "b"}, 2), program: []string{"app"}, own: true}
	application := request{layout: plan.Even(nil, 4), program: []string{"app"}}
	asRoot := ""
	if os.Geteuid() == 0 {
		asRoot = " --allow-run-as-root"
	}
	const srun = "--input=0 --kill-on-bad-exit=1 --overlap --overcommit --quiet "
	const srunRanks = srun + "--nodes=2 --chdir=/ --unbuffered "
	const srunHosts = "--distribution=arbitrary --nodelist=HOSTS"
	for _, c := range []struct {
		side    Side
		request request
		want    string
	}{
		{Side{kind: locate.Other}, ranks, "-hostfile HOSTS"},
		{Side{kind: locate.Hydra}, ranks, "-f HOSTS -wdir /"},
		{Side{kind: locate.Hydra, Args: []string{"-wdir", "/w"}}, ranks, "-f HOSTS -wdir /w"},
		{Side{kind: locate.Hydra, Args: []string{"-v"}}, application, "-v"},
		{
			Side{kind: locate.OpenRTE}, ranks,
			"--hostfile HOSTS --wdir / --bind-to none --map-by slot:OVERSUBSCRIBE" + asRoot,
		},
		{
			Side{kind: locate.OpenRTE, Args: []string{"--bind-to", "core", "--map-by", "node"}}, ranks,
			"--hostfile HOSTS --wdir /" + asRoot + " --bind-to core --map-by node",
		},
		{Side{kind: locate.OpenRTE}, application, "--map-by slot:OVERSUBSCRIBE" + asRoot},
		{Side{kind: locate.Srun}, ranks, srunRanks + "--cpu-bind=none " + srunHosts + " --mpi=pmi2"},
		{
			Side{kind: locate.Srun, Args: []string{"--cpu-bind=cores"}, Env: []string{"SLURM_MPI_TYPE=cray"}}, ranks,
			srunRanks + srunHosts + " --cpu-bind=cores",
		},
		{
			Side{kind: locate.Srun, Install: locate.Install{Family: abi.FamilyOpenMPI}}, application,
			srun + "--nodes=1 --mpi=pmix",
		},
	} {
		got := strings.Join(c.side.command(c.request, "HOSTS").Args[1:], " ")
		if want := fmt.Sprintf("-n 4 %s app", c.want); got != want {
			t.Errorf("%s:\n got %s\nwant %s", c.side.kind, got, want)
		}
	}
}

func TestTheLaunchersEnvironment(t *testing.T) {
	emptyEnvironment(t)
	t.Setenv("PMI_RANK", "3")
	t.Setenv("PATH", "/bin")
	side := Side{
		launcher: "/intel/bin/mpiexec",
		kind:     locate.Hydra,
		Install:  locate.Install{Family: abi.FamilyIntel, Env: []string{"I_MPI_ROOT=/intel"}},
		Env:      []string{"LD_PRELOAD=tool.so", "FI_PROVIDER=tcp"},
	}
	want := []string{
		"PATH=/bin", "I_MPI_ROOT=/intel", "I_MPI_PIN=0", "MV2_ENABLE_AFFINITY=0", "MVP_ENABLE_AFFINITY=0",
		"I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0", "FI_PROVIDER=tcp", "PATH=/intel/bin:/bin",
	}
	if got := side.launcherEnvironment(request{own: true}); !slices.Equal(got, want) {
		t.Error(got)
	}
	t.Setenv("I_MPI_PIN_DOMAIN", "core")
	if got := side.launcherEnvironment(request{own: true}); slices.Contains(got, "I_MPI_PIN=0") {
		t.Error("the user's binding was turned off")
	}
}

func TestHostfilesHaveSlotsAndLoginNames(t *testing.T) {
	for kind, want := range map[locate.LauncherKind]string{
		locate.Hydra:   "a:2 user=me\nb:2\n",
		locate.OpenRTE: "me@a slots=2\nb slots=2\n",
		locate.Srun:    "a\na\nb\nb\n",
	} {
		side := Side{kind: kind, Users: map[string]string{"a": "me"}}
		if got := side.hostfile(plan.Even([]string{"a", "b"}, 2)); got != want {
			t.Error(got)
		}
	}
}
