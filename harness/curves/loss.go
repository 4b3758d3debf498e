package curves

import (
	"maps"
	"slices"

	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A lossCause is what the evidence says of a run's lost packets.
type lossCause int

const (
	noLoss       lossCause = iota
	lossyNetwork           // packets are lost even when the network is idle
	congestion             // packets are lost under load alone
	unknownCause           // there is too little evidence for either
)

// A loss is the judgement of a run's lost packets.
type loss struct {
	cause lossCause
	// where has the sizes that show it.
	where []CurveSize
	// idleClean says that nothing was lost with the network idle, and idleTrips is how many round trips tried it.
	idleClean bool
	idleTrips int64
}

// judgeLoss names the cause of lost packets where the evidence agrees on one.
// The probes are the ping-pongs that followed any loss.
func judgeLoss(curves, probes []*Curve) loss {
	losesWhenIdle := func(s CurveSize) bool { return s.isIdle() && s.lostPackets() && !s.resentOnlyStrays() }
	lostWhenIdle := SizesWhere(slices.Concat(curves, probes), losesWhenIdle)
	overflowing := SizesWhere(curves, CurveSize.Overflows)
	found := loss{idleClean: lostWhenIdle == nil, idleTrips: TotalsOf(AllSizes(probes)).Samples}
	switch {
	case TotalsOf(lostWhenIdle).resent >= fewestIdleResends:
		found.cause = lossyNetwork
		found.where = lostWhenIdle
	case overflowing != nil && found.idleClean && probesWouldShow(TotalsOf(overflowing), found.idleTrips):
		found.cause = congestion
		found.where = overflowing
	case !found.idleClean || SizesWhere(curves, CurveSize.lostPackets) != nil:
		found.cause = unknownCause
		found.where = SizesWhere(slices.Concat(curves, probes), CurveSize.lostPackets)
	}
	return found
}

// probesWouldShow reports whether that many round trips would have lost packets too, at the rate seen under load.
func probesWouldShow(underLoad Totals, trips int64) bool {
	const packetsInTrip = 2
	return packetsInTrip*trips*underLoad.resent >= fewestExpectedLosses*max(1, underLoad.packets)
}

// lostPackets reports whether packets were lost between hosts, and it mattered:
// repetitions stalled, or every call lost some.
func (s CurveSize) lostPackets() bool {
	resent := s.Traffic.Resent()
	mattered := s.Stalls > 0 || resent >= s.Calls
	return s.Locality == results.InterNode && resent > 0 && mattered
}

// isIdle reports whether the traffic was too light to fill any queue.
func (s CurveSize) isIdle() bool { return s.Declared.Repetition.RoundTrip && s.Bytes <= idleUpToBytes }

// resentOnlyStrays reports whether other traffic accounts for what was resent during some small round trips.
func (s CurveSize) resentOnlyStrays() bool {
	const messagesInTrip = 2
	resends := stats.Resends{Trips: s.Count, LongestUs: messagesInTrip * s.Max}
	for _, counters := range s.Traffic.Hosts {
		resends.Add(counters)
	}
	return resends.AreStraysOfTCP()
}

// Overflows reports whether several packets were lost, while enough was sent at a time to fill a queue.
func (s CurveSize) Overflows() bool {
	burstBytes := (s.Bytes + headerBytes) * int64(max(1, s.Window())) * int64(s.Ranks-1)
	return s.lostPackets() && s.Traffic.Resent() >= fewestOverflowResends && burstBytes >= smallestQueueBytes
}

// converges reports whether several hosts send to one at a time.
func (s CurveSize) converges() bool {
	return s.Declared.ConvergesWith(s.Algorithm) && len(s.Hosts()) > 2
}

// sparingAlgorithms lists the kernel's own algorithms that would fill no queue, where the one that ran can.
func (s CurveSize) sparingAlgorithms() (sparing []catalog.Algorithm) {
	if !s.converges() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.Declared.Algorithms)) {
		if algorithm := s.Declared.Algorithms[name]; !algorithm.Converges {
			sparing = append(sparing, algorithm)
		}
	}
	return sparing
}

// SeesResends reports whether a packet that a measured curve lost would have shown in a counter:
// in TCP's if that carried the bytes, or in those of an RDMA port whose driver is known.
func (c *Curve) SeesResends() bool {
	if c.Locality == results.IntraNode {
		return true
	}
	ports := c.Carrier().Ports
	if !slices.ContainsFunc(ports, results.IsRDMA) {
		return c.usesTCP()
	}
	for _, rank := range c.Team {
		for _, port := range c.hostOf(rank).Ports {
			carried := results.IsRDMA(port.Name) && slices.Contains(ports, port.Name)
			if carried && !port.CountsResends {
				return false
			}
		}
	}
	return true
}

// usesTCP reports whether TCP sent enough segments to have carried the calls.
func (c *Curve) usesTCP() bool {
	var calls, segments int64
	for _, s := range c.Sizes {
		calls += s.Calls
		for _, counters := range s.Traffic.Hosts {
			segments += counters[results.Segments]
		}
	}
	return mostCallsPerSegment*segments >= calls
}
