package change

import (
	"math"
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/whole"
	"commbench/harness/stats"
	"commbench/results"
)

// BaselineOf returns the figures of a run, and what they demand of a later run's typical link.
// The baseline is nil if the run has no bandwidth and latency between hosts.
func BaselineOf(run *results.Run) (*results.Baseline, results.Limits) {
	s := survey.Read(run)
	d := blame.Diagnose(s, results.Limits{})
	if !d.HasTypicalLink() {
		return nil, results.Limits{}
	}
	nodes := Nodes(run)
	baseline := &results.Baseline{Started: run.Header.Started, Hosts: hostsOf(s, nodes)}
	if s.Bandwidths.Count() <= mostLinks {
		for e := range s.MeasuredEdges {
			baseline.Links = append(baseline.Links, results.BaselineLink{
				Src: int32(e.Src), Dst: int32(e.Dst), MBPerS: s.Bandwidths.Score(e), LatencyUs: latencyUs(s, e),
			})
		}
	}
	typicalUs := survey.InvertLatency(d.Latency.Typical)
	if quiet := whole.Read(run).QuietLatenciesUs; quiet != nil {
		baseline.HasQuietLatency = true
		// The earlier run's worst reading is compared with the later one's best, so noise in either fails nothing.
		typicalUs = slices.Max(quiet)
	}
	factor := latencyFactor
	if len(nodes) > 1 && nodes[0].Machine == nodes[1].Machine {
		factor = sharedLatencyFactor
	}
	return baseline, results.Limits{
		TypicalMBPerS:    typicalBandwidthShare * d.Bandwidth.Typical,
		TypicalLatencyUs: factor * typicalUs,
	}
}

// Nodes returns a run's hosts, each with the ports that it used in any launch, on all rails or on one.
func Nodes(run *results.Run) []*ports.Node {
	nodes := ports.Read(run)
	for _, rail := range run.Rails {
		nodes = ports.Join(nodes, ports.Read(rail))
	}
	return nodes
}

func hostsOf(s *survey.Survey, nodes []*ports.Node) []results.BaselineHost {
	hosts := make([]results.BaselineHost, len(s.Hosts))
	for host, levels := range s.Levels() {
		hosts[host] = results.BaselineHost{Name: s.Hosts[host], LatencyUs: float32(hostLatencyUs(s, host))}
		for direction, level := range levels {
			hosts[host].BestMBPerS[direction] = float32(level.Best)
			hosts[host].SureMBPerS[direction] = float32(level.Sure())
		}
	}
	for _, n := range nodes {
		host, known := s.Find(n.Name)
		for _, port := range n.Ports {
			if known && n.Uses(port) && !port.Down {
				hosts[host].Ports = append(hosts[host].Ports, port)
			}
		}
	}
	return hosts
}

// latencyUs is 0 for an edge that has none.
func latencyUs(s *survey.Survey, e graph.Edge) float32 {
	if us := s.LatencyUs(e); !math.IsInf(us, 0) {
		return float32(us)
	}
	return 0
}

// hostLatencyUs is the median over a host's partners, or 0 if it had none.
func hostLatencyUs(s *survey.Survey, host int) float64 {
	var scores []float64
	for _, score := range s.Latencies.Row(host) {
		scores = append(scores, float64(score))
	}
	if scores == nil {
		return 0
	}
	return survey.InvertLatency(stats.Median(scores))
}
