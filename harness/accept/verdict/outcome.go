package verdict

import (
	"math"
	"slices"

	"commbench/harness/accept/claim"
	"commbench/harness/stats"
)

// Coverage counts the hosts and pairs, and those of them that were measured in both directions.
type Coverage struct {
	Hosts, MeasuredHosts int
	Pairs, MeasuredPairs int
}

// Missable says which faults are too rare for the run to have seen them.
type Missable struct {
	// HostLoss and LinkLoss are shares of round trips, for the host and the measured link that made the fewest.
	HostLoss, LinkLoss float64
	// Checked is the fewest messages that any host checked one by one.
	Checked int64
}

// judgeCoverage counts who was measured with whom.
func (j *judge) judgeCoverage() {
	hosts := len(j.Survey.Hosts)
	j.Coverage = Coverage{Hosts: hosts, Pairs: hosts * (hosts - 1) / 2}
	j.isMeasured = make([]bool, hosts)
	for pair := range j.Survey.PairTrips {
		if j.Survey.Covered(pair) {
			j.Coverage.MeasuredPairs++
			j.isMeasured[pair.Src] = true
			j.isMeasured[pair.Dst] = true
		}
	}
	var missed []string
	for host, name := range j.Survey.Hosts {
		if !j.isMeasured[host] {
			missed = append(missed, name)
		}
	}
	j.Coverage.MeasuredHosts = hosts - len(missed)

	checksOfHosts := []claim.Check{
		claim.CheckContact, claim.CheckAgreement, claim.CheckLatency, claim.CheckBandwidth,
		claim.CheckLoss, claim.CheckErrors, claim.CheckIntegrity,
	}
	switch {
	case hosts < 2:
		j.leave(claim.Gap{Kind: claim.TooFewHosts, Hosts: missed}, checksOfHosts...)
	case missed != nil:
		j.leave(claim.Gap{Kind: claim.UnmeasuredHosts, Hosts: missed}, checksOfHosts...)
	}
	if unmeasured := j.Coverage.Pairs - j.Coverage.MeasuredPairs; unmeasured > 0 {
		j.leave(claim.Gap{Kind: claim.UnmeasuredPairs, Count: unmeasured, Total: j.Coverage.Pairs})
	}
}

func (j *judge) missable() *Missable {
	ofHosts := make([]int64, len(j.Survey.Hosts))
	fewestOfLink := math.Inf(1)
	for pair, trips := range j.Survey.PairTrips {
		ofHosts[pair.Src] += trips
		ofHosts[pair.Dst] += trips
		fewestOfLink = min(fewestOfLink, float64(trips))
	}
	return &Missable{
		HostLoss: stats.Missable(float64(slices.Min(ofHosts))),
		LinkLoss: stats.Missable(fewestOfLink),
		Checked:  slices.Min(j.corruption.Checked),
	}
}
