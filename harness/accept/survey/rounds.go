package survey

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/kernels/catalog"
	"commbench/results"
)

// surveyedPurposes are those of the rounds whose edges the survey keeps.
var surveyedPurposes = []results.Purpose{
	results.PurposeSurvey, results.PurposeRetest, results.PurposeLossRetest,
	results.PurposeUplink, results.PurposeCrowd, results.PurposeBottleneck,
}

// loadPurposes are those of them that say nothing of a single link.
var loadPurposes = []results.Purpose{results.PurposeUplink, results.PurposeCrowd, results.PurposeBottleneck}

// An entry is one team's figures in a round.
type entry struct {
	start *results.Start
	round *results.Measurement
	team  int
	edge  graph.Edge
}

func (e *entry) isAlone() bool   { return len(e.round.Src) == 1 }
func (e *entry) isStarved() bool { return isStarved(e.round, e.team) }

func (e *entry) flow() Flow {
	return Flow{Edge: e.edge, MBPerS: e.round.MBPerS(e.team, e.round.MedianUs[e.team])}
}

// addRound takes in one round. hosts has the survey's number for each of the launch's hosts.
func (s *Survey) addRound(round *results.Measurement, start *results.Start, hosts []int) {
	if round.Purpose == results.PurposeControl && round.Delayed == nil {
		s.addControls(round)
	}
	if !slices.Contains(surveyedPurposes, round.Purpose) {
		return
	}
	if !slices.Contains(loadPurposes, round.Purpose) {
		s.Revision++
	}
	isRoundTrip := catalog.IsRoundTrip(round.Kernel)
	keepsFlows := round.Purpose == results.PurposeSurvey && len(s.Hosts) <= mostHostsForConcurrent
	var flows []Flow
	for team := range round.Src {
		sender, receiver := Ends(start, round, team)
		e := &entry{start: start, round: round, team: team, edge: graph.Edge{Src: hosts[sender], Dst: hosts[receiver]}}
		switch {
		case !s.isUsable(e.edge):
		case isRoundTrip:
			s.addLatency(e)
			s.addRoundTrips(e)
		case round.Purpose == results.PurposeUplink:
			flow := UplinkFlow{Flow: e.flow(), Streams: round.StreamsOf(team), Alone: e.isAlone()}
			s.UplinkFlows = append(s.UplinkFlows, flow)
		case round.Purpose == results.PurposeBottleneck:
			s.BottleneckFlows = append(s.BottleneckFlows, e.flow())
		case round.Purpose == results.PurposeCrowd:
			flows = append(flows, e.flow())
		default:
			s.addBandwidth(e)
			if keepsFlows {
				flows = append(flows, e.flow())
			}
		}
	}
	s.Bandwidths.commit()
	s.Latencies.commit()
	if len(flows) > 1 {
		s.Concurrent = append(s.Concurrent, flows)
	}
}

// isUsable reports whether a measurement of an edge says anything about the network between two working hosts.
func (s *Survey) isUsable(e graph.Edge) bool {
	return e.Src != e.Dst && !s.Reach.Unusable(e.Src) && !s.Reach.Unusable(e.Dst) && !s.IsLeftOut(e)
}

func (s *Survey) addLatency(e *entry) {
	score := InvertLatency(catalog.PairUs(e.round, e.team))
	if e.isAlone() && !e.isStarved() {
		control := Control{Alone: score, Before: float64(s.Latencies.At(e.edge).Score)}
		s.LatencyControls = append(s.LatencyControls, control)
	}
	s.Latencies.note(e.edge, score, e.isAlone(), e.isStarved())
	s.Latencies.note(e.edge.Reverse(), score, e.isAlone(), e.isStarved())
}

func (s *Survey) addBandwidth(e *entry) {
	round, team := e.round, e.team
	mbPerS := e.flow().MBPerS
	jitter := jitterOf(round, team)
	isSteady := jitter <= steadyJitter
	if e.isAlone() && isSteady {
		s.BandwidthControls = append(s.BandwidthControls, Control{Alone: mbPerS, Before: s.MBPerS(e.edge)})
	}
	s.Bandwidths.note(e.edge, mbPerS, e.isAlone(), IsDisturbed(round, team))
	if round.Purpose == results.PurposeSurvey {
		s.surveyStreams.Trials++
		if e.isStarved() {
			s.surveyStreams.Events++
		}
	}

	if len(s.Jitter) >= mostJitterSamples {
		return
	}
	sentWholeWindow := round.Shrunk[team] == 0
	if round.Samples[team] > 1 && sentWholeWindow {
		s.Jitter = append(s.Jitter, jitter)
	}
}
