// Package watch is the burn-in. It measures every host again and again, and looks for spells in which one is slow,
// loses packets or falls silent. The measurements are too many to keep, so it records summaries and spells.
package watch

import (
	"time"

	"commbench/harness/accept/graph"
	"commbench/harness/plan"
	"commbench/results"
)

// A Watcher lasts for a whole run, over all its launches.
type Watcher struct {
	now   func() time.Time
	began time.Time
	// latestPass is when a pass last ended, and seen is when the last one with each host began.
	latestPass time.Time
	seen       map[string]time.Time
	// summary is what has not been recorded yet.
	summary results.Watch
	spells  spellBook
	// habitsOn has what is usual on each rail, and on all together. A launch may begin in the middle of a spell.
	habitsOn map[string]*habits
}

type habits struct {
	bandwidth, latency gauge
	// stepTime is about how long a step of streams takes.
	stepTime time.Duration
}

// New starts a watch that goes by that clock.
func New(now func() time.Time) *Watcher {
	return &Watcher{
		now:      now,
		began:    now(),
		seen:     map[string]time.Time{},
		spells:   newSpellBook(),
		habitsOn: map[string]*habits{},
	}
}

// Idle returns the time since the last pass.
func (w *Watcher) Idle() time.Duration { return w.now().Sub(w.latestPass) }

// A Bench is what one launch gives the watch to measure with. Its hosts are numbered as in Roster.
type Bench struct {
	// Rail is the port that the launch is kept to, if any.
	Rail    string
	Roster  *graph.Roster
	Start   *results.Start
	GroupOf []int
	// Trips and Streams make the steps for some pairs. A retest's Trips are many more.
	Trips   func(edges []graph.Edge, isRetest bool) plan.Step
	Streams func(edges []graph.Edge) plan.Step
	// IsUsable reports whether a pair may be measured.
	IsUsable func(graph.Edge) bool
	Yield    func(plan.Step) bool
}

// A Launch is the watch within one launch. Each of its methods that takes steps reports whether to go on.
type Launch struct {
	*Watcher
	Bench
	*habits
	// WrongData counts the messages that arrived wrong.
	WrongData int
}

// On begins a launch.
func (w *Watcher) On(bench Bench) *Launch {
	// Those counters are keyed by the hosts of an earlier launch.
	w.summary.Traffic = results.Traffic{}
	if w.habitsOn[bench.Rail] == nil {
		w.habitsOn[bench.Rail] = &habits{bandwidth: newGauge(SlowShare), latency: newGauge(lateShare)}
	}
	return &Launch{Watcher: w, Bench: bench, habits: w.habitsOn[bench.Rail]}
}

// Pass measures some disjoint pairs in every way, and looks into those that are bad.
func (l *Launch) Pass(edges []graph.Edge) bool {
	began := l.now()
	reversed := make([]graph.Edge, len(edges))
	for i, e := range edges {
		reversed[i] = e.Reverse()
	}
	if !l.probeTrips(edges) || !l.probeStreams(edges) || !l.probeStreams(reversed) {
		return false
	}
	l.latestPass = l.now()
	l.countPass(began, edges)
	l.spells.endPass()
	sinceSummary := l.now().Sub(l.summary.From)
	if sinceSummary >= max(shortestSummary, l.now().Sub(l.began)/summaryDivisor) {
		return l.Flush()
	}
	return l.record(l.spells.takeNews(false))
}

func (l *Launch) countPass(began time.Time, edges []graph.Edge) {
	if l.summary.Passes == 0 {
		l.summary.From = began
	}
	l.summary.Passes++
	l.summary.To = l.now()
	l.summary.StepS = l.stepTime.Seconds()
	for _, e := range edges {
		for _, name := range l.Roster.Names(e.Src, e.Dst) {
			if earlier, wasSeen := l.seen[name]; wasSeen {
				l.summary.LongestGapS = max(l.summary.LongestGapS, l.now().Sub(earlier).Seconds())
			}
			l.seen[name] = began
		}
	}
}

// Flush records all that has not been recorded yet.
func (l *Launch) Flush() bool {
	records := l.spells.takeNews(true)
	if l.summary.Passes > 0 {
		records = append(records, results.Record{Watch: new(l.summary)})
		l.summary = results.Watch{}
	}
	return l.record(records)
}

func (l *Launch) record(records []results.Record) bool {
	for _, record := range records {
		if !l.Yield(plan.Step{Summary: &record}) {
			return false
		}
	}
	return true
}

// Unfit names the hosts whose spell has been so long and so bad that the watch should go on without them.
func (w *Watcher) Unfit() []string { return w.spells.unfit() }
