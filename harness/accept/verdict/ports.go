package verdict

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/results"
	"commbench/results/report"
)

// The causes that the ports and their counters show.
type (
	// PortErrors says that a port's error counters rose during the run.
	PortErrors struct {
		Host, Port string
		Rises      []CounterRise
		// Used says that the port carried MPI's traffic.
		Used bool
	}
	// WrongMTU lists the MTUs that differ from the spec's.
	WrongMTU struct{ Found []int }
	// BelowPortSpeed says that even the best link falls far short of the speed that the ports report.
	BelowPortSpeed struct {
		BestMBPerS float64
		PortMbit   int64
		// Share is the first as a share of the second.
		Share float64
	}
)

// A CounterRise says how far a counter rose.
type CounterRise struct {
	Counter string
	Rise    int64
}

const bitsPerByte = 8

var errorCounters = []string{
	results.SymbolErrors, results.IntegrityErrors, results.Recoveries,
	results.Flaps, results.RxErrors, results.TxErrors,
}

func (j *judge) judgePorts() {
	for _, property := range []Property{Library, Transport, MTU, LinkSpeed, LinkWidth} {
		j.judgeAgreement(property)
	}
	counted := slices.DeleteFunc(slices.Clone(j.nodes), func(n *node) bool { return n.counters == nil })
	for _, n := range counted {
		for _, port := range n.Ports {
			j.judgeErrors(n, port)
		}
	}
	j.judgeMTU(counted)
	j.mentionIdlePorts(counted)
	j.judgePortSpeed(counted)
}

func (j *judge) judgeErrors(n *node, port results.Port) {
	if !port.RDMA && n.isIdle(port) {
		return
	}
	cause := PortErrors{Host: n.Name, Port: port.Name, Used: slices.Contains(n.usedPorts, port.Name)}
	for _, counter := range errorCounters {
		if rise := n.counter(port, counter); rise > 0 {
			cause.Rises = append(cause.Rises, CounterRise{Counter: counter, Rise: rise})
		}
	}
	switch {
	case cause.Rises == nil:
	case cause.Used:
		j.find(failure(CheckErrors, report.LinkErrors, cause).blaming(n.Name))
	default:
		j.find(warning(CheckErrors, report.LinkErrors, cause).suspecting(n.Name))
	}
}

func (j *judge) judgeMTU(nodes []*node) {
	if j.Limits.MTU <= 0 {
		return
	}
	var unknown, wrong []string
	found := map[int]bool{}
	for _, n := range nodes {
		switch n.port.MTU {
		case j.Limits.MTU:
		case 0:
			unknown = append(unknown, n.Name)
		default:
			wrong = append(wrong, n.Name)
			found[n.port.MTU] = true
		}
	}
	if unknown != nil {
		j.leave(Gap{Kind: UnknownMTU, Hosts: unknown}, CheckAgreement)
	}
	if wrong != nil {
		cause := WrongMTU{Found: slices.Sorted(maps.Keys(found))}
		j.find(failure(CheckAgreement, report.MTU, cause).blaming(wrong...))
	}
}

func (j *judge) mentionIdlePorts(nodes []*node) {
	idleOn := map[string][]string{}
	for _, n := range nodes {
		for _, port := range n.Ports {
			if n.isIdle(port) {
				idleOn[port.Name] = append(idleOn[port.Name], n.Name)
			}
		}
	}
	for _, port := range slices.Sorted(maps.Keys(idleOn)) {
		j.leave(Gap{Kind: IdlePort, Name: port, Hosts: idleOn[port]})
	}
}

// judgePortSpeed compares the best link with the speed of the median port, unless the user gave a bandwidth to meet.
func (j *judge) judgePortSpeed(nodes []*node) {
	hasLimit := j.Limits.MinMBPerS > 0 || j.Limits.TypicalMBPerS > 0
	if len(nodes) == 0 || hasLimit {
		return
	}
	slices.SortFunc(nodes, func(a, b *node) int { return cmp.Compare(a.port.Mbit, b.port.Mbit) })
	median := nodes[(len(nodes)-1)/2]
	fillableMbit := min(median.port.Mbit, int64(median.streams)*blame.MbitPerStream)
	best := j.Survey.Bandwidths.Best()
	bestMbit := bitsPerByte * best
	if best > 0 && bestMbit < portSpeedShare*float64(fillableMbit) {
		share := bestMbit / float64(median.port.Mbit)
		j.failCluster(CheckBandwidth, BelowPortSpeed{BestMBPerS: best, PortMbit: median.port.Mbit, Share: share})
	}
}

// judgeCounters keeps the checks that rest on counters from passing where no counter could have shown a fault.
func (j *judge) judgeCounters() {
	var withoutResends, withoutPort []string
	for _, n := range j.nodes {
		if !j.mayPass(j.Survey.Index(n.Name)) {
			continue
		}
		if !n.seesResends() {
			withoutResends = append(withoutResends, n.Name)
		}
		if n.port.Name == "" {
			withoutPort = append(withoutPort, n.Name)
		}
	}
	if withoutResends != nil {
		j.leave(Gap{Kind: UncountedResends, Hosts: withoutResends}, CheckLoss)
		if j.forbidsDrops() {
			j.leave(Gap{Kind: UncountedDrops, Hosts: withoutResends}, CheckLoad)
		}
	}
	if withoutPort != nil {
		j.leave(Gap{Kind: UncountedPort, Hosts: withoutPort}, CheckErrors)
	}
}
