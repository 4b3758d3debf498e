package contrast

import "slices"

// A Curve has the rows of one curve, for one pair of sides.
type Curve []Row

// ByCurve divides the rows that Compare returned into their curves.
func ByCurve(rows []Row) []Curve {
	var all []Curve
	for i, row := range rows {
		startsCurve := i == 0 || row.ID != rows[i-1].ID || row.A != rows[i-1].A || row.B != rows[i-1].B
		if startsCurve {
			all = append(all, nil)
		}
		last := len(all) - 1
		all[last] = append(all[last], row)
	}
	return all
}

// Sizes returns the rows of single sizes.
func (c Curve) Sizes() []Row {
	return slices.DeleteFunc(slices.Clone(c), func(r Row) bool { return r.Pooled })
}

// Ranges returns the pooled rows.
func (c Curve) Ranges() []Row {
	return slices.DeleteFunc(slices.Clone(c), func(r Row) bool { return !r.Pooled })
}

// A Crossover is two sizes with opposite verdicts, between which no size is faster or slower.
type Crossover struct{ Below, Above Row }

// Crossovers finds where the faster side changes.
func (c Curve) Crossovers() []Crossover {
	showsNoDifference := func(r Row) bool { return r.Verdict != Faster && r.Verdict != Slower }
	different := slices.DeleteFunc(c.Sizes(), showsNoDifference)
	var crossovers []Crossover
	for i := 1; i < len(different); i++ {
		below, above := different[i-1], different[i]
		if below.Verdict != above.Verdict {
			crossovers = append(crossovers, Crossover{Below: below, Above: above})
		}
	}
	return crossovers
}

// Exceptions lists the sizes of a range that have a verdict which the range as a whole does not have.
func (c Curve) Exceptions(pooled Row, verdict Verdict) []int64 {
	if pooled.Verdict == verdict {
		return nil
	}
	var sizes []int64
	for _, row := range c.Sizes() {
		if row.Verdict == verdict && slices.Contains(pooled.Sizes, row.Sizes[0]) {
			sizes = append(sizes, row.Sizes[0])
		}
	}
	return sizes
}
