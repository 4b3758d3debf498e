// Package blame finds the smallest cause that explains an acceptance's records: a host and
// direction, a link, or a group behind an uplink. Whatever it cannot yet be sure of, it
// asks to have measured again, so the plan and the verdict follow the same reasoning.
package blame

import (
	"slices"
	"strings"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// MaxHosts is the most hosts in one matrix, whose memory grows with their square.
const MaxHosts = 8192

// MbitPerStream is what one rank can be expected to fill of a link.
const MbitPerStream = 25000

// An Edge leads from one host to another, as indexes in Survey.Hosts.
type Edge struct{ Src, Dst int }

// Reverse returns the other direction.
func (e Edge) Reverse() Edge { return Edge{e.Dst, e.Src} }

// Pair returns the direction that stands for both.
func (e Edge) Pair() Edge { return Edge{min(e.Src, e.Dst), max(e.Src, e.Dst)} }

type cell struct {
	// score is the best yet, higher being better, or 0. Disturbance seldom makes a link look better.
	score float32
	// tried counts the measurements with nothing else running, and alone those of them that the processors did not spoil.
	tried, alone uint8
}

type matrix struct {
	n     int
	cells []cell
	// controls are the steady measurements with nothing else running.
	controls []control
	// drift has the same for latencies, which change with the state of the whole machine.
	drift []control
}

// A control is what an edge scored alone, and at best before that.
type control struct{ alone, before float64 }

func (m *matrix) at(e Edge) *cell { return &m.cells[e.Src*m.n+e.Dst] }

func (m *matrix) note(e Edge, score float64, alone, spoilt bool) {
	c := m.at(e)
	if c.score = max(c.score, float32(score)); alone && c.tried < 255 {
		if c.tried++; !spoilt {
			c.alone++
		}
	}
}

// A Survey is what an acceptance has measured between hosts, over all its launches.
type Survey struct {
	// Hosts lists those that were asked for, then any others that started.
	Hosts []string
	// Present marks the hosts of the latest launch, which can be retested.
	Present []bool
	Reach   Reach

	acceptance results.Acceptance
	index      map[string]int
	// rate is in MB/s. pace is the inverse of the latency in microseconds.
	rate, pace matrix
	// trips counts each pair's small round trips, and loss has the pairs that lost any.
	trips []int32
	loss  map[Edge]*LossCount
	// stalls has the pairs that stalled with nothing resent.
	stalls map[Edge]stallLog
	// The round trips are also counted by host, and by pair for those of long retests.
	surveyTrips    []int64
	allSurveyTrips int64
	retestTrips    map[Edge]int64
	// retested has the pairs that were tried at length for loss.
	retested map[Edge]bool
	// jitter has, for the first streams, how far the repetitions of each lay apart.
	jitter  []float64
	uplinks []uplinkSample
	// together has the streams that ran side by side, on clusters small enough to search them for a bottleneck.
	together [][]flow
	// launch and round say how far the run has been read.
	launch, round int
}

type flow struct {
	Edge
	mbPerS float64
}

// Read gathers a run's measurements.
func Read(run *results.Run) *Survey {
	s := &Survey{
		index: map[string]int{},
		loss:  map[Edge]*LossCount{}, stalls: map[Edge]stallLog{},
		retested: map[Edge]bool{}, retestTrips: map[Edge]int64{},
	}
	if run.Header.Acceptance != nil {
		s.acceptance = *run.Header.Acceptance
	}
	for _, name := range s.acceptance.Hosts {
		s.enrol(name)
	}
	for _, launch := range run.Launches {
		for _, name := range launch.Hosts() {
			s.enrol(name)
		}
	}
	n := len(s.Hosts)
	s.rate, s.pace, s.trips = matrix{n: n, cells: make([]cell, n*n)}, matrix{n: n, cells: make([]cell, n*n)}, make([]int32, n*n)
	s.Reach = s.readReach(run)
	s.Present, s.surveyTrips = make([]bool, n), make([]int64, n)
	if start := run.Last().Start; start != nil {
		for _, host := range start.Hosts {
			s.Present[s.Index(host.Name)] = true
		}
	}
	s.Update(run)
	return s
}

func (s *Survey) enrol(name string) {
	if _, known := s.index[strings.ToLower(name)]; !known {
		s.index[strings.ToLower(name)], s.Hosts = len(s.Hosts), append(s.Hosts, name)
	}
}

// Index returns a host's place in Hosts.
func (s *Survey) Index(name string) int { return s.index[strings.ToLower(name)] }

// Names names hosts.
func (s *Survey) Names(hosts ...int) []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = s.Hosts[host]
	}
	return names
}

