package curves

import "commbench/results"

// A ID is what two sides must share to be compared. What an imported file does not say is zero.
type ID struct {
	results.Variant
	Locality   results.Locality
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
	curve, onHost := ID{Variant: p.Variant, Locality: start.Locality(p.Team...), Ranks: len(p.Team)}, map[int]int{}
	for _, rank := range p.Team {
		onHost[start.HostOf[rank]]++
		curve.PPN = max(curve.PPN, onHost[start.HostOf[rank]])
	}
	return curve
}
