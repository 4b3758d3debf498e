package acceptplan

import (
	"slices"
	"time"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/harness/plan"
	"commbench/harness/transport"
	"commbench/results"
)

// railsShare is the share of a time limit that is kept for the rails, where the hosts have several.
const railsShare = 0.4

// A rail is one port of every host, which is tested by itself.
type rail struct {
	plan.Rail
	// fits says, for each host whose ports are known, whether it has the port and can use it.
	fits map[string]bool
}

// railsOf returns the rails that a run has shown, if there are several.
// There are none on a cluster that has fallen back to TCP, since its ports are not those that the user means.
func railsOf(run *results.Run) []rail {
	nodes := ports.Read(run)
	choice := ports.ChoiceOf(run)
	roles := ports.Rails(ports.Roles(nodes), choice)
	if len(roles) < 2 {
		return nil
	}
	if _, fellBack := roles[0].Model.PassedOver(choice); fellBack && !roles[0].Typical.RDMA {
		return nil
	}
	var rails []rail
	for _, role := range roles {
		found := rail{Port: role.Typical.Name, Renamed: map[string]string{}, fits: map[string]bool{}}
		for i, n := range nodes {
			port, hasPort := role.On(i)
			lacksRDMA := role.Typical.RDMA && n.Carrier.Name != "" && !n.Carrier.RDMA
			found.fits[n.Name] = hasPort && !lacksRDMA
			if hasPort && port.Name != found.Port {
				found.Renamed[n.PortSet()] = port.Name
			}
		}
		rails = append(rails, found)
	}
	return rails
}

// keepTimeForRails shortens the time limit of the main launches, if the hosts seem to have several rails.
func (q *launchQueue) keepTimeForRails() {
	start := q.run.Last().Start
	likely := transport.InLaunch(start).Likely(start.Hosts[0].Ports)
	if len(likely) > 1 && q.rail.Port == "" && q.canRelaunch() {
		q.Limit = time.Duration((1 - railsShare) * float64(q.wholeLimit))
	}
}

// testRails gives each rail a quick acceptance of its own, with an equal share of the time that is left.
// It reports whether the plan should go on.
func (q *launchQueue) testRails() bool {
	rails := railsOf(q.run)
	for i, rail := range rails {
		planner := Planner{Hosts: q.Hosts, PPN: q.streams, Quick: true, watcher: q.watcher}
		if q.Limit > 0 {
			began := q.Elapsed()
			planner.Elapsed = func() time.Duration { return q.Elapsed() - began }
			planner.Limit = (q.wholeLimit - began) / time.Duration(len(rails)-i)
			if planner.Limit <= 0 {
				break
			}
		}
		launches := planner.newQueue(q.run.OnRail(rail.Port), q.yield)
		launches.rail = rail
		if !launches.testRail(graph.Without(q.Hosts, deadHosts(q.run))) {
			return false
		}
	}
	return true
}

// testRail reports whether the plan should go on.
func (q *launchQueue) testRail(hosts []string) bool {
	// A host that never made contact may have one dead port, which only this can name.
	hosts = slices.DeleteFunc(hosts, func(host string) bool {
		fits, isKnown := q.rail.fits[host]
		return isKnown && !fits
	})
	q.putFirst(attempt{hosts: hosts})
	if !q.drain() {
		return false
	}
	known := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return !q.rail.fits[host] })
	hasRounds := func(launch *results.Launch) bool { return launch.Rounds != nil }
	if slices.ContainsFunc(q.run.Launches, hasRounds) || len(known) == len(hosts) {
		return true
	}
	// Such a host may also lack the port, and have kept the others from starting.
	q.putFirst(attempt{hosts: known})
	return q.drain()
}
