package rank

import (
	"slices"
	"testing"
	"time"

	"commbench/harness/plan"
	"commbench/harness/wire"
	"commbench/results"
)

func TestHostsAreToldApartAndEachIsDescribedOnce(t *testing.T) {
	all := []introduction{
		{Host: "a", Machine: "one", ConnectNs: map[int]int64{1: 9000, 2: 2000, 4: 5000}},
		{Host: "b", Machine: "one"},
		{Host: "a", Machine: "one"},
		{Host: "b", Machine: "one"},
		{Host: "a", Machine: "two"}, // another machine that has the same name
	}
	start, _ := describeStart(all, true)
	if !slices.Equal(start.HostOf, []int{0, 1, 0, 1, 2}) {
		t.Error(start.HostOf)
	}
	if describes := welcomeTo(start).Describes; !slices.Equal(describes, []bool{true, true, false, false, true}) {
		t.Error(describes)
	}
	if start.ConnectUs[results.IntraNode] != 2 || start.ConnectUs[results.InterNode] != 9 {
		t.Error(start.ConnectUs)
	}
}

func TestALauncherNeedNotSayHowManyRanksItStarted(t *testing.T) {
	for _, c := range []struct {
		seen, started int
		isRight       bool
	}{{4, 4, true}, {4, 0, true}, {1, 0, false}, {1, 4, false}} {
		if err := checkSize(c.seen, c.started, results.Library{}); (err == nil) != c.isRight {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestWarmUps(t *testing.T) {
	const us = time.Microsecond
	for name, c := range map[string]struct {
		warm bool
		// each is the time of a repetition as it is known before each batch.
		each []time.Duration
		want []int64
	}{
		"a quick new point": {each: []time.Duration{0, 20 * us, 20 * us}, want: []int64{1, 50, 0}},
		"a very quick one":  {each: []time.Duration{0, us, us}, want: []int64{1, mostWarmUps, 0}},
		"a cold start": {
			each: []time.Duration{0, 250 * us, 50 * us, 7 * us, us},
			want: []int64{1, 4, 16, 180, 0},
		},
		"a slow new point":   {each: []time.Duration{0, time.Second}, want: []int64{1, 0}},
		"a quick warm point": {warm: true, each: []time.Duration{10 * us, us}, want: []int64{20, 0}},
		"a slow warm point":  {warm: true, each: []time.Duration{500 * us}, want: []int64{0}},
	} {
		var made int64
		for batch, want := range c.want {
			got := warmUpReps(c.warm, made, c.each[batch])
			if got != want {
				t.Errorf("%s: batch %d has %d warm-ups, want %d", name, batch, got, want)
			}
			made += got
		}
	}
}

func TestAResizedStreamKeepsItsMessagesWhileItCan(t *testing.T) {
	step := &plan.Step{Bytes: 1 << 20, Window: 8}
	if smaller := resized(step, 3<<20); smaller.Bytes != 1<<20 || smaller.Window != 3 {
		t.Error(smaller.Task)
	}
	if smaller := resized(step, 5000); smaller.Bytes != 5000 || smaller.Window != 1 {
		t.Error(smaller.Task)
	}
}

func TestTheWatchdogCountsOnlyTimeSpentWaiting(t *testing.T) {
	var now time.Time
	w := &watchdog{config: wire.Config{Timeout: 20 * time.Second}}
	stuckAfter := func(sleep time.Duration, repetitions uint64) time.Duration {
		now = now.Add(sleep)
		return w.look(now, repetitions).Stuck / time.Second
	}
	got := []time.Duration{
		stuckAfter(5*time.Second, 0),
		stuckAfter(5*time.Second, 0),
		stuckAfter(5*time.Second, 1), // a repetition has ended
		stuckAfter(5*time.Second, 1),
		stuckAfter(time.Hour, 1), // the job was suspended
	}
	if want := []time.Duration{5, 10, 0, 5, 0}; !slices.Equal(got, want) {
		t.Errorf("got %d, want %d", got, want)
	}
}

// converse plays round trips of those lengths, and returns the conversation and the time at its end.
func converse(bytes int, trips ...time.Duration) (*conversation, time.Time) {
	c := newConversation(0, 1)
	c.Pending = bytes
	for _, trip := range trips {
		c.endTrip(c.heard.Add(trip))
	}
	return c, c.heard
}

func TestWhichConversationsAreGivenUp(t *testing.T) {
	const quick, resend, patience = 20 * time.Microsecond, 200 * time.Millisecond, 4 * time.Second
	for name, c := range map[string]struct {
		trips    []time.Duration
		stalls   int
		hopeless bool
	}{
		"late start": {trips: []time.Duration{3 * time.Second, quick, quick}},
		"one loss":   {trips: []time.Duration{quick, quick, resend, quick}, stalls: 1},
		"heavy loss": {trips: slices.Repeat([]time.Duration{quick, quick, resend}, 6), stalls: 6, hopeless: true},
		"crawling":   {trips: slices.Repeat([]time.Duration{40 * time.Millisecond}, 120), hopeless: true},
	} {
		conversation, now := converse(8, c.trips...)
		if conversation.Stalls != c.stalls || conversation.hopeless(now, patience) != c.hopeless {
			t.Errorf("%s: %+v", name, conversation.progress(now))
		}
	}
}

// RDMA waits about a second before it sends again, so a short silence is no sign of a black hole.
func TestASilenceAfterAChanceStallGetsTheWholePatience(t *testing.T) {
	const quick, patience = 20 * time.Microsecond, 4 * time.Second
	trips := append(slices.Repeat([]time.Duration{quick}, 160), 90*time.Millisecond, quick)
	conversation, now := converse(1304, trips...)
	if conversation.hopeless(now.Add(2*time.Second), patience) {
		t.Error("it was given up while it waited for a resend")
	}
	conversation, now = converse(1304, append(trips, 1070*time.Millisecond)...)
	if !conversation.hopeless(now, patience) || conversation.ResumedNs != int64(1160*time.Millisecond) {
		t.Errorf("after the resend: %+v", conversation.progress(now))
	}
}