// Rate returns an edge's best bandwidth in MB/s, or 0 if it was not measured.
func (s *Survey) Rate(e Edge) float64 { return float64(s.rate.at(e).score) }

// BestRate returns the highest bandwidth of any edge.
func (s *Survey) BestRate() (best float64) {
	for _, c := range s.rate.cells {
		best = max(best, float64(c.score))
	}
	return best
}

// Latency returns a pair's best latency in microseconds, which is infinite if it was not measured.
func (s *Survey) Latency(e Edge) float64 { return 1 / float64(s.pace.at(e).score) }

// Trips returns how many small round trips a pair made.
func (s *Survey) Trips(e Edge) int64 { return int64(s.trips[e.Pair().Src*s.rate.n+e.Pair().Dst]) }

// Covered reports whether a pair has its latency and both bandwidths.
func (s *Survey) Covered(e Edge) bool {
	return s.Trips(e) > 0 && s.Rate(e) > 0 && s.Rate(e.Reverse()) > 0
}

// Update takes in the rounds that the latest launch has added since Read.
func (s *Survey) Update(run *results.Run) {
	for ; s.launch < len(run.Launches); s.launch, s.round = s.launch+1, 0 {
		launch := run.Launches[s.launch]
		var hosts []int
		if launch.Start != nil {
			for _, host := range launch.Start.Hosts {
				hosts = append(hosts, s.Index(host.Name))
			}
		}
		for ; s.round < len(launch.Rounds); s.round++ {
			s.add(launch.Rounds[s.round], launch.Start.HostOf, hosts)
		}
		if s.launch == len(run.Launches)-1 {
			return
		}
	}
}

const (
	// starvedShare is the wait for a processor past which a measurement may say more of the processors than of the network.
	starvedShare = 0.2
	// steady repetitions are paced by a wire, whatever the processors were doing.
	steady = 0.05
	// searchUpTo is the most hosts among which an unnamed bottleneck is searched for.
	searchUpTo = 64
)

func (s *Survey) add(round *results.Measurement, hostOf, hosts []int) {
	var flows []flow
	alone := len(round.Src) == 1
	for i := range round.Src {
		src, dst := hostOf[round.Src[i]], hostOf[round.Dst[i]]
		e, starved := Edge{hosts[src], hosts[dst]}, round.Starved[i] > starvedShare
		switch {
		case e.Src == e.Dst || round.Purpose == results.PurposeCalibrate || s.Reach.spoils(e.Src) || s.Reach.spoils(e.Dst):
		case catalog.IsRoundTrip(round.Kernel):
			if alone && !starved {
				s.pace.drift = append(s.pace.drift, control{2 / float64(round.MedianUs[i]), float64(s.pace.at(e).score)})
			}
			s.pace.note(e, 2/float64(round.MedianUs[i]), alone, starved)
			s.pace.note(e.Reverse(), 2/float64(round.MedianUs[i]), alone, starved)
			s.trips[e.Pair().Src*s.rate.n+e.Pair().Dst] += round.Samples[i]
			s.noteLoss(e, round, i, round.Hosts[src].Resent(), round.Hosts[dst].Resent())
		case round.Purpose == results.PurposeUplink:
			s.uplinks = append(s.uplinks, uplinkSample{flow{e, round.MBPerS(i, round.MedianUs[i])}, round.StreamsOf(i), alone})
		default:
			jitter := float64((round.MaxUs[i] - round.MinUs[i]) / round.MedianUs[i])
			if alone && jitter <= steady {
				s.rate.controls = append(s.rate.controls, control{round.MBPerS(i, round.MedianUs[i]), s.Rate(e)})
			}
			s.rate.note(e, round.MBPerS(i, round.MedianUs[i]), alone, starved && jitter > steady)
			if len(s.jitter) < 1<<14 && round.Samples[i] > 1 && round.Shrunk[i] == 0 {
				s.jitter = append(s.jitter, jitter)
			}
			if len(s.Hosts) <= searchUpTo && round.Purpose == results.PurposeSurvey {
				flows = append(flows, flow{e, round.MBPerS(i, round.MedianUs[i])})
			}
		}
	}
	if len(flows) > 1 {
		s.together = append(s.together, flows)
	}
}

