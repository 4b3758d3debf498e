package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"commbench/harness/launch/process"
	"commbench/harness/plan"
	"commbench/mpibind/abi"
	"commbench/mpibind/locate"
)

// A request is what a launcher is asked to start.
type request struct {
	layout  plan.Layout
	program []string
	// own says that the program is ours, which needs no working directory and binds itself to cores.
	own bool
}

// namesHosts reports whether the launcher needs a hostfile. Without one, the ranks start here.
func (r request) namesHosts() bool { return r.layout.Hosts != nil }

func (s *Side) start(r request) (*process.Process, error) {
	return process.Start(s.hostfile(r.layout), func(hostfile string) *exec.Cmd { return s.command(r, hostfile) })
}

// command makes the launcher's command. hostfile is the path of a file that lists the request's hosts.
func (s *Side) command(r request, hostfile string) *exec.Cmd {
	ranks := []string{"-n", strconv.Itoa(r.layout.Ranks())}
	command := exec.Command(s.launcher, slices.Concat(ranks, s.options(r, hostfile), s.Args, r.program)...)
	command.Env = s.launcherEnvironment(r)
	return command
}

// options returns what this kind of launcher must be told. What the user has chosen is left to the user's arguments.
func (s *Side) options(r request, hostfile string) []string {
	switch s.kind {
	case locate.Hydra:
		return s.hydraOptions(r, hostfile)
	case locate.OpenRTE:
		return s.openMPIOptions(r, hostfile)
	case locate.Srun:
		return s.srunOptions(r, hostfile)
	case locate.PALS:
		return s.palsOptions(r, hostfile)
	case locate.Aprun:
		return s.aprunOptions(r, hostfile)
	}
	if r.namesHosts() {
		return []string{"-hostfile", hostfile}
	}
	return nil
}

func (s *Side) hydraOptions(r request, hostfile string) []string {
	var options []string
	if r.namesHosts() {
		options = append(options, s.hydraHostsOption(), hostfile)
	}
	if s.startsAtRoot(r) {
		options = append(options, "-wdir", "/")
	}
	return options
}

// hydraHostsOption names the option that takes each host with its number of ranks. Intel's -f ignores those numbers.
func (s *Side) hydraHostsOption() string {
	if s.Install.Family == abi.FamilyIntel {
		return "-machinefile"
	}
	return "-f"
}

func (s *Side) openMPIOptions(r request, hostfile string) []string {
	var options []string
	if r.namesHosts() {
		options = append(options, "--hostfile", hostfile)
	}
	if s.startsAtRoot(r) {
		options = append(options, "--wdir", "/")
	}
	if s.ranksBindThemselves(r) {
		options = append(options, "--bind-to", "none")
	}
	if !s.mentions("oversubscribe", "-map-by") {
		options = append(options, "--map-by", "slot:OVERSUBSCRIBE")
	}
	if os.Geteuid() == 0 && !s.mentions("-allow-run-as-root") {
		options = append(options, "--allow-run-as-root")
	}
	return options
}

// startsAtRoot reports whether the program starts in /, since the current folder may be missing on other hosts.
func (s *Side) startsAtRoot(r request) bool { return r.own && !s.mentions("-wdir") }

// ranksBindThemselves reports whether the launcher and the library must leave the binding to cores alone.
func (s *Side) ranksBindThemselves(r request) bool { return r.own && !s.userBinds() }

// userBinds reports whether the user has chosen a binding, which is then left alone.
func (s *Side) userBinds() bool {
	byOption := s.mentions("-bind", "-cpu-set", "-cpu-list", "rankfile") || s.kind == locate.Aprun && s.mentions("-cc")
	return byOption || s.mentions("HYDRA_BINDING", "I_MPI_PIN_", "I_MPI_PIN=", "PALS_CPU_BIND")
}

// mentions reports whether any of the words is part of the user's launcher arguments or variables,
// or of the name of a variable in this process's environment.
func (s *Side) mentions(words ...string) bool {
	given := slices.Concat(s.Args, s.Env)
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		given = append(given, name)
	}
	text := strings.Join(given, "\n")
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// launcherEnvironment returns the launcher's variables. Of two with the same name, the later one counts.
func (s *Side) launcherEnvironment(r request) []string {
	env := slices.DeleteFunc(os.Environ(), ofAnotherJob.MatchString)
	env = append(env, s.Install.Env...)
	if s.kind == locate.Hydra {
		if s.ranksBindThemselves(r) {
			env = append(env, "I_MPI_PIN=0", "MV2_ENABLE_AFFINITY=0", "MVP_ENABLE_AFFINITY=0")
		}
		// Intel's launcher would otherwise take a batch system's placement over the hostfile's.
		env = append(env, "I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0")
	}
	for _, variable := range s.Env {
		// The user's variables for the loader are meant for the ranks alone.
		if !strings.HasPrefix(variable, "LD_") {
			env = append(env, variable)
		}
	}
	if s.Install.Family == abi.FamilyIntel {
		// Intel's launcher looks for its own helpers on PATH.
		env = append(env, "PATH="+filepath.Dir(s.launcher)+":"+os.Getenv("PATH"))
	}
	return env
}

// hostfile lists a layout's hosts in the form that the launcher reads.
func (s *Side) hostfile(layout plan.Layout) string {
	var lines strings.Builder
	isCrays := s.kind == locate.PALS || s.kind == locate.Aprun
	_, hasPPN := ranksPerHost(layout)
	for i, host := range layout.Hosts {
		slots := layout.Slots[i]
		user := s.Users[strings.ToLower(host)]
		switch {
		case s.kind == locate.Hydra && user != "":
			fmt.Fprintf(&lines, "%s:%d user=%s\n", host, slots, user)
		case s.kind == locate.Hydra:
			fmt.Fprintf(&lines, "%s:%d\n", host, slots)
		case s.kind == locate.OpenRTE && user != "":
			fmt.Fprintf(&lines, "%s@%s slots=%d\n", user, host, slots)
		case s.kind == locate.OpenRTE:
			fmt.Fprintf(&lines, "%s slots=%d\n", host, slots)
		case isCrays && hasPPN:
			fmt.Fprintln(&lines, host)
		default:
			lines.WriteString(strings.Repeat(host+"\n", slots))
		}
	}
	return lines.String()
}
