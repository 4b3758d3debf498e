package launch

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"commbench/mpibind/locate"
)

const (
	// slurmPatience bounds a question to Slurm, whose commands retry for a minute if the controller is busy.
	slurmPatience = 10 * time.Second
	// pmiVariable stands in for srun's --mpi.
	pmiVariable = "SLURM_MPI_TYPE"
)

var (
	mpiDefault = regexp.MustCompile(`(?m)^MpiDefault *= *(\w*)`)
	pmiChoice  = regexp.MustCompile(`(?:^| )(?:--mpi[= ]|` + pmiVariable + `=)(\S+)`)
)

func (s *Side) srunOptions(r request, hostfile string) []string {
	options := []string{"--input=0", "--kill-on-bad-exit=1", "--overcommit", "--quiet"}
	// srun refuses the two together.
	if !s.mentions("--exclusive") {
		options = append(options, "--overlap")
	}
	if r.own {
		options = append(options, "--chdir=/", "--unbuffered")
	}
	if s.ranksBindThemselves(r) {
		options = append(options, "--cpu-bind=none")
	}
	if r.namesHosts() {
		// srun counts the nodes in the list. Since Slurm 23.11 it refuses --nodes beside this distribution.
		options = append(options, "--distribution=arbitrary", "--nodelist="+hostfile)
	} else {
		options = append(options, "--nodes=1")
	}
	if s.pmi != "" {
		options = append(options, "--mpi="+string(s.pmi))
	}
	return options
}

// choosePMI returns the interface that srun must be asked for. It returns none if the user has chosen one, or if the
// site's default may suit the library. Otherwise it is the library's best among those that this Slurm has.
func (s *Side) choosePMI() locate.PMI {
	if s.usersPMI() != "" {
		return ""
	}
	if s.maySpeak(s.defaultPMI()) {
		return ""
	}
	offered := strings.Fields(askSlurm(s.launcher, "--mpi=list"))
	for _, pmi := range s.Install.PMIs {
		if slices.Contains(offered, string(pmi)) {
			return pmi
		}
	}
	// srun will say that it lacks this one.
	return s.Install.PMIs[0]
}

// usersPMI returns the plug-in that the user has chosen, if any.
// The variable does not count within a step, such as an interactive shell, where srun has set it.
func (s *Side) usersPMI() string {
	chosen := ""
	if os.Getenv("SLURM_STEP_ID") == "" {
		chosen = os.Getenv(pmiVariable)
	}
	words := strings.Join(slices.Concat(s.rankVariables(), s.Args), " ")
	for _, match := range pmiChoice.FindAllStringSubmatch(words, -1) {
		chosen = match[1]
	}
	return chosen
}

// defaultPMI returns the plug-in that srun takes unasked. It is empty if Slurm names none, or does not answer.
func (s *Side) defaultPMI() string {
	if inherited := os.Getenv(pmiVariable); inherited != "" {
		return inherited
	}
	scontrol, err := exec.LookPath(filepath.Join(filepath.Dir(s.launcher), "scontrol"))
	if err != nil {
		scontrol = "scontrol"
	}
	match := mpiDefault.FindStringSubmatch(askSlurm(scontrol, "show", "config"))
	if match == nil {
		return ""
	}
	return match[1]
}

// maySpeak reports whether the library may start under one of Slurm's plug-ins. One that a site has added is trusted.
func (s *Side) maySpeak(plugin string) bool {
	pmi := pmiOf(plugin)
	if slices.Contains(locate.PMIs, pmi) {
		return s.Install.Speaks(pmi)
	}
	offersNothing := pmi == "" || pmi == "none" || pmi == "openmpi"
	return !offersNothing
}

// pmiOf returns the interface of a plug-in, whose name may have a version, as pmix_v5 does.
func pmiOf(plugin string) locate.PMI {
	name, _, _ := strings.Cut(strings.ToLower(plugin), "_v")
	return locate.PMI(name)
}

// fittingKind returns the kind of launcher whose libraries fit. For srun, that depends on the user's choice.
func (s *Side) fittingKind() locate.LauncherKind {
	if s.kind != locate.Srun {
		return s.kind
	}
	switch pmiOf(s.usersPMI()) {
	case locate.PMIx:
		return locate.AnyPMIx
	case locate.PMI2:
		return locate.AnyPMI2
	}
	return s.kind
}

// askSlurm returns what one of Slurm's commands prints, on either stream.
func askSlurm(program string, args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), slurmPatience)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second
	output, _ := command.CombinedOutput() // a Slurm that cannot be asked has no answer in its output
	return string(output)
}
