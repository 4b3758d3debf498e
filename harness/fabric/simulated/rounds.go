package simulated

import (
	"cmp"
	"math"
	"slices"

	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
)

const (
	// A time is up to usualNoise longer than it should be. One in disturbedOneIn is disturbedFactor times as long.
	usualNoise      = 0.03
	disturbedOneIn  = 20000
	disturbedFactor = 1.5
	// The quickest and slowest repetitions lie at these multiples of the median.
	quickestFactor = 0.995
	slowestFactor  = 1.01
	// A starved rank waits for a processor for starvedShare of the time.
	starvedShare = 0.9
	// uncappedSamples is how many repetitions a step without a cap makes.
	uncappedSamples = 100
	// A stream that would take over shrinkBeyond times the step's Fit sends less, as a real rank does.
	shrinkBeyond = 4

	// A lost packet stalls a round trip for TCP's shortest timeout.
	lossStallNs = 200e6
	// A pause lasts from shortestPauseNs to shortestPauseNs + pauseSpreadNs.
	shortestPauseNs = 5e6
	pauseSpreadNs   = 20e6

	// Other programs send otherBytes through a port in each calibration. A port without RDMA counts tcpSegments.
	otherBytes  = 1 << 20
	tcpSegments = 1000
)

func (j *job) round(step *plan.Step) *results.Measurement {
	round := newMeasurement(step)
	round.Pairs = newPairs(step)
	round.Ended = j.Began.Add(j.elapsed)
	// A collective on a pair is like a round trip.
	isRoundTrip := catalog.IsRoundTrip(step.Kernel) || step.KeepsDelays
	var mbPerS []float64
	if !isRoundTrip {
		mbPerS = j.teamsMBPerS(step.Teams)
	}
	for i, team := range step.Teams {
		var us float64
		if isRoundTrip {
			us = j.roundTripUs(team)
		} else {
			us = j.scattered(streamUs(round, i, mbPerS[i], step))
		}
		us = j.withNoise(us, len(step.Teams))
		round.MinUs[i] = float32(us * quickestFactor)
		round.MedianUs[i] = float32(us)
		round.MaxUs[i] = float32(us * slowestFactor)
		if step.KeepsDelays {
			lost := j.Noise[j.host(team[0])] + j.Noise[j.host(team[1])]
			round.Delayed = append(round.Delayed, float32(lost))
		} else if isRoundTrip {
			j.addStalls(round, i)
		} else if j.Starved {
			j.starve(round, i)
		}
		if step.Purpose == results.PurposeCalibrate {
			j.addVolume(round, i)
		}
	}
	return round
}

// newPairs fills in all but the times.
func newPairs(step *plan.Step) *results.Pairs {
	teams := len(step.Teams)
	samples := int32(cmp.Or(step.Sampling.Cap, uncappedSamples))
	pairs := &results.Pairs{
		Src:      make([]int32, teams),
		Dst:      make([]int32, teams),
		Samples:  slices.Repeat([]int32{samples}, teams),
		MinUs:    make([]float32, teams),
		MedianUs: make([]float32, teams),
		MaxUs:    make([]float32, teams),
		Starved:  make([]float32, teams),
	}
	if slices.ContainsFunc(step.Teams, func(team []int) bool { return len(team) > 2 }) {
		pairs.Streams = make([]int32, teams)
	}
	for i, team := range step.Teams {
		streams := len(team) / 2
		pairs.Src[i] = int32(team[0])
		pairs.Dst[i] = int32(team[streams])
		if pairs.Streams != nil {
			pairs.Streams[i] = int32(streams)
		}
	}
	return pairs
}

func (j *job) roundTripUs(team []int) float64 {
	src, dst := j.host(team[0]), j.host(team[1])
	latencyUs := FarUs
	if j.switchOf(src) == j.switchOf(dst) {
		latencyUs = NearUs
	}
	if j.Latency != nil {
		latencyUs *= j.Latency(src, dst)
	}
	return 2 * latencyUs
}

// streamUs returns the time of one repetition of a round's team i, and notes if the team had to send less.
func streamUs(round *results.Measurement, i int, mbPerS float64, step *plan.Step) float64 {
	us := float64(round.RepetitionBytes(i)) / mbPerS
	fitUs := float64(step.Fit.Microseconds())
	if fitUs == 0 || us <= shrinkBeyond*fitUs {
		return us
	}
	if round.Shrunk == nil {
		round.Shrunk = map[int]int64{}
	}
	round.Shrunk[i] = max(1, int64(fitUs*mbPerS)/int64(round.StreamsOf(i)))
	return float64(round.RepetitionBytes(i)) / mbPerS
}

