package verdict

import (
	"slices"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/results"
	"commbench/results/report"
)

// The causes that lie between groups of hosts.
type (
	// Tiers are islands of nearly equal size. They are the fabric's design, and no fault.
	Tiers struct {
		Groups []graph.Group
		// BetweenMBPerS is the bandwidth between the two largest.
		BetweenMBPerS float64
	}
	// A SlowIsland is a group whose hosts are fast with each other, and reach most others at only MBPerS.
	SlowIsland struct {
		Group  graph.Group
		MBPerS float64
	}
	// A SharedUplink was found from streams that slowed each other down.
	SharedUplink struct{ blame.Bottleneck }
	// A SlowBottleneck is a shared uplink that carried less than as many other hosts did, when it was retested.
	SlowBottleneck struct{ blame.Bottleneck }
	// A SlowUplink was confirmed to be slow under load, in these Directions.
	SlowUplink struct {
		blame.Uplink
		Directions []blame.Direction
		// BelowLimit says that it misses the spec's limit.
		BelowLimit bool
	}
)

// judgeIslands reports the groups that are fast inside and slow between them.
func (j *judge) judgeIslands() {
	islands := j.Diagnosis.Bandwidth.Islands
	if islands == nil {
		return
	}
	if !j.Diagnosis.Bandwidth.HasMainIsland {
		cause := Tiers{Groups: islands, BetweenMBPerS: j.bestBetween(islands[0], islands[1])}
		j.find(claim.Note(claim.CheckUplinks, report.Transport, cause))
		return
	}
	for _, island := range islands[1:] {
		cause := SlowIsland{Group: island, MBPerS: j.bestBetween(islands[0], island)}
		j.find(claim.Failure(claim.CheckUplinks, report.SlowLink, cause).Suspecting(j.Survey.Names(island.Hosts...)...))
	}
}

// bestBetween returns the best bandwidth that a pair between two groups has in both of its directions.
func (j *judge) bestBetween(larger, smaller graph.Group) float64 {
	best := 0.0
	for _, host := range smaller.Hosts {
		for partner, mbPerS := range j.Survey.Bandwidths.Row(host) {
			if _, isInLarger := slices.BinarySearch(larger.Hosts, partner); isInLarger {
				best = max(best, min(float64(mbPerS), j.Survey.MBPerS(graph.Edge{Src: partner, Dst: host})))
			}
		}
	}
	return best
}

// judgeBottleneck looks for a shared uplink where no topology is known.
func (j *judge) judgeBottleneck() {
	if !j.Diagnosis.MayHideBottleneck(j.Diagnosis.Uplinks) {
		return
	}
	bottleneck := blame.FindBottleneck(j.Survey, &j.Diagnosis)
	if bottleneck == nil {
		return
	}
	names := j.Survey.Names(bottleneck.Hosts...)
	switch {
	case bottleneck.IsSlow():
		j.find(claim.Failure(claim.CheckUplinks, report.SlowLink, SlowBottleneck{*bottleneck}).Suspecting(names...))
	case bottleneck.IsComparable() && !bottleneck.IsRetested() && j.hadCrowds():
		j.leave(claim.Gap{Kind: claim.UnmeasuredUplink, Hosts: names}, claim.CheckUplinks)
	case bottleneck.IsDoubtful(), bottleneck.IsPlain && !bottleneck.IsRetested() && j.Diagnosis.Groups == nil:
		j.find(claim.Warning(claim.CheckUplinks, report.Congestion, SharedUplink{*bottleneck}).Suspecting(names...))
	}
}

// hadCrowds reports whether the run searched for a shared uplink, and so meant to retest what it found.
func (j *judge) hadCrowds() bool {
	isCrowd := func(round *results.Measurement) bool { return round.Purpose == results.PurposeCrowd }
	hasCrowd := func(launch *results.Launch) bool { return slices.ContainsFunc(launch.Rounds, isCrowd) }
	return slices.ContainsFunc(j.run.Launches, hasCrowd)
}

// withoutSlowUplinks leaves out the edges that cross an uplink which is confirmed to be slow.
func (j *judge) withoutSlowUplinks(edges []graph.Edge) []graph.Edge {
	groupOf := graph.Membership(len(j.Survey.Hosts), j.Diagnosis.Groups)
	isSlow := func(host int, direction blame.Direction) bool {
		if groupOf[host] == graph.NoGroup {
			return false
		}
		load := j.Diagnosis.Uplinks[groupOf[host]-1].Loads[direction]
		return load.Slow && load.Confirmed
	}
	return slices.DeleteFunc(slices.Clone(edges), func(e graph.Edge) bool {
		return groupOf[e.Src] != groupOf[e.Dst] && (isSlow(e.Src, blame.Sending) || isSlow(e.Dst, blame.Receiving))
	})
}

func (j *judge) judgeUplinks() {
	if j.run.Header.Acceptance.Focus != nil {
		j.Diagnosis.Uplinks = nil
		return
	}
	isNamed := func(group graph.Group) bool { return group.Name != "" }
	if j.Survey.Switches != nil && !slices.ContainsFunc(j.Diagnosis.Groups, isNamed) {
		j.leave(claim.Gap{Kind: claim.UnusedTopology})
	}
	for _, uplink := range j.Diagnosis.Uplinks {
		j.judgeUplink(uplink)
	}
	if len(j.Diagnosis.Uplinks) == 0 && j.Limits.MinUplinkMBPerS > 0 {
		j.leave(claim.Gap{Kind: claim.NoGroups}, claim.CheckUplinks)
	}
}

func (j *judge) judgeUplink(uplink blame.Uplink) {
	cause := SlowUplink{Uplink: uplink}
	passed := true
	for _, direction := range blame.Directions {
		load := uplink.Loads[direction]
		if load.Slow && load.Confirmed {
			cause.Directions = append(cause.Directions, direction)
		}
		if load.BelowLimit {
			cause.BelowLimit = true
		}
		if load.Slow || load.MBPerS == 0 {
			passed = false
		}
	}
	names := j.Survey.Names(uplink.Group.Hosts...)
	switch {
	case cause.Directions != nil:
		j.find(claim.Failure(claim.CheckUplinks, report.SlowLink, cause).Suspecting(names...))
	case !passed:
		j.leave(claim.Gap{Kind: claim.UnmeasuredUplink, Name: uplink.Group.Name, Hosts: names}, claim.CheckUplinks)
	}
}
