// Package acceptplan decides what an acceptance launches next. It starts the ranks again around whatever stops a
// launch, and once for each rail. Package stages has the steps within a launch.
package acceptplan

import (
	"iter"
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/stages"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/watch"
	"commbench/harness/plan"
	"commbench/results"
)

// A Planner holds what the user asked of an acceptance.
type Planner struct {
	// Hosts is nil where the user's own launcher placed the ranks. There is then only one launch.
	Hosts []string
	// PPN is the number of streams for each host, or 0 to choose it by the speed of the links.
	PPN int
	// Quick gives each host a few partners, in place of all.
	Quick bool
	// Limit, unless zero, is the time within which to finish, by the clock Elapsed.
	Limit   time.Duration
	Elapsed func() time.Duration
	// Duration, unless zero, is how long a burn-in lasts. Limit is then for its first stages.
	Duration time.Duration
	// Began is the time of day at which Elapsed was zero.
	Began time.Time

	watcher *watch.Watcher
}

// Plan is the acceptance's plan.Plan.
func (p Planner) Plan(run *results.Run) iter.Seq[plan.Launch] {
	return func(yield func(plan.Launch) bool) {
		if p.Duration > 0 {
			p.watcher = watch.New(func() time.Time { return p.Began.Add(p.Elapsed()).UTC() })
		}
		launches := p.newQueue(run, yield)
		launches.putFirst(attempt{hosts: p.Hosts})
		if launches.drain() && launches.testRails() {
			launches.burnIn()
		}
	}
}

func (p Planner) canRelaunch() bool { return p.Hosts != nil }

// hasTime reports whether less than a share of the time limit has passed.
func (p Planner) hasTime(share float64) bool { return p.clock().HasTime(share) }

func (p Planner) clock() stages.Clock { return stages.Clock{Limit: p.Limit, Elapsed: p.Elapsed} }

// An attempt is a set of hosts to launch.
type attempt struct {
	hosts []string
	// depth counts the launches that led to it.
	depth int
	// crashed says that these hosts have failed together once, for no cause that was found.
	crashed bool
	// overdue says that a step of theirs has missed its deadline.
	overdue bool
	// patient says that a launch of theirs was given up as too slow, and no culprit was found. The next one waits.
	patient bool
	// onlyRetests says that they have been measured, and are back only to settle a doubt.
	onlyRetests bool
	// onlyWatches says that they are back for the rest of a burn-in.
	onlyWatches bool
}

// A launchQueue has the attempts that are still to be launched.
type launchQueue struct {
	Planner
	run   *results.Run
	yield func(plan.Launch) bool

	// rail, unless zero, is the one port of each host that the launches are kept to.
	rail rail
	// wholeLimit is the user's time limit. The Planner's own is shorter if some time is kept for the rails.
	wholeLimit time.Duration

	waiting []attempt
	// streams is the number of ranks that each host gets.
	streams        int
	retestLaunches int
	// unfit are the hosts that a burn-in goes on without.
	unfit []string
}

// An earlyEnd says why the steps of a launch ended it before everything was measured.
type earlyEnd struct {
	needsMoreStreams bool
	// excluded has the hosts without which the launch should be made again.
	excluded []string
}

func (p Planner) newQueue(run *results.Run, yield func(plan.Launch) bool) *launchQueue {
	return &launchQueue{Planner: p, run: run, yield: yield, streams: max(1, p.PPN), wholeLimit: p.Limit}
}

func (q *launchQueue) putFirst(attempts ...attempt) { q.waiting = slices.Concat(attempts, q.waiting) }

// drain makes the launches that are waiting, and those that follow from them. It reports whether the plan should go on.
func (q *launchQueue) drain() bool {
	for len(q.waiting) > 0 && q.hasTime(launchUntil) {
		next := q.waiting[0]
		q.waiting = q.waiting[1:]
		next.hosts = graph.Without(next.hosts, deadHosts(q.run))
		tooFewHosts := q.canRelaunch() && len(next.hosts) < 2
		if tooFewHosts || next.depth > maxDepth {
			continue
		}
		if goOn := q.launch(next); !goOn {
			return false
		}
		if len(q.waiting) == 0 && q.retestLaunches < mostRetestLaunches && q.hasTime(retestLaunchUntil) {
			q.retestLaunches++
			q.waiting = attemptsForDoubts(q.run)
		}
	}
	return true
}

