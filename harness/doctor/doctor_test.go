package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/mpibind/locate"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/resultstest"
)

// TestMain lets the test binary stand in for the hidden command that describes a library.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != launch.ProbeCommand {
		// Under the race detector, each child would otherwise sleep for a second before it exits.
		os.Setenv("GORACE", "atexit_sleep_ms=0")
		m.Run()
		return
	}
	if os.Args[2] == "broken.so" {
		fmt.Fprintln(os.Stderr, "no such symbol")
		os.Exit(1)
	}
	_ = json.NewEncoder(os.Stdout).Encode(results.Library{Version: "Fake 1", Device: "ch4"})
}

func TestEachProblemOfAHostIsNamedAlone(t *testing.T) {
	healthy := hostState{Cores: 8, Clock: "tsc", governor: "performance", busyCores: 6}
	healthy.lockedBytes = new(uint64(64 << 10))
	healthy.FreeShm = new(int64(results.SmallShm))
	if found := healthy.problems(); found != nil {
		t.Errorf("a healthy host has the problems %v", found)
	}
	for want, spoil := range map[string]func(*hostState){
		"may use one core":         func(s *hostState) { *s = hostState{Cores: 1} },
		"7 of this host's 8 cores": func(s *hostState) { s.busyCores = 7 },
		"8 of this host's 8 cores": func(s *hostState) { s.busyCores = 16 },
		"governor is powersave":    func(s *hostState) { s.governor = "powersave" },
		"clock source is hpet":     func(s *hostState) { s.Clock = "hpet" },
		"limited to 64 KiB":        func(s *hostState) { s.Ports = []results.Port{{RDMA: true}} },
		"has under 128 MiB free":   func(s *hostState) { s.FreeShm = new(int64(0)) },
		"inherit it: tool.so":      func(s *hostState) { s.preload = "tool.so" },
	} {
		state := healthy
		spoil(&state)
		found := state.problems()
		if len(found) != 1 {
			t.Fatalf("%s: the problems are %v", want, found)
		}
		if finding := warning(found[0], state); !strings.Contains(finding.Message, want) || finding.Next == "" {
			t.Errorf("%s: %+v", want, finding)
		}
	}
}

func TestTheChosenLibraryIsListedOnceAndMarked(t *testing.T) {
	broken := locate.Install{Library: "broken.so", ABI: "mpich", Origin: "PATH"}
	good := locate.Install{Library: "good.so", ABI: "mpich", Launcher: "mpiexec", Origin: "--mpi"}
	want := []report.Row{
		{"", "broken.so does not load (exit status 1): no such symbol", "mpich", "broken.so", "none", "PATH"},
		{"yes", "Fake 1 ch4", "mpich", "good.so", "mpiexec", "--mpi"},
	}
	for _, found := range [][]locate.Install{{broken}, {broken, good}} {
		rows := slices.Collect(libraryTable(t.Context(), found, good).Rows)
		if !slices.EqualFunc(rows, want, slices.Equal) {
			t.Error(rows)
		}
	}
}

// A fakeStarter is also its own job, in which a round trip takes 2 us. With a fault, it starts nothing.
type fakeStarter struct {
	fault  *results.Fault
	layout plan.Layout
}

func (f *fakeStarter) Start(_ context.Context, l plan.Launch) (session.Job, []results.Record) {
	f.layout = l.Layout
	if f.fault != nil {
		return nil, []results.Record{{Fault: f.fault}}
	}
	return f, []results.Record{{Start: resultstest.StartWith(1<<30, l.Layout.Slots...)}}
}

func (f *fakeStarter) Do(_ context.Context, step plan.Step) ([]results.Record, bool) {
	if step.CheckEach {
		checked := &results.Integrity{Variant: step.Variant, Bytes: step.Bytes, Teams: step.Teams}
		checked.Messages = []int64{step.Sampling.Cap}
		return []results.Record{{Integrity: checked}}, true
	}
	point := resultstest.Point(step.Kernel, 2, step.Bytes, 0, 10, 2)
	point.Variant = step.Variant
	return []results.Record{{Measurement: point}}, true
}

func (f *fakeStarter) Close(context.Context) {}

func TestATrialThatWorksGivesItsLatency(t *testing.T) {
	r := &report.Report{}
	addTrial(t.Context(), r, &fakeStarter{}, nil)
	const want = "A trial works, with a latency of 1.00 us"
	if !r.Complete || r.Findings != nil || len(r.Conclusions) != 1 || !strings.HasPrefix(r.Conclusions[0], want) {
		t.Errorf("%+v", r)
	}
}

func TestATrialThatFailsSaysWhy(t *testing.T) {
	starter := &fakeStarter{fault: &results.Fault{Kind: results.FaultLaunch, Message: "ssh was refused"}}
	r := &report.Report{}
	addTrial(t.Context(), r, starter, []string{"a", "b"})
	if r.Complete || r.Conclusions != nil || !strings.Contains(fmt.Sprint(r.Findings), "ssh was refused") {
		t.Errorf("%+v", r)
	}
	if !slices.Equal(starter.layout.Slots, []int{2, 1}) {
		t.Error(starter.layout)
	}
}
