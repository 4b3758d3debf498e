package rank

import (
	"slices"
	"time"

	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/rank/relay"
	"commbench/kernels/catalog"
	"commbench/results"
)

// startupTimes says how long one rank took to become ready.
type startupTimes struct {
	// Began is when the rank entered MPI_Init.
	Began time.Time
	// Init is its time in MPI_Init, and Contact its time in the launch's first contact.
	Init, Contact time.Duration
}

// reportStartup makes a point of one sample from the times that the team's ranks have kept.
func (t *team) reportStartup(step *plan.Step, own startupTimes, mine *outcome) {
	core, node := host.CurrentCore()
	mine.Member = results.Member{SumNs: int64(own.Init), Core: core, NUMA: &node}
	all := relay.Gather(t.comm, own)
	if t.isFirst() {
		mine.Point = startupPoint(step.Variant, t.ranks, all)
	}
}

// startupPoint combines the times of some ranks.
func startupPoint(variant results.Variant, ranks []int, all []startupTimes) *results.Measurement {
	var inits []int64
	var initSum, longestContact time.Duration
	for _, times := range all {
		inits = append(inits, int64(times.Init))
		initSum += times.Init
		longestContact = max(longestContact, times.Contact)
	}
	point := &results.Measurement{
		Variant: variant,
		Began:   all[0].Began.UTC(),
		Ended:   all[0].Began.Add(all[0].Init).UTC(),
		Team:    ranks,
		Members: make([]results.Member, len(ranks)),
		Calls:   1,
	}
	point.AddSamples(results.SeriesTime, slices.Max(inits))
	point.AddSamples(catalog.FastestInit.Series.Name, slices.Min(inits))
	point.AddSamples(catalog.MeanInit.Series.Name, int64(initSum)/int64(len(all)))
	point.AddSamples(catalog.FirstContact.Series.Name, int64(longestContact))
	point.AddStretches(results.NewStretch(point.Began, point.Ended, point.Times()))
	return point
}
