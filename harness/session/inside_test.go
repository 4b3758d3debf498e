package session

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
	"commbench/results/resultstest"
)

func newInside() *Inside {
	return NewInside(wire.Config{Timeout: time.Second}, func(start *results.Start) { start.Launcher = "the user's" })
}

func startRecords() []results.Record {
	return []results.Record{{Start: resultstest.StartWith(1<<30, 1, 1)}}
}

// serveAsRank0 answers every step with no records, until it is released.
func serveAsRank0(in *Inside) {
	in.Reply(startRecords())
	for {
		step := in.Next()
		in.Began(step)
		if step == nil {
			return
		}
		in.Reply(nil)
	}
}

func TestRanksStayUntilTheyAreReleased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newInside()
		go serveAsRank0(in)
		job, records := in.Start(t.Context(), plan.Launch{})
		if _, alive := job.Do(t.Context(), plan.Step{}); !alive || records[0].Start.Launcher != "the user's" {
			t.Fatal(alive, records[0].Start)
		}
		job.Close(t.Context())
		synctest.Wait()
		select {
		case <-in.Ended():
			t.Fatal("the rank left before it was released")
		default:
		}
		if !in.Release() {
			t.Fatal("the ranks were healthy")
		}
		<-in.Ended()
	})
}

func TestRanksAreReleasedThoughTheSessionNeverBegan(t *testing.T) {
	in := newInside()
	go serveAsRank0(in)
	if !in.Release() {
		t.Fatal("the ranks were healthy")
	}
	<-in.Ended()
}

func TestAStuckRankEndsTheStepWithItsFirstFault(t *testing.T) {
	in := newInside()
	in.Reply(startRecords())
	job, _ := in.Start(t.Context(), plan.Launch{})
	step := plan.Step{Teams: [][]int{{0, 1}}}
	in.Began(&step)
	for seconds := range 4 {
		in.Report(wire.Status{Host: "n0", Phase: wire.Measuring, Stuck: time.Duration(seconds) * time.Second})
	}
	records, alive := job.Do(t.Context(), step)
	const want = "rank 0 on n0 waited 2s for rank 1 on n1"
	if alive || in.Release() || !strings.HasPrefix(records[0].Fault.Message, want) {
		t.Error(alive, records[0].Fault)
	}
}

func TestTheOtherRanksAccountOfAFailedContactIsWaitedFor(t *testing.T) {
	for delay, arrives := range map[time.Duration]bool{contactReportWait / 2: true, 2 * contactReportWait: false} {
		synctest.Test(t, func(t *testing.T) {
			in := newInside()
			in.Report(wire.Status{Failure: &results.ContactFailure{B: 1}})
			reply := time.AfterFunc(delay, func() { in.Reply([]results.Record{{Contact: &results.Contact{}}}) })
			defer reply.Stop()
			job, records := in.Start(t.Context(), plan.Launch{})
			if job != nil || len(records) != 1 || (records[0].Contact != nil) != arrives {
				t.Errorf("after %s: %+v", delay, records)
			}
		})
	}
}
