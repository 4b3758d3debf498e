package conduct

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"commbench/harness/exit"
	"commbench/harness/output"
	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/results"
	"commbench/results/render"
)

// A failingStarter ends every launch with one fault, before any rank is up.
type failingStarter struct {
	kind   results.FaultKind
	starts int
}

func (s *failingStarter) Start(context.Context, plan.Launch) (session.Job, []results.Record) {
	s.starts++
	return nil, []results.Record{{Fault: &results.Fault{Kind: s.kind, Message: "the planted fault"}}}
}

// newMeasurement returns a measurement of one launch, whose report and result go to a temporary folder.
func newMeasurement(t *testing.T) *Measurement {
	t.Helper()
	folder := t.TempDir()
	reportFile, err := os.Create(filepath.Join(folder, "report"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { reportFile.Close() })
	format, err := render.Find("json")
	if err != nil {
		t.Fatal(err)
	}
	return &Measurement{
		Output: output.Output{To: reportFile, Format: format, ResultPath: filepath.Join(folder, "run.jsonl")},
		Header: results.Header{Kind: results.KindCurves},
		Plan:   plan.InTurn(noSteps, plan.Launch{}).Times(1),
	}
}

func noSteps(*results.Run) iter.Seq[plan.Step] { return nil }

// run returns how the process would end, and the report.
func run(t *testing.T, m *Measurement, starter session.Starter) (exit.Error, string) {
	t.Helper()
	ending := exit.Of(m.runSession(&session.Session{Starter: starter}, func() {}))
	report, err := os.ReadFile(m.Output.To.Name())
	if err != nil {
		t.Fatal(err)
	}
	return ending, string(report)
}

func TestARunThatCannotStartHasNoReportAndNoFile(t *testing.T) {
	m := newMeasurement(t)
	ending, report := run(t, m, &failingStarter{kind: results.FaultHang})
	if ending.Code != exit.Unfinished || !strings.Contains(ending.Error(), "the planted fault") || report != "" {
		t.Errorf("got the code %d, the error %v and the report %q", ending.Code, ending, report)
	}
	if _, err := os.Stat(m.Output.ResultPath); err == nil {
		t.Error("a result file was left behind")
	}
}

func TestWrongDataAtTheStartIsReportedAsAFailure(t *testing.T) {
	ending, report := run(t, newMeasurement(t), &failingStarter{kind: results.FaultCorruption})
	if ending != (exit.Error{Code: exit.Failed}) || !strings.Contains(report, "the planted fault") {
		t.Errorf("got %#v and the report %q", ending, report)
	}
}

func TestTheFaultsOfAnAcceptanceAreReported(t *testing.T) {
	failed := &results.Run{Launches: []*results.Launch{{Faults: []*results.Fault{{Kind: results.FaultHang}}}}}
	if fault := faultBeforeStart(failed, results.KindAccept); fault != nil {
		t.Errorf("%+v took the place of the report", fault)
	}
}

func TestABrokenCountersCommandStopsTheRunBeforeItStarts(t *testing.T) {
	m := newMeasurement(t)
	m.CountersCommand = "exit 1"
	m.Site.Timeout = time.Minute
	starter := &failingStarter{}
	ending, _ := run(t, m, starter)
	if ending.Code != exit.BadUsage || starter.starts != 0 {
		t.Errorf("got the code %d and the error %v, after %d launches", ending.Code, ending, starter.starts)
	}
}

// A waitingStarter starts nothing until the run is stopped.
type waitingStarter struct{}

func (waitingStarter) Start(ctx context.Context, _ plan.Launch) (session.Job, []results.Record) {
	<-ctx.Done()
	return nil, nil
}

func TestTheTimeLimitStopsARun(t *testing.T) {
	m := newMeasurement(t)
	m.TimeLimit = time.Nanosecond
	ending, _ := run(t, m, waitingStarter{})
	if ending.Code != exit.Unfinished || !strings.Contains(ending.Error(), "the time limit was reached") {
		t.Errorf("got the code %d and the error %v", ending.Code, ending)
	}
}
