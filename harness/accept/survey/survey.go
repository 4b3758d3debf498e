// Package survey gathers what an acceptance has measured between hosts, over all its launches and whatever the
// number of ranks on a host. It blames nobody: package blame reads it.
package survey

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/reach"
	"commbench/results"
)

// A Survey is what has been measured between hosts.
type Survey struct {
	// Roster has the hosts that were asked for, and then any others that started.
	graph.Roster
	// Switches is the user's topology, if there is one.
	Switches []results.Group
	// Present marks the hosts of the latest launch, which can be retested.
	Present []bool
	Reach   reach.Reach
	measurements
	// Revision changes whenever the bandwidths, their scatter, the latencies or the round trips do.
	Revision int

	// crossesFault, if set, marks the edges that LeaveOut was given.
	crossesFault func(graph.Edge) bool
}

// measurements is what the rounds have shown.
type measurements struct {
	Bandwidths, Latencies Matrix
	// BandwidthControls are the steady streams that ran alone.
	BandwidthControls []Control
	// LatencyControls are the round trips that ran alone, with their processors free.
	LatencyControls []Control
	// Jitter says, for the first streams, how far apart the repetitions of each were, as a share of their median.
	Jitter []float64
	// Scatter is the standard deviation between healthy streams, as a share of their bandwidth.
	// It is 0 if it is small, or not known.
	Scatter float64
	// UplinkFlows are the streams between whole groups of hosts.
	UplinkFlows []UplinkFlow
	// BottleneckFlows are the retests of a shared uplink that no group has.
	BottleneckFlows []Flow
	// Concurrent has the streams that ran side by side in each crowd, and in each round of a small cluster's survey.
	Concurrent [][]Flow
	RoundTrips

	// surveyStreams counts the streams of the survey, and as its events those whose ranks waited for a processor.
	surveyStreams Tally
	// controlSteps has the relative differences between successive healthy streams, up to the latestControl.
	controlSteps  []float64
	latestControl float64
	// nextLaunch and nextRound say how far the run has been read.
	nextLaunch, nextRound int
}

// A Control is the score that an edge made alone, and the best score that it had before that.
type Control struct{ Alone, Before float64 }

// A Flow is one measurement of an edge's bandwidth.
type Flow struct {
	graph.Edge
	MBPerS float64
}

// An UplinkFlow is what many streams carried together between two groups. Its edge joins one host of each.
type UplinkFlow struct {
	Flow
	Streams int
	Alone   bool
}

// Read gathers a run's measurements.
func Read(run *results.Run) *Survey {
	s := &Survey{}
	if acceptance := run.Header.Acceptance; acceptance != nil {
		s.Switches = acceptance.Switches
		s.Add(acceptance.Hosts...)
	}
	for _, launch := range run.Launches {
		s.Add(launch.Hosts()...)
	}
	hosts := len(s.Hosts)
	s.measurements = newMeasurements(hosts)
	s.Reach = reach.Read(run, &s.Roster)
	s.Present = make([]bool, hosts)
	for _, host := range s.hostsOf(run.Last()) {
		s.Present[host] = true
	}
	s.Update(run)
	return s
}

func newMeasurements(hosts int) measurements {
	return measurements{Bandwidths: newMatrix(hosts), Latencies: newMatrix(hosts), RoundTrips: newRoundTrips(hosts)}
}

// LeaveOut reads the run again without the pairs that cross a fault which is known already, such as a bad cable.
// They say nothing about their hosts. A pair is left out if either direction crosses the fault, since answers and
// acknowledgements come back that way. Later rounds are read likewise, and such a pair is no longer Testable.
func (s *Survey) LeaveOut(run *results.Run, crossesFault func(graph.Edge) bool) {
	s.crossesFault = crossesFault
	s.Revision++
	s.measurements = newMeasurements(len(s.Hosts))
	s.Update(run)
}

// IsLeftOut reports whether either direction of a pair crosses a fault that LeaveOut was given.
func (s *Survey) IsLeftOut(e graph.Edge) bool {
	return s.crossesFault != nil && (s.crossesFault(e) || s.crossesFault(e.Reverse()))
}

// Update takes in the rounds that the latest launch has added since Read.
func (s *Survey) Update(run *results.Run) {
	for s.nextLaunch < len(run.Launches) {
		launch := run.Launches[s.nextLaunch]
		hosts := s.hostsOf(launch)
		for _, round := range launch.Rounds[s.nextRound:] {
			s.addRound(round, launch.Start, hosts)
		}
		if launch == run.Last() {
			s.nextRound = len(launch.Rounds)
			return
		}
		s.nextLaunch++
		s.nextRound = 0
	}
}

// hostsOf returns the survey's number for each host of a launch that came up.
func (s *Survey) hostsOf(launch *results.Launch) []int {
	if launch.Start == nil {
		return nil
	}
	hosts := make([]int, len(launch.Start.Hosts))
	for i, host := range launch.Start.Hosts {
		hosts[i] = s.Index(host.Name)
	}
	return hosts
}

// WasStarved reports whether most streams of the survey waited for a processor, as where hosts share one machine.
func (s *Survey) WasStarved() bool { return 2*s.surveyStreams.Events > s.surveyStreams.Trials }

// MBPerS returns an edge's best bandwidth, or 0 if it was not measured.
func (s *Survey) MBPerS(e graph.Edge) float64 { return float64(s.Bandwidths.Score(e)) }

// LatencyUs returns a pair's best latency, which is infinite if it was not measured.
func (s *Survey) LatencyUs(e graph.Edge) float64 {
	return InvertLatency(float64(s.Latencies.Score(e)))
}

// Covered reports whether a pair has its latency and the bandwidth of both directions.
func (s *Survey) Covered(e graph.Edge) bool {
	return s.Trips(e) > 0 && s.MBPerS(e) > 0 && s.MBPerS(e.Reverse()) > 0
}

// Testable reports whether the latest launch has both ends of an edge, and the edge is not left out.
func (s *Survey) Testable(e graph.Edge) bool {
	return s.Present[e.Src] && s.Present[e.Dst] && !s.IsLeftOut(e)
}

// MeasuredEdges yields every edge that has a latency or a bandwidth, in order.
func (s *Survey) MeasuredEdges(yield func(graph.Edge) bool) {
	var partners []int
	for src := range s.Hosts {
		partners = partners[:0]
		for dst := range s.Latencies.Row(src) {
			partners = append(partners, dst)
		}
		for dst := range s.Bandwidths.Row(src) {
			if s.Latencies.Score(graph.Edge{Src: src, Dst: dst}) == 0 {
				partners = append(partners, dst)
			}
		}
		slices.Sort(partners)
		for _, dst := range partners {
			if !yield(graph.Edge{Src: src, Dst: dst}) {
				return
			}
		}
	}
}
