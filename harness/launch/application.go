package launch

import (
	"context"
	"debug/elf"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"commbench/harness/plan"
	"commbench/harness/redact"
	"commbench/mpibind/abi"
	"commbench/results"
)

// ProbeCommand is the hidden command that loads a library and describes it.
const ProbeCommand = "__probe"

// Probe describes a side's library, by loading it in a child process.
func (s *Side) Probe(ctx context.Context) (library results.Library, _ error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	probe := exec.CommandContext(ctx, "/proc/self/exe", ProbeCommand, s.Install.Library)
	probe.Env = slices.Concat(os.Environ(), s.Install.Env, s.Env)
	var complaint strings.Builder
	probe.Stderr = &complaint
	output, err := probe.Output()
	if err != nil {
		return library, fmt.Errorf("%s does not load (%w): %s", s.Install.Library, err, strings.TrimSpace(complaint.String()))
	}
	err = json.Unmarshal(output, &library)
	return library, err
}

var linkedMPI = regexp.MustCompile(`(?m)^\s*(libmpi(?:ch|_abi|_cray)?\.so\S*) => (/.*) \(0x`)

// CheckProgram refuses an application that would not really run on this side's library.
func (s *Side) CheckProgram(ctx context.Context) (err error) {
	path, err := exec.LookPath(s.Program[0])
	if err != nil {
		return err
	}
	if file, err := elf.Open(path); err == nil {
		defer file.Close()
		symbols, _ := file.Symbols()
		if slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "PMPI_Init" && s.Section != elf.SHN_UNDEF }) {
			return fmt.Errorf("%s has an MPI linked into it statically, so no side can replace it: link it dynamically", path)
		}
	}
	linked, _ := exec.CommandContext(ctx, "ldd", path).Output() // a script has no libraries
	s.unlinked = !linkedMPI.Match(linked)
	for _, match := range linkedMPI.FindAllStringSubmatch(string(linked), -1) {
		if built, _, err := abi.Identify(match[2]); err == nil && built != s.Install.ABI {
			return fmt.Errorf("%s was built for the %s ABI, and side %s has the %s ABI: build it for that side too, and add --program %[3]s=PATH",
				path, built, s.Label, s.Install.ABI)
		}
	}
	s.library, err = s.Probe(ctx)
	return err
}

// timeApplication runs a side's program once. The side's library is preloaded, which wins over any path built into the program.
func (s *Supervisor) timeApplication(ctx context.Context, side *Side, layout plan.Layout) []results.Record {
	const script = `export LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD }$0" LD_LIBRARY_PATH="${0%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; exec "$@"`
	began := time.Now()
	p, err := side.start(layout, false, slices.Concat([]string{"env"}, inherited(), side.Install.Env, side.Env, []string{"sh", "-c", script, side.Install.Library}, side.Program)...)
	if err != nil {
		return cannotLaunch(err)
	}
	defer sweep()
	defer p.stop()
	_ = p.stdin.Close()
	var printed []string
	keepLast := func(l line) { printed = append(printed[max(0, len(printed)-quotedLines+1):], string(l.text)) }
	patience, why := s.applicationPatience(side)
	limited, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	ended := p.wait(limited.Done(), keepLast)
	switch {
	case ctx.Err() != nil:
		return nil
	case !ended:
		quote(s.Log, "the application last", printed)
		message := fmt.Sprintf("the application had not ended on side %s after %s, which is %s. "+
			"To wait longer, raise --timeout",
			side.Label, patience.Round(time.Millisecond), why)
		return []results.Record{{Fault: &results.Fault{Kind: results.FaultHang, Message: message}}}
	case !p.command.ProcessState.Success():
		quote(s.Log, "the application last", printed)
		message := fmt.Sprintf("the application failed on side %s (%s), so its time means nothing",
			side.Label, p.command.ProcessState)
		return []results.Record{{Fault: &results.Fault{Kind: results.FaultDied, Message: message}}}
	}
	took := p.ended.Sub(began)
	s.longest[side] = max(s.longest[side], took)
	var settings []string
	for _, variable := range side.Env {
		settings = append(settings, redact.Variable(variable))
	}
	settings = slices.Concat(settings, []string{side.Launcher()}, redact.Arguments(side.Program))
	return []results.Record{{Timing: &results.Timing{
		Side: side.Label, Seconds: took.Seconds(), Library: side.library, Unlinked: side.unlinked,
		Ranks: layout.Ranks(), Hosts: layout.Hosts, Settings: strings.Join(settings, " "),
	}}}
}

// hungApplication is how many times its longest run an application may take before it counts as hung.
const hungApplication = 10

// applicationPatience returns how long a side's application may run, and the reason.
// Its progress cannot be seen, so without a limit from the user its first run is waited for.
func (s *Supervisor) applicationPatience(side *Side) (time.Duration, string) {
	if s.longest == nil {
		s.longest = map[*Side]time.Duration{}
	}
	switch {
	case s.ApplicationLimit > 0:
		return s.ApplicationLimit, "the timeout"
	case s.longest[side] > 0:
		why := fmt.Sprintf("over %d times its longest run so far", hungApplication)
		return s.Timeout + hungApplication*s.longest[side], why
	}
	return math.MaxInt64, ""
}
