package ports

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"commbench/harness/accept/claim"
	"commbench/results"
	"commbench/results/report"
)

// The causes that the ports' error counters show.
type (
	// Errors says that a port's error counters rose during the run.
	Errors struct {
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

// ErrorsOf returns the error counters of a port that rose.
func (n *Node) ErrorsOf(port results.Port) Errors {
	found := Errors{Host: n.Name, Port: port.Name, Used: n.Uses(port), Allowed: true}
	for _, counter := range results.ErrorCounters {
		if rise := n.Counter(port, counter); rise > 0 {
			found.Rises = append(found.Rises, CounterRise{Counter: counter, Rise: rise})
			found.Allowed = found.Allowed && IsAllowed(port, counter, rise, n.Watched)
		}
	}
	return found
}

// IsAllowed reports whether a link at the allowed rate of bit errors could well have raised a counter that far.
// A link that goes down, or has to recover, has had far more than that.
func IsAllowed(port results.Port, counter string, rise int64, watched time.Duration) bool {
	switch {
	case counter == results.Flaps || counter == results.Recoveries || counter == results.IntegrityErrors:
		return false
	case rise < fewestErrors:
		return true
	}
	bits := 1e6 * float64(cmp.Or(port.Mbit, unknownPortMbit)) * max(watched, shortestWatch).Seconds()
	errors := distuv.Poisson{Lambda: allowedBitErrorRate * bits}
	return errors.Survival(float64(rise-1)) >= errorChance
}

// JudgeStuckCounters reports the counters that can rise no further. Their errors may be old, so nobody is blamed.
func JudgeStuckCounters(nodes []*Node) (findings []claim.Finding, gaps []claim.Gap) {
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
		findings = append(findings, f)
	}
	if blind != nil {
		gap := claim.Gap{Kind: claim.StuckCounter, Hosts: slices.Compact(blind)}
		gaps = append(gaps, gap.Blocking(claim.CheckErrors))
	}
	return findings, gaps
}
