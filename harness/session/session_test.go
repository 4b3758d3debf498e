package session

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"commbench/harness/plan"
	"commbench/results"
	"commbench/results/resultfile"
	"commbench/results/resultstest"
)

// A fakeStarter is also its own job. It notes what the session asks of it.
type fakeStarter struct {
	// refusal, if set, is all that a launch gives.
	refusal []results.Record
	// onStep, if set, runs in each step, and may end the job with a fault.
	onStep func(plan.Step) *results.Fault
	// resent is how many segments each step had to send again.
	resent int64
	calls  []string
}

func (f *fakeStarter) Start(context.Context, plan.Launch) (Job, []results.Record) {
	f.calls = append(f.calls, "start")
	if f.refusal != nil {
		return nil, f.refusal
	}
	return f, []results.Record{{Start: resultstest.StartWith(1<<30, 2)}}
}

func (f *fakeStarter) Do(_ context.Context, step plan.Step) ([]results.Record, bool) {
	f.calls = append(f.calls, fmt.Sprint(step.Bytes))
	if f.onStep != nil {
		if fault := f.onStep(step); fault != nil {
			return []results.Record{{Fault: fault}}, false
		}
	}
	if step.CheckEach {
		return nil, true
	}
	return []results.Record{{Measurement: resultstest.Point("pingpong", 2, step.Bytes, f.resent, 6, 1)}}, true
}

func (f *fakeStarter) Close(context.Context) { f.calls = append(f.calls, "close") }

func (f *fakeStarter) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(f.calls, " "); got != want {
		t.Errorf("got the calls %q, want %q", got, want)
	}
}

func stepOf(bytes int64) plan.Step { return plan.Step{Bytes: bytes} }

// twice plans two launches of the same steps.
func twice(steps ...plan.Step) plan.Plan {
	return plan.InTurn(func(*results.Run) iter.Seq[plan.Step] { return slices.Values(steps) }, plan.Launch{}).Times(2)
}

var (
	curvesHeader = results.Header{Kind: results.KindCurves}
	acceptHeader = results.Header{Kind: results.KindAccept, Acceptance: &results.Acceptance{}}
)

const oldContent = "an earlier result\n"

