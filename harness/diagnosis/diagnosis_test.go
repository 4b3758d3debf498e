package diagnosis

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
)

const timeout = 12 * time.Second

var hostOf = []string{"a", "b", "c"}

func at(seconds int) time.Time { return time.Unix(1e9+int64(seconds), 0) }

// newStep has ranks 0 and 1 as a team, and leaves rank 2 idle.
func newStep() *plan.Step {
	return &plan.Step{Kernel: "pingpong", Bytes: 8, Teams: [][]int{{0, 1}}}
}

func status(rank int, phase wire.Phase, stuckSeconds int) wire.Status {
	return wire.Status{Rank: rank, Host: hostOf[rank], Phase: phase, Stuck: time.Duration(stuckSeconds) * time.Second}
}

// started returns a job whose three ranks all reported at second 0.
func started(step *plan.Step) *Job {
	job := &Job{Ranks: make([]Rank, len(hostOf)), Timeout: timeout, Step: step}
	for rank := range job.Ranks {
		job.Note(status(rank, wire.Starting, 0), at(0))
	}
	return job
}

func (j *Job) hear(second int, statuses ...wire.Status) *Job {
	for _, status := range statuses {
		j.Note(status, at(second))
	}
	return j
}

func expect(t *testing.T, fault *results.Fault, kind results.FaultKind, start string) {
	t.Helper()
	if fault.Kind != kind || !strings.HasPrefix(fault.Message, start) {
		t.Errorf("got %s: %s\nwant %s: %s", fault.Kind, fault.Message, kind, start)
	}
}

func TestWhenAJobIsHung(t *testing.T) {
	const busy, idle, starting = wire.Measuring, wire.Idle, wire.Starting
	for name, c := range map[string]struct {
		statuses []wire.Status
		want     bool
	}{
		"an idle rank waits": {[]wire.Status{status(0, busy, 0), status(1, busy, 0), status(2, idle, 13)}, false},
		"a slow repetition":  {[]wire.Status{status(0, busy, 12), status(1, busy, 12), status(2, idle, 13)}, false},
		"a rank is stuck":    {[]wire.Status{status(0, busy, 13), status(1, busy, 0), status(2, idle, 0)}, true},
		"a rank is silent":   {[]wire.Status{status(0, busy, 0), status(1, busy, 0)}, true},
		"all are stuck":      {[]wire.Status{status(0, starting, 13), status(1, idle, 13), status(2, idle, 13)}, true},
	} {
		job := started(newStep()).hear(13, c.statuses...)
		if job.IsHung(at(13)) != c.want {
			t.Errorf("%s: hung should be %t", name, c.want)
		}
		job.ForgivePause(at(13))
		if job.IsHung(at(14)) {
			t.Errorf("%s: the supervisor's own pause was counted", name)
		}
	}
}

func TestRanksThatNeverStart(t *testing.T) {
	job := &Job{Ranks: make([]Rank, 3), Timeout: timeout, Began: at(0)}
	job.hear(10, status(0, wire.Starting, 0), wire.Status{Rank: 3}, wire.Status{Rank: -1})
	if job.IsHung(at(22)) || !job.IsHung(at(23)) {
		t.Error("the wait should run from when the latest rank appeared")
	}
	expect(t, job.Hang(at(23)).Fault(hostOf), results.FaultLaunch, "2 of 3 ranks had not started after 12s")
}

func TestASilentRankIsNamedWithThoseThatWaitForIt(t *testing.T) {
	job := started(newStep()).hear(13, status(0, wire.Measuring, 5), status(2, wire.Idle, 13))
	hang := job.Hang(at(13))
	want := Hang{Kind: Silent, Step: job.Step, Waited: timeout, Waiting: []int{0}, Awaited: []int{1}}
	if !reflect.DeepEqual(hang, want) {
		t.Errorf("%+v", hang)
	}
	fault := hang.Fault(hostOf)
	expect(t, fault, results.FaultHang,
		"rank 1 on b gave no sign of life for 12s during pingpong at 8 B, while rank 0 on a waited for it.")
	if !slices.Equal(fault.Hosts, []string{"b"}) {
		t.Error(fault.Hosts)
	}
	if alive := job.LiveHosts(at(13), hostOf); !maps.Equal(alive, map[string]bool{"a": true, "c": true}) {
		t.Error(alive)
	}
}

func TestLiveRanksThatWaitBlameNoHost(t *testing.T) {
	job := started(newStep())
	job.hear(13, status(0, wire.Measuring, 13), status(1, wire.Measuring, 13), status(2, wire.Idle, 13))
	fault := job.Hang(at(13)).Fault(hostOf)
	expect(t, fault, results.FaultHang, "rank 0 on a, rank 1 on b waited for each other for over 12s")
	if fault.Hosts != nil {
		t.Error(fault.Hosts)
	}
}

func TestOnlyAStepWithADeadlineIsOverdue(t *testing.T) {
	limited := newStep()
	limited.Deadline = 5 * time.Second
	if started(limited).IsOverdue(at(5)) || !started(limited).IsOverdue(at(6)) {
		t.Error("the deadline was not kept")
	}
	if started(nil).IsOverdue(at(99)) || started(newStep()).IsOverdue(at(99)) {
		t.Error("there was no deadline")
	}
}

