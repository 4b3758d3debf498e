package curves

import "commbench/results"

// An ID is what two curves must share to be compared. What an imported file does not say is zero.
type ID struct {
	results.Variant
	Locality results.Locality
	// Further is the distance of a pair within a host, if that is not the nearest pair that its launch had.
	// The nearest has none, and so compares with the one pair of any other run.
	Further results.Distance
	// Ranks is the size of the team, and PPN is the most of its ranks on any one host.
	Ranks, PPN int
	// Mode tells apart another benchmark's tables of one kernel.
	Mode string
}

// A Key is one size of a curve.
type Key struct {
	ID
	Bytes int64
}

// IDOf says which curve a point lies on.
func IDOf(start *results.Start, p *results.Measurement) ID {
	if p.Imported != nil {
		return ID{Variant: p.Variant, Ranks: p.Imported.Ranks, Mode: p.Imported.Mode}
	}
	id := ID{Variant: p.Variant, Locality: start.Locality(p.Team...), Ranks: len(p.Team)}
	if distance := start.Distance(p.Team); distance != "" && start.ByDistance {
		if distance != start.Distance(start.PairsWithinHost()[0]) {
			id.Further = distance
		}
	}
	onHost := map[int]int{}
	for _, rank := range p.Team {
		host := start.HostOf[rank]
		onHost[host]++
		id.PPN = max(id.PPN, onHost[host])
	}
	return id
}