// teamsMBPerS returns what all the streams of each team carry together.
func (j *job) teamsMBPerS(teams [][]int) []float64 {
	flows := j.flowsOf(teams)
	j.shareCables(flows)
	totals := make([]float64, len(teams))
	for _, flow := range flows {
		totals[flow.team] += flow.mbPerS
	}
	if j.Path != nil {
		return totals
	}
	// The streams of a team share the uplinks between its first sender and its first receiver.
	for i, team := range teams {
		from, to := j.switchOf(j.host(team[0])), j.switchOf(j.host(team[len(team)/2]))
		if from != to {
			uplink := j.LinkMBPerS() * float64(j.HostsPerSwitch) / Oversubscription
			totals[i] = min(totals[i], uplink*min(factor(j.Uplinks, from), factor(j.Uplinks, to)))
		}
	}
	return totals
}

func (f *Fabric) linkMBPerS(src, dst, streams int) float64 {
	scale := min(factor(f.Sends, src), factor(f.Receives, dst), factor(f.Links, [2]int{src, dst}))
	mbPerS := scale * f.LinkMBPerS()
	if f.StreamMBPerS > 0 {
		return min(mbPerS, float64(streams)*f.StreamMBPerS)
	}
	return mbPerS
}

// factor returns a planted factor, or 1 where there is none.
func factor[K comparable](factors map[K]float64, key K) float64 {
	if planted, found := factors[key]; found {
		return planted
	}
	return 1
}

func (f *Fabric) scattered(us float64) float64 {
	if f.Scatter == 0 {
		return us
	}
	return us * math.Exp(f.Scatter*f.random.NormFloat64())
}

// starve has the ranks of a round's team i wait for a processor nearly all the time.
func (f *Fabric) starve(round *results.Measurement, i int) {
	round.Starved[i] = starvedShare
	spread := float32(math.Exp(f.Scatter * math.Abs(f.random.NormFloat64())))
	round.MinUs[i] /= spread
	round.MaxUs[i] *= spread
}

// withNoise disturbs the time of one of that many teams.
func (f *Fabric) withNoise(us float64, teams int) float64 {
	if f.random.IntN(disturbedOneIn) == 0 {
		us *= disturbedFactor
	} else {
		us *= 1 + usualNoise*f.random.Float64()
	}
	if f.Burst > 0 && teams > 1 {
		us *= 1 - f.Burst*f.random.Float64()
	}
	return us
}

// addStalls adds the lost packets and the pauses of a round's team i.
func (j *job) addStalls(round *results.Measurement, i int) {
	src, dst := int(round.Src[i]), int(round.Dst[i])
	lossOut := j.Loss[j.host(src)] + j.Loss[j.host(dst)] + j.cableLoss(j.host(src), j.host(dst))
	loss := lossOut + j.cableLoss(j.host(dst), j.host(src))
	if loss+j.Pauses == 0 {
		return
	}
	var stalls []results.Slow
	for range round.Samples[i] {
		switch chance := j.random.Float64(); {
		case chance < loss:
			sender := dst
			if chance < lossOut {
				sender = src
			}
			j.countResent(round, sender)
			stalls = append(stalls, results.Slow{Ns: lossStallNs})
		case chance < loss+j.Pauses:
			stalls = append(stalls, results.Slow{Ns: shortestPauseNs + j.random.Int64N(pauseSpreadNs)})
		}
	}
	if stalls == nil {
		return
	}
	slices.SortFunc(stalls, func(a, b results.Slow) int { return cmp.Compare(b.Ns, a.Ns) })
	if round.Stalled == nil {
		round.Stalled = map[int]results.Stalled{}
	}
	worst := stalls[:min(len(stalls), results.KeptStalls)]
	round.Stalled[i] = results.Stalled{Count: int64(len(stalls)), Worst: worst}
	round.MaxUs[i] = float32(worst[0].Ns / 1e3)
}

func (j *job) countResent(round *results.Measurement, rank int) {
	if !j.NoResendCounters {
		j.addCounters(round, rank, results.Counters{results.Retransmitted: 1})
	}
}

// addVolume adds what the ports of a round's team i counted.
func (j *job) addVolume(round *results.Measurement, i int) {
	streamed := round.RepetitionBytes(i) * int64(round.Samples[i])
	if j.UncountedTraffic {
		streamed = 0
	}
	count := func(rank int32, counter string) {
		port, counters := j.portOf(j.host(int(rank)))
		counters[port.Name+"/"+counter] = otherBytes + streamed
		if !port.RDMA {
			counters[results.Segments] = tcpSegments
		}
		j.addCounters(round, int(rank), counters)
	}
	count(round.Src[i], results.TxBytes)
	count(round.Dst[i], results.RxBytes)
}

func (j *job) addCounters(round *results.Measurement, rank int, counters results.Counters) {
	round.Add(results.Traffic{Hosts: map[int]results.Counters{j.hostOf[rank]: counters}})
}
