package acceptplan

import (
	"iter"
	"slices"
	"time"

	"commbench/harness/accept/blame"
	"commbench/harness/plan"
	"commbench/results"
)

// Planner judges a cluster, starting again around whatever stops a launch.
type Planner struct {
	// Hosts is nil where the user's own launcher placed the ranks. There is then one launch.
	Hosts []string
	// PPN is the streams of a host, or 0 to choose them by its link speed.
	PPN   int
	Quick bool
	// Limit, unless zero, is the time within which to finish, by Elapsed.
	Limit   time.Duration
	Elapsed func() time.Duration
}

// An attempt is a set of hosts to launch, and how many launches it took to arrive at it.
type attempt struct {
	hosts []string
	depth int
	// crashed is set if these hosts have failed together once, for no cause that was found.
	crashed bool
	// retesting is set if they have been measured, and are back only to settle a doubt.
	retesting bool
	// patient is set once a screen or a deadline has ended a launch of these hosts, and no culprit was found.
	patient bool
	// overdue is set once a step of theirs has missed its deadline.
	overdue bool
}

const (
	maxDepth = 8
	// maxReturns bounds the launches that only retest.
	maxReturns = 3
	// contactPatience outlasts two lost attempts to connect, which TCP repeats after 1 s and 3 s.
	contactPatience = 3500 * time.Millisecond
	// escorts is how many healthy hosts join those that cannot be in the main launch.
	escorts = 3
)

func (a Planner) within(share float64) bool {
	return a.Limit == 0 || float64(a.Elapsed()) < share*float64(a.Limit)
}

// Contact is how an acceptance of that many hosts makes first contact.
func (a Planner) Contact(hosts int) plan.Contact {
	return plan.Contact{All: !a.Quick, Screen: a.Hosts != nil, Patience: patienceAmong(hosts)}
}

// patienceAmong is how long a sound network may keep one of that many ranks waiting.
func patienceAmong(ranks int) time.Duration {
	return contactPatience + time.Duration(ranks)*20*time.Millisecond
}

// Plan implements Plan.
func (a Planner) Plan(run *results.Run) iter.Seq[plan.Launch] {
	return func(yield func(plan.Launch) bool) {
		ppn, returns := max(1, a.PPN), 0
		for queue := []attempt{{hosts: a.Hosts}}; len(queue) > 0 && a.within(0.9); {
			next := queue[0]
			queue = queue[1:]
			if next.hosts = living(run, next.hosts); a.Hosts != nil && len(next.hosts) < 2 || next.depth > maxDepth {
				continue
			}
			wider := false
			var dismissed []string
			steps := func(yield func(plan.Step) bool) {
				if wider = a.Hosts != nil && a.PPN == 0 && streamsFor(run.Last().Start) > ppn; !wider {
					dismissed = a.steps(run, next, yield)
				}
			}
			contact := a.Contact(len(next.hosts) * ppn)
			contact.Screen = contact.Screen && !next.patient
			if !yield(plan.Launch{Layout: plan.Even(next.hosts, ppn), Contact: contact, Steps: steps}) || a.Hosts == nil {
				return
			}
			again := next
			again.depth++
			switch last := run.Last(); {
			case wider:
				ppn, queue = streamsFor(last.Start), slices.Insert(queue, 0, again)
			case dismissed != nil:
				again.hosts = without(again.hosts, dismissed)
				queue = slices.Insert(queue, 0, again)
			case last.Contact != nil:
				hosts := witnesses(last.Contact)
				secondLook := plan.Contact{All: true, Fine: true, Patience: patienceAmong(len(hosts))}
				if len(hosts) > 1 && !yield(plan.Launch{Layout: plan.Even(hosts, 1), Contact: secondLook}) {
					return
				}
				survey := blame.Read(run)
				again.patient = run.Last().Contact == nil || survey.Reach.LeftToSurvey
				queue = slices.Concat(separate(survey, again), queue)
			default:
				queue = slices.Concat(afterFault(run, again), queue)
			}
			if len(queue) == 0 && returns < maxReturns && a.within(0.8) {
				queue, returns = leftInDoubt(run), returns+1
			}
		}
	}
}

// streamsFor gives a fast link a rank for every 25 Gbit/s, since one core cannot fill it.
func streamsFor(start *results.Start) int {
	const most = 8
	streams := most
	for _, host := range start.Hosts {
		fastest := 0
		for _, port := range host.Ports {
			fastest = max(fastest, int(port.Mbit))
		}
		streams = min(streams, host.Cores, 1+fastest/blame.MbitPerStream)
	}
	return max(1, streams)
}

func without[T comparable](hosts, others []T) []T {
	return slices.DeleteFunc(slices.Clone(hosts), func(host T) bool { return slices.Contains(others, host) })
}

