package acceptplan

import (
	"slices"
	"time"

	"commbench/harness/accept/ports"
	"commbench/harness/plan"
	"commbench/harness/transport"
	"commbench/results"
)

// railsShare is the share of a time limit that is kept for the rails, where the hosts have several.
const railsShare = 0.4

// A rail is one port of every host, which is tested by itself.
type rail struct {
	name string
	// portOn names the port on each host that is known to have it.
	portOn map[string]string
	// unfit marks the hosts that are known to lack it, or that cannot use it.
	unfit map[string]bool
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
		found := rail{name: role.Typical.Name, portOn: map[string]string{}, unfit: map[string]bool{}}
		for i, n := range nodes {
			port, hasPort := role.On(i)
			lacksRDMA := role.Typical.RDMA && n.Carrier.Name != "" && !n.Carrier.RDMA
			found.portOn[n.Name] = port.Name
			found.unfit[n.Name] = !hasPort || lacksRDMA
		}
		rails = append(rails, found)
	}
	return rails
}

// steering keeps the ranks of a layout to the rail. A zero rail keeps them to nothing.
func (r rail) steering(layout plan.Layout) plan.Rail {
	if r.name == "" {
		return plan.Rail{}
	}
	steering := plan.Rail{Port: r.name, Renamed: map[string][]int{}, RanksPerHost: layout.Slots[0]}
	for i, host := range layout.Hosts {
		if port := r.portOn[host]; port != "" && port != r.name {
			steering.Renamed[port] = append(steering.Renamed[port], i)
		}
	}
	return steering
}

// keepTimeForRails shortens the time limit of the main launches, if the hosts seem to have several rails.
func (q *launchQueue) keepTimeForRails() {
	start := q.run.Last().Start
	likely := transport.InLaunch(start).Likely(start.Hosts[0].Ports)
	if len(likely) > 1 && q.rail.name == "" && q.canRelaunch() {
		q.Limit = time.Duration((1 - railsShare) * float64(q.wholeLimit))
	}
}

// testRails gives each rail a quick acceptance of its own, with an equal share of the time that is left.
func (q *launchQueue) testRails() {
	rails := railsOf(q.run)
	for i, rail := range rails {
		planner := Planner{Hosts: q.Hosts, PPN: q.streams, Quick: true}
		if q.Limit > 0 {
			began := q.Elapsed()
			planner.Elapsed = func() time.Duration { return q.Elapsed() - began }
			planner.Limit = (q.wholeLimit - began) / time.Duration(len(rails)-i)
			if planner.Limit <= 0 {
				return
			}
		}
		launches := planner.newQueue(q.run.OnRail(rail.name), q.yield)
		launches.rail = rail
		if !launches.testRail(without(q.Hosts, deadHosts(q.run))) {
			return
		}
	}
}

// testRail reports whether the plan should go on.
func (q *launchQueue) testRail(hosts []string) bool {
	// A host that never made contact may have one dead port, which only this can name.
	hosts = slices.DeleteFunc(hosts, func(host string) bool { return q.rail.unfit[host] })
	q.putFirst(attempt{hosts: hosts})
	if !q.drain() {
		return false
	}
	known := slices.DeleteFunc(slices.Clone(hosts), func(host string) bool { return q.rail.portOn[host] == "" })
	measuredAny := slices.ContainsFunc(q.run.Launches, func(launch *results.Launch) bool { return launch.Rounds != nil })
	if measuredAny || len(known) == len(hosts) {
		return true
	}
	// Such a host may also lack the port, and have kept the others from starting.
	q.putFirst(attempt{hosts: known})
	return q.drain()
}