// A Diagnosis is the survey's present reading.
type Diagnosis struct {
	Rate, Pace Speed
	Loss       Loss
	Stalls     Stalls
	// Groups are the hosts that share an uplink, as far as is known.
	Groups  []Group
	Uplinks []Uplink
}

const (
	// A link is slow below this share of its like, or further below where the streams themselves are unsteady.
	slowRate, slowestRate = 0.88, 0.5
	// Latency varies far more with distance, so it must be over twice the usual.
	slowPace = 0.45
)

// Diagnose judges what has been measured against the limits.
func (s *Survey) Diagnose(limits results.Limits) (d Diagnosis) {
	if d.Groups = s.switches(); d.Groups == nil {
		d.Groups = s.latencyTiers()
	}
	ratio := slowRate
	if len(s.jitter) > 0 {
		ratio = max(slowestRate, min(slowRate, 1-2*stats.Median(s.jitter)))
	}
	d.Rate = (&judge{Survey: s, matrix: &s.rate, ratio: ratio, floor: limits.MinMBPerS, ownShare: 0.85, directions: 2}).run(d.Groups)
	if d.Groups == nil && !d.Rate.Lopsided {
		d.Groups = d.Rate.Islands
	}
	pace := &judge{Survey: s, matrix: &s.pace, ratio: slowPace, ownShare: 0.5, directions: 1}
	if limits.MaxLatencyUs > 0 {
		pace.floor = 1 / limits.MaxLatencyUs
	}
	d.Pace = pace.run(d.Groups)
	d.Loss = s.judgeLoss(d.Groups)
	d.Stalls = s.judgeStalls(d.Groups, d.Loss)
	d.Uplinks = s.judgeUplinks(d.Groups, limits.MinUplinkMBPerS)
	return d
}

// Culprit reports whether a host has been shown to be slow, to stall or to lose packets.
func (d *Diagnosis) Culprit(host int) bool {
	return slices.ContainsFunc(d.Rate.Hosts, func(h SlowHost) bool { return h.Host == host }) ||
		slices.ContainsFunc(d.Stalls.Hosts, func(h StallingHost) bool { return h.Host == host && !h.Starved }) ||
		d.Loss.Blames(host)
}

// nearest lists up to limit hosts that qualify: the host's own group first, and then by distance in the list,
// since neighbours in name tend to share a switch.
func (s *Survey) nearest(host int, groupOf []int, limit int, qualifies func(int) bool) (found []int) {
	for _, mates := range []bool{true, false} {
		for distance := 1; distance < len(s.Hosts) && len(found) < limit; distance++ {
			for _, other := range []int{host - distance, host + distance} {
				if other >= 0 && other < len(s.Hosts) && len(found) < limit && (groupOf[other] == groupOf[host]) == mates && qualifies(other) {
					found = append(found, other)
				}
			}
		}
	}
	return found
}

// Testable reports whether the latest launch has both ends of an edge.
func (s *Survey) Testable(e Edge) bool { return s.Present[e.Src] && s.Present[e.Dst] }