// launch makes an attempt, and queues those that follow from it. It reports whether the plan should go on.
func (q *launchQueue) launch(try attempt) bool {
	var end earlyEnd
	launch := plan.Launch{
		Layout:  plan.Even(try.hosts, q.streams),
		Contact: q.contactAmong(len(try.hosts), q.streams),
		Steps:   func(yield func(plan.Step) bool) { end = q.measure(try, yield) },
	}
	launch.Rail = q.rail.Rail
	if try.patient {
		launch.Contact.Screen = false
	}
	if goOn := q.yield(launch); !goOn || !q.canRelaunch() {
		return false
	}

	again := try
	again.depth++
	last := q.run.Last()
	switch {
	case end.needsMoreStreams:
		q.streams = streamsFor(last.Start)
		q.putFirst(again)
	case end.excluded != nil:
		if try.onlyWatches {
			q.unfit = append(q.unfit, end.excluded...)
		}
		again.hosts = graph.Without(again.hosts, end.excluded)
		q.putFirst(again)
	case last.Contact != nil:
		return q.afterFailedContact(last.Contact, again)
	default:
		q.putFirst(attemptsAfterFault(last, again)...)
	}
	return true
}

// measure yields the steps of a launch that has come up, unless its links need more streams than it has.
func (q *launchQueue) measure(try attempt, yield func(plan.Step) bool) earlyEnd {
	choosesStreams := q.canRelaunch() && q.PPN == 0
	if choosesStreams && streamsFor(q.run.Last().Start) > q.streams {
		return earlyEnd{needsMoreStreams: true}
	}
	q.keepTimeForRails()
	settings := stages.Settings{
		Clock:        q.clock(),
		Quick:        q.Quick,
		CanRelaunch:  q.canRelaunch(),
		OnlyRetests:  try.onlyRetests,
		Watcher:      q.watcher,
		Duration:     q.Duration,
		WatchesToEnd: try.onlyWatches || !q.canRelaunch(),
		OnlyWatches:  try.onlyWatches,
	}
	if q.canRelaunch() && !try.patient {
		settings.Patience = patienceAmong(len(q.run.Last().Start.HostOf))
	}
	return earlyEnd{excluded: stages.Run(settings, q.run, yield)}
}

// afterFailedContact takes a second look at the failure, in a launch of its own, and then plans around it.
func (q *launchQueue) afterFailedContact(contact *results.Contact, again attempt) bool {
	if hosts := secondLookHosts(contact); len(hosts) > 1 {
		secondLook := plan.Launch{
			Layout:  plan.Even(hosts, 1),
			Contact: plan.Contact{All: true, Fine: true, Patience: patienceAmong(len(hosts))},
		}
		secondLook.Rail = q.rail.Rail
		if !q.yield(secondLook) {
			return false
		}
	}
	s := survey.Read(q.run)
	passedSecondLook := q.run.Last().Contact == nil
	again.patient = passedSecondLook || s.Reach.LeftToSurvey
	attempts := attemptsAroundCuts(s, again)
	q.putFirst(attempts...)
	return q.describeLoneHosts(attempts)
}

// describeLoneHosts launches by itself each host that reaches no other, unless it has come up before.
// It then says what its ports are, and one that is down or has another MTU is the cause.
func (q *launchQueue) describeLoneHosts(attempts []attempt) bool {
	if q.rail.Port != "" {
		return true
	}
	var lone []string
	for _, try := range attempts {
		if len(try.hosts) == 1 {
			lone = append(lone, try.hosts...)
		}
	}
	for _, host := range graph.FirstFew(graph.Without(lone, startedHosts(q.run)), mostLoneLaunches) {
		if q.hasTime(loneLaunchUntil) && !q.yield(plan.Launch{Layout: plan.Even([]string{host}, 1)}) {
			return false
		}
	}
	return true
}

// streamsFor gives a fast link several ranks, since one core cannot fill it. Every host gets the same number.
func streamsFor(start *results.Start) int {
	streams := stages.MostStreams
	for _, host := range start.Hosts {
		fastestMbit := 0
		for _, port := range host.Ports {
			fastestMbit = max(fastestMbit, int(port.Mbit))
		}
		streams = min(streams, host.Cores, 1+fastestMbit/blame.MbitPerStream)
	}
	return max(1, streams)
}

func startedHosts(run *results.Run) []string {
	var started []string
	for _, launch := range run.Launches {
		if launch.Start != nil {
			started = append(started, launch.Hosts()...)
		}
	}
	return started
}

func deadHosts(run *results.Run) []string {
	var dead []string
	for _, launch := range run.Launches {
		for _, fault := range launch.Faults {
			if fault.Kind == results.FaultDeadHosts {
				dead = append(dead, fault.Hosts...)
			}
		}
	}
	return dead
}
