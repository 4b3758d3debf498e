package verdict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/results"
	"commbench/results/report"
)

// The causes that the ports' error counters show.
type (
	// PortErrors says that a port's error counters rose during the run.
	PortErrors struct {
		Host, Port string
		Rises      []CounterRise
		// Used says that the port carried MPI's traffic.
		Used bool
		// Allowed says that a link within its specification could have had those errors.
		Allowed bool
	}
	// StuckCounters are the error counters of a port that stand at their maximum.
	StuckCounters struct{ Port, Counters string }
)

// A CounterRise says how far a counter rose.
type CounterRise struct {
	Counter string
	Rise    int64
}

func (j *judge) judgeErrors(n *ports.Node, port results.Port) {
	// A bond or a VLAN repeats the errors of the ports beneath it.
	if port.Lower != nil || (!ports.IsReal(port) && !n.Uses(port)) {
		return
	}
	cause := PortErrors{Host: n.Name, Port: port.Name, Used: n.Uses(port), Allowed: true}
	for _, counter := range results.ErrorCounters {
		if rise := n.Counter(port, counter); rise > 0 {
			cause.Rises = append(cause.Rises, CounterRise{Counter: counter, Rise: rise})
			cause.Allowed = cause.Allowed && isAllowed(n, port, counter, rise)
		}
	}
	if cause.Rises == nil {
		return
	}
	f := claim.Warning(claim.CheckErrors, report.LinkErrors, cause).Suspecting(n.Name)
	if cause.Used && !cause.Allowed {
		f = claim.Failure(claim.CheckErrors, report.LinkErrors, cause).Blaming(n.Name)
	}
	f.Port = port.Name
	j.find(f)
	if !cause.Used && !cause.Allowed && mayLieBeneath(port, n.Carrier) {
		j.leave(claim.Gap{Kind: claim.UnknownInterface, Name: port.Name, Hosts: []string{n.Name}}, claim.CheckErrors)
	}
}

// isAllowed reports whether a link at the allowed rate of bit errors could well have raised a counter that far.
// A link that goes down, or has to recover, has had far more than that.
func isAllowed(n *ports.Node, port results.Port, counter string, rise int64) bool {
	switch {
	case counter == results.Flaps || counter == results.Recoveries || counter == results.IntegrityErrors:
		return false
	case rise < fewestErrors:
		return true
	}
	bits := 1e6 * float64(cmp.Or(port.Mbit, unknownPortMbit)) * max(n.Watched, shortestWatch).Seconds()
	errors := distuv.Poisson{Lambda: allowedBitErrorRate * bits}
	return errors.Survival(float64(rise-1)) >= errorChance
}

// mayLieBeneath reports whether an interface may be that of an RDMA port of which the file says too little.
func mayLieBeneath(port, carrier results.Port) bool {
	return carrier.RDMA && carrier.Fabric == "" && !port.RDMA && port.Mbit == carrier.Mbit
}

// judgeStuckCounters reports the counters that can rise no further. Their errors may be old, so nobody is blamed.
func (j *judge) judgeStuckCounters(nodes []*ports.Node) {
	hostsWith := map[StuckCounters][]string{}
	var blind []string
	for _, n := range nodes {
		for _, port := range n.Ports {
			if port.Stuck == nil || port.Down {
				continue
			}
			stuck := StuckCounters{Port: port.Name, Counters: strings.Join(port.Stuck, ", ")}
			hostsWith[stuck] = append(hostsWith[stuck], n.Name)
			if n.Uses(port) {
				blind = append(blind, n.Name)
			}
		}
	}
	for _, stuck := range slices.SortedFunc(maps.Keys(hostsWith), func(a, b StuckCounters) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.Counters, b.Counters))
	}) {
		f := claim.Warning(claim.CheckErrors, report.LinkErrors, stuck).Suspecting(hostsWith[stuck]...)
		f.Port = stuck.Port
		j.find(f)
	}
	if blind != nil {
		j.leave(claim.Gap{Kind: claim.StuckCounter, Hosts: slices.Compact(blind)}, claim.CheckErrors)
	}
}
