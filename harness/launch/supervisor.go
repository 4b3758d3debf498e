package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/harness/transfer"
	"commbench/harness/wire"
	"commbench/results"
)

// RankCommand is the hidden command that a launcher runs.
const RankCommand = "__rank"

// A Supervisor starts the launches of one run.
type Supervisor struct {
	Sides   []*Side
	Timeout time.Duration
	// ApplicationLimit, unless zero, is how long one run of an application may take.
	ApplicationLimit time.Duration
	// Log takes what launchers and libraries print.
	Log io.Writer

	// ferry is open once a host has turned out to lack this binary.
	ferry *transfer.Ferry
	// names maps what hosts call themselves to what the user calls them.
	names map[string]string
	// longest has each side's longest run of its application so far.
	longest map[*Side]time.Duration
}

// Close releases what the supervisor holds.
func (s *Supervisor) Close() {
	if s.ferry != nil {
		_ = s.ferry.Close()
	}
}

// Start implements session.Starter.
func (s *Supervisor) Start(ctx context.Context, launch plan.Launch) (session.Job, []results.Record) {
	side := s.Sides[launch.Side]
	if launch.Application {
		return nil, s.timeApplication(ctx, side, launch.Layout)
	}
	program, err := s.rankProgram(side, launch)
	j := &job{supervisor: s, side: side, launch: launch, noise: newNoise()}
	j.ranks = make([]rankState, launch.Layout.Ranks())
	if err == nil {
		j.process, err = side.start(launch.Layout, true, program...)
	}
	if err != nil {
		return nil, cannotLaunch(err)
	}
	records, alive := j.await(ctx)
	if !alive && j.lacksBinary() && s.ferry == nil {
		if s.ferry, err = transfer.Open("/proc/self/exe", nil); err != nil {
			return nil, cannotLaunch(err)
		}
		return s.Start(ctx, launch)
	}
	if !alive {
		return nil, records
	}
	start := records[0].Start
	start.Side, start.Launcher, start.Settings = side.Label, side.Launcher(), Settings(side.Env, side.Install.Library)
	var reported []string
	for _, host := range start.Hosts {
		reported = append(reported, host.Name)
	}
	for i, name := range s.rename(ctx, side, launch.Layout.Hosts, reported) {
		start.Hosts[i].Name = name
	}
	return j, records
}

func cannotLaunch(err error) []results.Record {
	return []results.Record{{Fault: &results.Fault{Kind: results.FaultLaunch, Message: "cannot start the launcher: " + err.Error()}}}
}

const (
	exitMarker = "@commbench-exit"
	// noBinary is the exit status of a rank whose host lacks this build of commbench.
	noBinary = 125
)

// rankProgram wraps a rank in a shell, which can say what the rank cannot: that its binary is missing, or that it was killed.
func (s *Supervisor) rankProgram(side *Side, launch plan.Launch) ([]string, error) {
	binary, err := os.Executable()
	if err != nil {
		return nil, err
	}
	info, err := os.Stat("/proc/self/exe")
	if err != nil {
		return nil, err
	}
	shell, fetch := "sh", ""
	if s.ferry != nil {
		shell, fetch = "bash", s.ferry.Script()+`binary=$fetched; `
	}
	usable := fmt.Sprintf(`[ -x "$binary" ] && [ $(wc -c <"$binary") = %d ]`, info.Size())
	script := fmt.Sprintf(`cd "$0" 2>/dev/null; binary=$1; shift; %[1]s || { %s:; }; if %[1]s; then "$binary" "$@"; else (exit %[3]d); fi; status=$?; `+
		`[ $status = 0 ] || echo "%s %s $status $(uname -n)" >&2; exit $status`, usable, fetch, noBinary, exitMarker, givenRankInShell())
	folder, _ := os.Getwd()
	config := wire.Config{
		Library: side.Install.Library, Env: slices.Concat(side.Install.Env, side.Env), Inherited: inherited(),
		Ranks: launch.Layout.Ranks(), Timeout: s.Timeout, Contact: launch.Contact, Bind: !side.userBinds(),
	}
	return []string{shell, "-c", script, cmp.Or(folder, "/"), binary, RankCommand, config.Encode()}, nil
}

// rename turns the names that hosts give themselves into those that the user gave them, so that a finding names
// a host as the user knows it. Where the two are not plainly the same, the host is asked.
func (s *Supervisor) rename(ctx context.Context, side *Side, asked, reported []string) []string {
	if s.names == nil {
		s.names = map[string]string{}
	}
	short := func(name string) string { return strings.Split(strings.ToLower(name), ".")[0] }
	candidates := map[string][]string{}
	for _, name := range asked {
		candidates[short(name)] = append(candidates[short(name)], name)
	}
	matched, strangers := map[string]bool{}, false
	for _, name := range reported {
		for _, candidate := range candidates[short(name)] {
			if notation.SameHost(name, candidate) {
				s.names[name] = candidate
			}
		}
		matched[s.names[name]], strangers = true, strangers || name != "" && s.names[name] == ""
	}
	if strangers {
		unmatched := slices.DeleteFunc(slices.Clone(asked), func(name string) bool { return matched[name] || name == "localhost" })
		answers := s.rollCall(ctx, side, unmatched)
		for _, host := range unmatched {
			if answer := answers[host]; answer != "" && s.names[answer] == "" {
				s.names[answer] = host
			}
		}
	}
	renamed := make([]string, len(reported))
	for i, name := range reported {
		s.names[name] = cmp.Or(s.names[name], name)
		renamed[i] = s.names[name]
	}
	return renamed
}