// runOverAFile runs a session whose result replaces an earlier one, and returns what the file then holds.
func runOverAFile(t *testing.T, s *Session, header results.Header, p plan.Plan) (*results.Run, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	err := os.WriteFile(path, []byte(oldContent), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	s.File, err = resultfile.Create(path, true)
	if err != nil {
		t.Fatal(err)
	}
	defer s.File.Close()
	run, err := s.Run(t.Context(), header, p)
	if err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(path)
	return run, string(content)
}

func TestAPlanIsRunInOrderAndSaved(t *testing.T) {
	starter := &fakeStarter{}
	var shown []string
	s := &Session{Starter: starter, Progress: func(launch int, step plan.Step, done int) {
		shown = append(shown, fmt.Sprintf("%d:%d:%d", launch, step.Bytes, done))
	}}
	skipped := plan.Step{Skip: &results.Skip{Kernel: "pingpong"}}
	run, content := runOverAFile(t, s, curvesHeader, twice(stepOf(8), skipped, stepOf(8)))
	starter.expect(t, "start 8 8 close start 8 8 close")
	if got := strings.Join(shown, " "); got != "1:0:0 1:8:0 1:0:1 1:8:2 2:0:0 2:8:0 2:0:1 2:8:2" {
		t.Error(got)
	}
	saved, err := resultfile.Read(strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*results.Run{run, saved} {
		if !r.Complete() || len(r.Launches) != 2 || len(r.Last().Skips) != 1 || r.Last().Points[0].Calls != 12 {
			t.Errorf("%+v", r.Last())
		}
	}
}

func TestAJobThatDiesIsNotClosedAndOnlyAnAcceptanceIsThenComplete(t *testing.T) {
	for wantComplete, header := range map[bool]results.Header{false: curvesHeader, true: acceptHeader} {
		die := func(plan.Step) *results.Fault { return &results.Fault{Kind: results.FaultDied} }
		starter := &fakeStarter{onStep: die}
		run, _ := runOverAFile(t, &Session{Starter: starter}, header, twice(stepOf(8), stepOf(16)))
		starter.expect(t, "start 8")
		if run.Complete() != wantComplete {
			t.Errorf("%s: complete is %t", header.Kind, run.Complete())
		}
	}
}

func TestARunThatCannotStartReplacesAFileOnlyWithAFinding(t *testing.T) {
	for _, c := range []struct {
		header   results.Header
		fault    results.FaultKind
		replaces bool
	}{
		{curvesHeader, results.FaultLaunch, false},
		{curvesHeader, results.FaultDeadHosts, false},
		{acceptHeader, results.FaultLaunch, false},
		{acceptHeader, results.FaultDeadHosts, true},
	} {
		starter := &fakeStarter{refusal: []results.Record{{Fault: &results.Fault{Kind: c.fault}}}}
		_, content := runOverAFile(t, &Session{Starter: starter}, c.header, twice(stepOf(8)))
		starter.expect(t, "start")
		if replaced := content != oldContent; replaced != c.replaces {
			t.Errorf("%s after %s: the file holds %q", c.header.Kind, c.fault, content)
		}
	}
}

func TestARunThatIsCutShortKeepsWhatHadFinished(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	starter := &fakeStarter{onStep: func(plan.Step) *results.Fault {
		cancel(errors.New("the time is up"))
		return nil
	}}
	run, err := (&Session{Starter: starter}).Run(ctx, curvesHeader, twice(stepOf(8)))
	starter.expect(t, "start 8 close")
	if err != nil || run.Complete() || len(run.Last().Points) != 1 {
		t.Fatal(run, err)
	}
	fault := run.Last().Faults[0]
	if fault.Kind != results.FaultStopped || !strings.Contains(fault.Message, "the time is up") {
		t.Error(fault)
	}
}

func TestAFileThatCannotBeWrittenEndsTheRunAndItsJob(t *testing.T) {
	file, err := resultfile.Create(filepath.Join(t.TempDir(), "run.jsonl"), false)
	if err != nil {
		t.Fatal(err)
	}
	starter := &fakeStarter{onStep: func(plan.Step) *results.Fault {
		file.Close()
		return nil
	}}
	run, err := (&Session{Starter: starter, File: file}).Run(t.Context(), curvesHeader, twice(stepOf(8), stepOf(16)))
	starter.expect(t, "start 8 close")
	if err == nil || run.Complete() || len(run.Last().Points) != 1 {
		t.Error(run, err)
	}
}

func TestASwitchIsAskedOnlyAfterResendsAndUntimedDropsAreLeftOut(t *testing.T) {
	for resent, want := range map[int64]results.Counters{0: nil, 1: {"drops": 8}} {
		file := filepath.Join(t.TempDir(), "counters")
		var drops int64
		dropAsManyAsBytes := func(step plan.Step) *results.Fault {
			drops += step.Bytes
			if err := os.WriteFile(file, fmt.Appendln(nil, "drops", drops), 0o600); err != nil {
				t.Fatal(err)
			}
			return nil
		}
		_ = dropAsManyAsBytes(stepOf(0))
		counters := &SwitchCounters{Command: "cat " + file, Timeout: time.Minute}
		if err := counters.Begin(t.Context()); err != nil {
			t.Fatal(err)
		}
		untimed := stepOf(100)
		untimed.CheckEach = true
		s := &Session{Starter: &fakeStarter{onStep: dropAsManyAsBytes, resent: resent}, Switch: counters}
		run, _ := runOverAFile(t, s, curvesHeader, twice(untimed, stepOf(8)))
		if got := run.Last().Points[0].Switch; !maps.Equal(got, want) {
			t.Errorf("with %d resent: %v", resent, got)
		}
	}
}

func TestACountersCommandThatDoesNotWorkIsRefused(t *testing.T) {
	for want, counters := range map[string]*SwitchCounters{
		"exit status 1":      {Command: "false", Timeout: time.Minute},
		"printed no counter": {Command: "echo hello", Timeout: time.Minute},
		"failed":             {Command: "sleep 60 | cat", Timeout: 50 * time.Millisecond},
	} {
		if err := counters.Begin(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", counters.Command, err)
		}
	}
}
