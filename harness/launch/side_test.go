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
	srun := locatetest.Script(t, filepath.Join(t.TempDir(), "srun"), "")
	emptyEnvironment(t)
	t.Setenv("PATH", filepath.Dir(mpich.Launcher)+":"+filepath.Dir(openMPI.Launcher))
	for _, c := range []struct{ mpi, launcher, want string }{
		{"", "", mpich.Library + " " + mpich.Launcher + " -v"},
		{openMPI.Prefix, "", openMPI.Library + " " + openMPI.Launcher + " -v"},
		{"", openMPI.Launcher + " -q", openMPI.Library + " " + openMPI.Launcher + " -q -v"},
		{mpich.Prefix, openMPI.Launcher, "is the wrong launcher"},
		{"", srun + " --mpi=pmi2", mpich.Library + " " + srun},
		{"", srun + " --mpi pmix_v5", openMPI.Library + " " + srun},
		{"", "'mpiexec", "is not a command"},
		{"", "jsrun", "'commbench doctor' lists the launchers"},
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
	const srun = "--input=0 --kill-on-bad-exit=1 --overcommit --quiet --overlap "
	const srunRanks = srun + "--chdir=/ --unbuffered "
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
		{Side{kind: locate.Srun, pmi: locate.PMI2}, ranks, srunRanks + "--cpu-bind=none " + srunHosts + " --mpi=pmi2"},
		{
			Side{kind: locate.Srun, Args: []string{"--cpu-bind=cores"}}, ranks,
			srunRanks + srunHosts + " --cpu-bind=cores",
		},
		{Side{kind: locate.Srun, pmi: locate.PMIx}, application, srun + "--nodes=1 --mpi=pmix"},
		{
			Side{kind: locate.PALS}, ranks,
			"--no-transfer --line-buffer --hostfile HOSTS --ppn 2 --wdir / --cpu-bind none",
		},
		{Side{kind: locate.PALS}, application, "--no-transfer --line-buffer --ppn 4"},
		{
			Side{kind: locate.Aprun, Args: []string{"-cc", "depth"}}, ranks,
			"--bypass-app-transfer --sync-output --quiet --node-list-file HOSTS --pes-per-node 2 --wdir / -cc depth",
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
		locate.PALS:    "a\nb\n",
	} {
		side := Side{kind: kind, Users: map[string]string{"a": "me"}}
		if got := side.hostfile(plan.Even([]string{"a", "b"}, 2)); got != want {
			t.Error(got)
		}
	}
}

func TestPALSGetsAHostForEachRankOfAnUnevenLayout(t *testing.T) {
	side := Side{kind: locate.PALS}
	r := request{layout: plan.Layout{Hosts: []string{"a", "b", "c"}, Slots: []int{2, 1, 1}}}
	if got := side.hostfile(r.layout); got != "a\na\nb\nc\n" || slices.Contains(side.options(r, "HOSTS"), "--ppn") {
		t.Error(got, side.options(r, "HOSTS"))
	}
}

func TestSrunKeepsTheSitesDefaultIfTheLibraryMaySpeakIt(t *testing.T) {
	folder := t.TempDir()
	locatetest.Script(t, folder+"/scontrol", `echo "MpiDefault              = $DEFAULT"`)
	srun := locatetest.Script(t, folder+"/srun", `printf 'MPI plugin types are...\n\tnone\n\tpmi2\n\t%s\n' "$ALSO"`)
	mpich := []locate.PMI{locate.PMI2}
	openMPI := []locate.PMI{locate.PMIx}
	cray := []locate.PMI{locate.CrayPMI, locate.PMI2}
	for _, c := range []struct {
		speaks          []locate.PMI
		variables, args string
		want            locate.PMI
	}{
		{mpich, "DEFAULT=(null)", "", locate.PMI2},
		{mpich, "DEFAULT=none", "", locate.PMI2},
		{mpich, "DEFAULT=pmi2", "", ""},
		{mpich, "DEFAULT=pmix_v5", "", locate.PMI2},
		{mpich, "DEFAULT=pspmi", "", ""},
		{openMPI, "DEFAULT=pmix_v3", "", ""},
		{openMPI, "DEFAULT=pmi2 ALSO=pmix", "", locate.PMIx},
		{cray, "DEFAULT=cray_shasta", "", ""},
		{cray, "DEFAULT=none ALSO=cray_shasta", "", locate.CrayPMI},
		{cray, "DEFAULT=none", "", locate.PMI2},
		{mpich, "DEFAULT=none", "--mpi pmix", ""},
		{mpich, "DEFAULT=none SLURM_MPI_TYPE=pmix", "", ""},
		{mpich, "DEFAULT=pmi2 SLURM_MPI_TYPE=none SLURM_STEP_ID=0", "", locate.PMI2},
	} {
		emptyEnvironment(t)
		setVariables(t, c.variables)
		side := Side{launcher: srun, Install: locate.Install{PMIs: c.speaks}, Args: strings.Fields(c.args)}
		if got := side.choosePMI(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// setVariables sets each NAME=VALUE of a list.
func setVariables(t *testing.T, list string) {
	for variable := range strings.FieldsSeq(list) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// Linux limits one argument to 128 KiB, so the hosts must stay out of the command line.
func TestACommandLineStaysShortOnALargeCluster(t *testing.T) {
	const longest = 8 << 10
	emptyEnvironment(t)
	launch := plan.Launch{Layout: plan.Even(numberedHosts(16384), 8)}
	for _, kind := range []locate.LauncherKind{locate.Hydra, locate.OpenRTE, locate.Srun, locate.PALS, locate.Aprun} {
		side := &Side{kind: kind}
		program, err := (&Supervisor{}).rankProgram(side, launch)
		command := side.command(request{layout: launch.Layout, program: program, own: true}, "HOSTS")
		if size := len(strings.Join(slices.Concat(command.Args, command.Env), " ")); err != nil || size > longest {
			t.Errorf("%s: %d bytes, %v", kind, size, err)
		}
	}
}

func numberedHosts(count int) []string {
	var hosts []string
	for i := range count {
		hosts = append(hosts, fmt.Sprint("n", i))
	}
	return hosts
}

func TestTheChoiceOfATransportStaysVisibleInTheLauncher(t *testing.T) {
	const args = "--mca pml ob1 -mca btl_tcp_if_include ib0 --gmca btl tcp,self -x UCX_TLS=tcp -genv FI_PROVIDER tcp"
	side := Side{launcher: "mpiexec", Args: strings.Fields(args)}
	if got := side.Launcher(); got != "mpiexec "+args {
		t.Error(got)
	}
}
