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

var mpiDefault = regexp.MustCompile(`(?m)^MpiDefault\s*=\s*(\w*)`)

func (s *Side) srunOptions(r request, hostfile string) []string {
	options := []string{"--input=0", "--kill-on-bad-exit=1", "--overlap", "--overcommit", "--quiet"}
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
	if s.userChoosesPMI() {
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

// userChoosesPMI does not count the variable within a step, such as an interactive shell, where srun has set it.
func (s *Side) userChoosesPMI() bool {
	chooses := func(word string) bool {
		return word == "--mpi" || strings.HasPrefix(word, "--mpi=") || strings.HasPrefix(word, pmiVariable+"=")
	}
	inStep := os.Getenv("SLURM_STEP_ID") != ""
	return slices.ContainsFunc(slices.Concat(s.Args, s.rankVariables()), chooses) ||
		os.Getenv(pmiVariable) != "" && !inStep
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
	// A plug-in may name a version, as pmix_v5 does.
	name, _, _ := strings.Cut(strings.ToLower(plugin), "_v")
	if slices.Contains(locate.PMIs, locate.PMI(name)) {
		return s.Install.Speaks(locate.PMI(name))
	}
	offersNothing := name == "" || name == "none" || name == "openmpi"
	return !offersNothing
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
