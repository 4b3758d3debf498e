package verdict

import (
	"commbench/harness/accept/claim"
	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
)

// TroubleUnderLoad says that packets were dropped, or that repetitions stalled, while all hosts were busy.
type TroubleUnderLoad struct {
	// Congested has the patterns that overflowed a queue. It is empty if there were only stalls.
	Congested []curves.CurveSize
	// Stalls of all the Samples repetitions stalled.
	Stalls, Samples int64
}

// loadPatterns must all have run for the load check to pass.
var loadPatterns = []*catalog.Kernel{catalog.Reduce, catalog.ManyToOne, catalog.Alltoall}

func (j *judge) judgeLoad() {
	loads := curves.Of(j.run, results.PurposeLoad)
	ran := map[string]bool{}
	for _, load := range loads {
		ran[load.Kernel] = true
	}
	for _, pattern := range loadPatterns {
		if !ran[pattern.Name] {
			j.leave(claim.Gap{Kind: claim.MissingLoad, Name: pattern.Name}, claim.CheckLoad)
		}
	}

	j.Loads = curves.AllSizes(loads)
	totals := curves.TotalsOf(j.Loads)
	cause := TroubleUnderLoad{Stalls: totals.Stalls, Samples: totals.Samples}
	// Hosts that lose packets are left out of the load. A lossy link or cable is not, and would look congested.
	if j.Diagnosis.Loss.Links == nil && !j.hasLossyCable() {
		cause.Congested = curves.SizesWhere(loads, curves.CurveSize.Overflows)
	}
	isCongested := len(cause.Congested) > 0
	limit := j.Limits.MaxLoadStallsShare
	tooManyStalls := limit != nil && float64(cause.Stalls) > *limit*float64(cause.Samples)
	switch {
	case isCongested && (tooManyStalls || j.forbidsDrops()):
		j.find(claim.Failure(claim.CheckLoad, report.Congestion, cause))
	case isCongested:
		j.find(claim.Warning(claim.CheckLoad, report.Congestion, cause))
	case tooManyStalls:
		j.find(claim.Failure(claim.CheckLoad, report.Stall, cause))
	}
}

// forbidsDrops reports whether the spec allows no stalls under load, which forbids dropped packets too.
func (j *judge) forbidsDrops() bool {
	limit := j.Limits.MaxLoadStallsShare
	return limit != nil && *limit == 0
}
