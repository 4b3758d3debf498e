// Package launch starts ranks through a launcher and supervises them from outside:
// it holds the deadlines, says what went wrong, and leaves no process behind.
package launch

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"commbench/harness/plan"
	"commbench/harness/redact"
	"commbench/mpibind/abi"
	"commbench/mpibind/locate"
	"commbench/results"
)

// A Side is one way to start ranks: a library, a launcher and settings.
type Side struct {
	Label   string
	Install locate.Install
	// Args go to the launcher, and Env to the ranks.
	Args, Env []string
	// Program is the application of a comparison.
	Program []string
	// Users has the login name for each host that was given one.
	Users map[string]string

	launcher string
	kind     locate.LauncherKind
	// library is what Program will run on, though one that is unlinked cannot be shown to.
	library  results.Library
	unlinked bool
}

// Choose settles the library and the launcher from what the user gave for each, which may be nothing.
func (s *Side) Choose(mpi, launcher string) (err error) {
	s.kind = locate.Other
	if launcher != "" {
		words, err := shellquote.Split(launcher)
		if err != nil || len(words) == 0 {
			return locate.BadChoice(fmt.Errorf("--launcher %q is not a command", launcher))
		}
		if s.launcher, err = exec.LookPath(words[0]); err != nil {
			return fmt.Errorf("--launcher: %w. 'commbench doctor' lists the launchers that there are", err)
		}
		s.launcher, _ = filepath.Abs(s.launcher)
		s.kind, s.Args = locate.KindOf(s.launcher), append(words[1:], s.Args...)
	}
	beside := false
	if mpi == "" && launcher != "" {
		s.Install, beside = locate.Beside(s.launcher)
	}
	if !beside {
		if s.Install, err = locate.Find(mpi, s.kind); err != nil {
			return err
		}
	}
	if launcher == "" {
		srun, _ := exec.LookPath("srun")
		if s.launcher = s.Install.Launcher; s.launcher == "" && Allocation() != nil {
			s.launcher = srun
		}
		s.kind = locate.KindOf(s.launcher)
	}
	switch {
	case s.launcher == "":
		return fmt.Errorf("found %s but no launcher for it: put its mpiexec on PATH, or give --launcher", s.Install.Library)
	case !s.kind.Starts(s.Install.Family):
		return fmt.Errorf("%s (%s) is the wrong launcher for %s: it would start separate jobs of one rank each. Leave --launcher out, or give --launcher %s",
			s.launcher, s.kind, s.Install.Library, cmp.Or(s.Install.Launcher, "the library's own mpiexec"))
	}
	return nil
}

// Launcher returns the launcher, with what a result file keeps of the user's arguments for it.
func (s *Side) Launcher() string {
	return shellquote.Join(append([]string{s.launcher}, redact.Arguments(s.Args)...)...)
}

// mentions reports whether one of the user's launcher arguments or variables holds any of the words.
func (s *Side) mentions(words ...string) bool {
	return slices.ContainsFunc(slices.Concat(s.Args, s.Env, names(os.Environ())), func(arg string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(arg, word) })
	})
}

func names(variables []string) (names []string) {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	return names
}

// userBinds reports whether the user has chosen a binding, which is then left alone.
func (s *Side) userBinds() bool {
	return s.mentions("-bind", "-cpu-set", "-cpu-list", "rankfile", "HYDRA_BINDING", "I_MPI_PIN_", "I_MPI_PIN=")
}

// command makes the command that starts a program on a layout, whose hosts are in hostfile.
// own says that the program is ours, which needs no working directory and binds itself.
func (s *Side) command(layout plan.Layout, hostfile string, own bool, program ...string) *exec.Cmd {
	args, env := []string{"-n", strconv.Itoa(layout.Ranks())}, []string(nil)
	add := func(condition bool, words ...string) {
		if condition {
			args = append(args, words...)
		}
	}
	unbound, remote := own && !s.userBinds(), layout.Hosts != nil
	switch s.kind {
	case locate.Hydra:
		add(remote, "-f", hostfile)
		add(own && !s.mentions("-wdir"), "-wdir", "/")
		if unbound {
			env = []string{"I_MPI_PIN=0", "MV2_ENABLE_AFFINITY=0", "MVP_ENABLE_AFFINITY=0"}
		}
		env = append(env, "I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0")
	case locate.OpenRTE:
		add(remote, "--hostfile", hostfile)
		add(own && !s.mentions("-wdir"), "--wdir", "/")
		add(unbound, "--bind-to", "none")
		add(!s.mentions("oversubscribe", "-map-by"), "--map-by", "slot:OVERSUBSCRIBE")
		add(os.Geteuid() == 0 && !s.mentions("-allow-run-as-root"), "--allow-run-as-root")
	case locate.Srun:
		add(true, "--input=0", "--kill-on-bad-exit=1", "--overlap", "--overcommit", "--quiet", "--nodes="+strconv.Itoa(len(layout.Slots)))
		add(own, "--chdir=/", "--unbuffered")
		add(unbound, "--cpu-bind=none")
		add(remote, "--distribution=arbitrary", "--nodelist="+hostfile)
		add(!s.mentions("--mpi", "SLURM_MPI_TYPE") && s.Install.Family == abi.FamilyOpenMPI, "--mpi=pmix")
		add(!s.mentions("--mpi", "SLURM_MPI_TYPE") && s.Install.Family != abi.FamilyOpenMPI, "--mpi=pmi2")
	case locate.Other:
		add(remote, "-hostfile", hostfile)
	}
	command := exec.Command(s.launcher, slices.Concat(args, s.Args, program)...)
	// Of the user's variables, those for the loader are for the ranks alone.
	forLauncher := slices.DeleteFunc(slices.Clone(s.Env), func(variable string) bool { return strings.HasPrefix(variable, "LD_") })
	command.Env = slices.Concat(slices.DeleteFunc(os.Environ(), rankVariable), s.Install.Env, env, forLauncher)
	if s.Install.Family == abi.FamilyIntel {
		command.Env = append(command.Env, "PATH="+filepath.Dir(s.launcher)+":"+os.Getenv("PATH"))
	}
	return command
}

func (s *Side) hostfile(layout plan.Layout) string {
	var lines strings.Builder
	for i, host := range layout.Hosts {
		user := s.Users[strings.ToLower(host)]
		switch {
		case s.kind == locate.Hydra && user != "":
			fmt.Fprintf(&lines, "%s:%d user=%s\n", host, layout.Slots[i], user)
		case s.kind == locate.Hydra:
			fmt.Fprintf(&lines, "%s:%d\n", host, layout.Slots[i])
		case s.kind == locate.OpenRTE && user != "":
			fmt.Fprintf(&lines, "%s@%s slots=%d\n", user, host, layout.Slots[i])
		case s.kind == locate.OpenRTE:
			fmt.Fprintf(&lines, "%s slots=%d\n", host, layout.Slots[i])
		default:
			lines.WriteString(strings.Repeat(host+"\n", layout.Slots[i]))
		}
	}
	return lines.String()
}