func living(run *results.Run, hosts []string) []string {
	dead := map[string]bool{}
	for _, launch := range run.Launches {
		for _, fault := range launch.Faults {
			for _, host := range fault.Hosts {
				dead[host] = dead[host] || fault.Kind == results.FaultDeadHosts
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return dead[host] })
}

// afterFault tries the same hosts again, and if they fail twice for no known cause, each half by itself.
func afterFault(run *results.Run, again attempt) []attempt {
	faults := slices.DeleteFunc(slices.Clone(run.Last().Faults), func(f *results.Fault) bool {
		return f.Kind == results.FaultCorruption && f.Ranks != nil // the launch went on past these
	})
	switch half := len(again.hosts) / 2; {
	case len(faults) == 0 || faults[0].Kind == results.FaultLaunch:
		return nil
	case faults[0].Kind == results.FaultDeadHosts:
		return []attempt{again}
	case faults[0].Kind == results.FaultOverdue:
		// The next first contact finds a host that has begun to lose packets. After a second try it is waited for.
		again.patient, again.overdue = again.overdue, true
		return []attempt{again}
	case !again.crashed:
		again.crashed = true
		return []attempt{again}
	case half >= 2:
		return []attempt{{hosts: again.hosts[:half], depth: again.depth + 1, crashed: true}, {hosts: again.hosts[half:], depth: again.depth + 1, crashed: true}}
	}
	return nil
}

// leftInDoubt returns to an earlier launch's hosts if they have a suspect link that the latest launch lacked.
// That happens when later measurements raise the standard that links are held to.
func leftInDoubt(run *results.Run) []attempt {
	earlier := slices.DeleteFunc(slices.Clone(run.Launches[:len(run.Launches)-1]), func(l *results.Launch) bool { return l.Rounds == nil || l.Faults != nil })
	if len(earlier) == 0 {
		return nil
	}
	survey := blame.Read(run)
	d := survey.Diagnose(run.Header.Acceptance.Limits)
	suspects := slices.Concat(d.Loss.Retest, d.Stalls.Retest)
	for _, speed := range []blame.Speed{d.Rate, d.Pace} {
		if !speed.Crowded() {
			suspects = append(suspects, speed.Retest...)
		}
	}
	for _, launch := range earlier {
		there := make([]bool, len(survey.Hosts))
		for _, name := range launch.Hosts() {
			there[survey.Index(name)] = true
		}
		if slices.ContainsFunc(suspects, func(e blame.Edge) bool {
			return there[e.Src] && there[e.Dst] && !survey.Testable(e) && !d.Culprit(e.Src) && !d.Culprit(e.Dst)
		}) {
			return []attempt{{hosts: launch.Hosts(), depth: maxDepth, retesting: true}}
		}
	}
	return nil
}

// witnesses picks the hosts for a second try at a failed contact: each likely culprit, a few that it failed with,
// and a few hosts that failed with none, to show that the partners themselves are sound.
func witnesses(contact *results.Contact) (hosts []string) {
	const failedPartners, bystanders = 3, 2
	degree, picked := map[string]int{}, map[string]int{}
	for _, f := range contact.Failures {
		degree[contact.Hosts[f.A]]++
		degree[contact.Hosts[f.B]]++
	}
	for _, f := range contact.Failures {
		hub, other := contact.Hosts[f.A], contact.Hosts[f.B]
		if degree[other] > degree[hub] {
			hub, other = other, hub
		}
		if picked[hub]++; picked[hub] <= failedPartners && hub != "" && other != "" {
			hosts = append(hosts, hub, other)
		}
	}
	unsound := func(host string) bool { return host == "" || degree[host] > 0 }
	sound := slices.Compact(slices.DeleteFunc(slices.Clone(contact.Hosts), unsound))
	hosts = append(hosts, sound[:min(len(sound), bystanders)]...)
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// separate divides hosts into sets with no failed pair inside, by greedy colouring. The first set is the
// largest; each of the others gets a few hosts that it can reach, so that it too is measured against healthy ones.
func separate(survey *blame.Survey, from attempt) (attempts []attempt) {
	foes := map[string]map[string]bool{}
	for e := range survey.Reach.Failed {
		for _, e := range []blame.Edge{e, e.Reverse()} {
			if foes[survey.Hosts[e.Src]] == nil {
				foes[survey.Hosts[e.Src]] = map[string]bool{}
			}
			foes[survey.Hosts[e.Src]][survey.Hosts[e.Dst]] = true
		}
	}
	fits := func(host string, set []string) bool {
		return foes[host] == nil || !slices.ContainsFunc(set, func(member string) bool { return foes[host][member] })
	}
	hosts := slices.Clone(from.hosts)
	// Even the launcher may hardly get through to hosts that are too slow or lossy to be measured.
	for _, cut := range survey.Reach.Degraded {
		hosts = without(hosts, survey.Names(cut.Hosts...))
	}
	// Of hosts that have one address, any one can be measured, and no two.
	for _, duplicate := range survey.Reach.Duplicates {
		hosts = without(hosts, duplicate.Hosts[1:])
	}
	slices.SortStableFunc(hosts, func(a, b string) int { return len(foes[a]) - len(foes[b]) })
	for _, host := range hosts {
		i := slices.IndexFunc(attempts, func(a attempt) bool { return fits(host, a.hosts) })
		if i < 0 {
			// A side launch that fails in its turn gets one more try.
			next := attempt{depth: from.depth, patient: from.patient}
			if len(attempts) > 0 {
				next.depth = max(next.depth, maxDepth-1)
			}
			i, attempts = len(attempts), append(attempts, next)
		}
		attempts[i].hosts = append(attempts[i].hosts, host)
	}
	for i := range attempts {
		for added, k := 0, 0; i > 0 && added < escorts && k < len(attempts[0].hosts); k++ {
			if escort := attempts[0].hosts[k]; fits(escort, attempts[i].hosts) {
				added, attempts[i].hosts = added+1, append(attempts[i].hosts, escort)
			}
		}
		slices.SortFunc(attempts[i].hosts, func(a, b string) int { return survey.Index(a) - survey.Index(b) })
	}
	return attempts
}