func TestARankWithoutASupervisorJudgesItself(t *testing.T) {
	budgeted := newStep()
	budgeted.Sampling.Budget = time.Second
	for _, c := range []struct {
		status wire.Status
		step   *plan.Step
		want   string
	}{
		{status(0, wire.Measuring, 12), newStep(), ""},
		{status(0, wire.Measuring, 13), newStep(), "rank 0 on a waited 13s for rank 1 on b during pingpong at 8 B."},
		{status(0, wire.Starting, 13), nil, "rank 0 on a waited 13s for the other ranks while MPI was starting."},
		{status(2, wire.Idle, 24), nil, ""},
		{status(2, wire.Idle, 25), nil, "rank 2 on c waited 25s for the other ranks"},
		{status(2, wire.Idle, 9999), newStep(), ""},
		{status(0, wire.Idle, 100), budgeted, ""},
		{status(0, wire.Idle, 101), budgeted, "rank 0 on a waited 1m41s for the other ranks"},
	} {
		hang, isHung := OwnHang(c.status, c.step, timeout)
		if isHung != (c.want != "") {
			t.Errorf("%+v: hung is %t", c.status, isHung)
		}
		expect(t, hang.OwnFault(c.status, hostOf), results.FaultHang, c.want)
	}
}

func failure(rank, a, b int) wire.Status {
	failed := status(rank, wire.Contacting, 0)
	failed.Failure = &results.ContactFailure{A: a, B: b}
	return failed
}

func blocked(rank, a, b int) wire.Status {
	failed := failure(rank, a, b)
	failed.Blocked = true
	return failed
}

func TestEitherRankOfAPairNamesTheOther(t *testing.T) {
	expect(t, OwnContactFault(failure(1, 1, 2)), results.FaultContact, "rank 1 on b got no answer from rank 2")
	expect(t, OwnContactFault(failure(2, 1, 2)), results.FaultContact, "rank 2 on c got no answer from rank 1")
}

func TestAFailedContactWaitsForEveryRanksReport(t *testing.T) {
	if started(nil).ContactIsOver(at(99)) {
		t.Error("nothing had failed")
	}
	job := started(nil).hear(5, failure(0, 0, 1), status(0, wire.Idle, 0))
	if job.ContactIsOver(at(17)) || !job.ContactIsOver(at(18)) || job.IsHung(at(99)) {
		t.Error("the other ranks should have one timeout to report")
	}
	if !job.FailedContact(hostOf).Sparse {
		t.Error("ranks that have not reported may not have tried every partner")
	}
	job.hear(6, status(1, wire.Idle, 0), status(2, wire.Idle, 0))
	if !job.ContactIsOver(at(6)) || job.FailedContact(hostOf).Sparse {
		t.Error("every rank has tried every partner")
	}
}

func TestABlockedRankCountsOnlyAgainstItsOwnPartner(t *testing.T) {
	for name, c := range map[string]struct {
		statuses []wire.Status
		want     []pair
	}{
		"none is blocked":  {[]wire.Status{failure(1, 1, 2), failure(0, 0, 1)}, []pair{{0, 1}, {1, 2}}},
		"one is blocked":   {[]wire.Status{failure(0, 0, 1), blocked(1, 1, 2)}, []pair{{1, 2}}},
		"both are blocked": {[]wire.Status{blocked(0, 0, 1), blocked(1, 1, 2)}, []pair{{0, 1}, {1, 2}}},
	} {
		var got []pair
		for _, failed := range started(nil).hear(1, c.statuses...).FailedContact(hostOf).Failures {
			got = append(got, pairOf(failed))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestTheRankThatWasKilledOutrightIsTheCause(t *testing.T) {
	failed := Exit{Rank: 0, Status: 1, Host: "a.example"}
	crashed := Exit{Rank: 2, Status: signalled + int(syscall.SIGSEGV)}
	killed := Exit{Rank: 1, Status: signalled + int(syscall.SIGKILL)}
	stranger := Exit{Rank: 7, Status: signalled, Host: "z"}
	for want, exits := range map[string][]Exit{
		"rank 0 on a exited with status 1 during pingpong at 8 B, while rank 1 on b":  {failed, crashed},
		"rank 1 on b was killed by SIGKILL during pingpong at 8 B, while rank 0 on a": {failed, killed},
		"rank 2 on c was killed by SIGSEGV during pingpong at 8 B. That is a crash":   {crashed, failed},
		"rank 7 on z exited with status 128":                                          {stranger},
	} {
		expect(t, FirstDeath(exits, newStep(), hostOf).Fault(hostOf), results.FaultDied, want)
	}
}

func TestACutThatAStepMeetsIsNamedAndNotJustLate(t *testing.T) {
	step := newStep()
	step.Deadline = 4 * time.Second
	job := &Job{Ranks: make([]Rank, 200), Contact: plan.Contact{Patience: 6 * time.Second}, Timeout: timeout}
	for rank := range job.Ranks {
		job.Note(wire.Status{Rank: rank, Phase: wire.Idle}, at(0))
	}
	job.Step = step
	if job.IsOverdue(at(9)) || !job.IsOverdue(at(11)) {
		t.Error("the step does not have its deadline and the patience of first contact")
	}
	job.Note(wire.Status{Phase: wire.Contacting, Failure: &results.ContactFailure{B: 1}}, at(8))
	if job.IsOverdue(at(11)) || job.ContactIsOver(at(11)) || !job.ContactIsOver(at(13)) {
		t.Error("the step's other pairs are not waited for")
	}
}
