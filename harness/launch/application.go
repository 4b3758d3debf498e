package launch

import (
	"context"
	"fmt"
	"math"
	"os/exec"
	"slices"
	"strings"
	"time"

	"commbench/harness/launch/process"
	"commbench/harness/plan"
	"commbench/harness/redact"
	"commbench/mpibind/abi"
	"commbench/mpibind/locate"
	"commbench/results"
)

// hungApplication is how many times its longest run an application may take before it counts as hung.
// That is far more than the runs of one application differ by.
const hungApplication = 10

// CheckProgram refuses an application that would not really run on this side's library.
func (s *Side) CheckProgram(ctx context.Context) error {
	path, err := exec.LookPath(s.Program[0])
	if err != nil {
		return err
	}
	if locate.HasStaticMPI(path) {
		return fmt.Errorf("%s has an MPI linked into it statically, so no side can replace it: "+
			"link it dynamically", path)
	}
	linked := locate.LinkedLibraries(ctx, path)
	s.unlinked = len(linked) == 0
	for _, library := range linked {
		builtFor, _, err := abi.Identify(library)
		if err == nil && builtFor != s.Install.ABI {
			return fmt.Errorf("%s was built for the %s ABI, and side %s has the %s ABI: "+
				"build it for that side too, and add --program %s=PATH",
				path, builtFor, s.Label, s.Install.ABI, s.Label)
		}
	}
	s.library, err = s.Probe(ctx)
	return err
}

// preloadScript runs its arguments with the library $0 preloaded, which wins over any path built into the program.
const preloadScript = `export LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD }$0" ` +
	`LD_LIBRARY_PATH="${0%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; ` +
	`exec "$@"`

// applicationProgram returns the command line that runs the side's application on the side's library.
func (s *Side) applicationProgram() []string {
	setVariables := slices.Concat([]string{"env"}, inherited(), s.rankVariables())
	preload := []string{"sh", "-c", preloadScript, s.Install.Library}
	return slices.Concat(setVariables, preload, s.Program)
}

// timeApplication runs a side's application once.
func (s *Supervisor) timeApplication(ctx context.Context, side *Side, layout plan.Layout) []results.Record {
	began := time.Now()
	launcher, err := side.start(request{layout: layout, program: side.applicationProgram()})
	if err != nil {
		return faultRecords(cannotLaunch(err))
	}
	defer process.Sweep()
	defer launcher.Stop()
	_ = launcher.Stdin.Close()

	patience := s.applicationPatience(side)
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var printed lastLines
	ended := launcher.Wait(limited.Done(), printed.add)
	switch {
	case ctx.Err() != nil:
		return nil
	case !ended:
		printed.quote(s.Log)
		return faultRecords(applicationHung(side.Label, patience, s.ApplicationLimit > 0))
	case !launcher.State().Success():
		printed.quote(s.Log)
		return faultRecords(applicationFailed(side.Label, launcher.State()))
	}

	took := launcher.Ended().Sub(began)
	if s.longest == nil {
		s.longest = map[*Side]time.Duration{}
	}
	s.longest[side] = max(s.longest[side], took)
	return []results.Record{{Timing: side.timing(took, layout)}}
}

// applicationPatience returns how long a side's application may run.
// Its progress cannot be seen, so without a limit from the user its first run may take any time.
func (s *Supervisor) applicationPatience(side *Side) time.Duration {
	switch {
	case s.ApplicationLimit > 0:
		return s.ApplicationLimit
	case s.longest[side] > 0:
		return s.Timeout + hungApplication*s.longest[side]
	}
	return math.MaxInt64
}

func (s *Side) timing(took time.Duration, layout plan.Layout) *results.Timing {
	var settings []string
	for _, variable := range s.Env {
		settings = append(settings, redact.Variable(variable))
	}
	settings = append(settings, s.Launcher())
	settings = append(settings, redact.Arguments(s.Program)...)
	return &results.Timing{
		Side:     s.Label,
		Seconds:  took.Seconds(),
		Library:  s.library,
		Ranks:    layout.Ranks(),
		Hosts:    layout.Hosts,
		Settings: strings.Join(settings, " "),
		Unlinked: s.unlinked,
	}
}
