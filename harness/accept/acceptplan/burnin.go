package acceptplan

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
)

const (
	// mostWatchLaunches bounds the memory, since each launch keeps the facts of its hosts.
	mostWatchLaunches = 100
	// A burn-in gives up after mostFailedStarts launches in a row that did not come up, and found no dead host.
	mostFailedStarts = 5
)

// burnIn watches the hosts that reach each other until the time is up. It starts them again whenever a launch breaks.
func (q *launchQueue) burnIn() {
	failedStarts := 0
	for range mostWatchLaunches {
		if q.Duration == 0 || q.Elapsed() >= q.Duration || failedStarts == mostFailedStarts {
			return
		}
		dead := deadHosts(q.run)
		hosts := graph.Without(q.Hosts, slices.Concat(dead, q.unfit))
		sets := attemptsAroundCuts(survey.Read(q.run), attempt{hosts: hosts})
		if len(sets) == 0 || len(sets[0].hosts) < 2 {
			return
		}
		q.waiting = nil
		launched := len(q.run.Launches)
		if !q.launch(attempt{hosts: sets[0].hosts, onlyWatches: true}) {
			return
		}
		// A launch that came up and asks for no other has seen all that it wanted to.
		if len(q.waiting) == 0 && q.run.Last().Start != nil {
			return
		}
		failedStarts++
		if q.run.Launches[launched].Start != nil || len(deadHosts(q.run)) > len(dead) {
			failedStarts = 0
		}
	}
}
