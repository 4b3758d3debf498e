package curvereport

import (
	"fmt"
	"slices"
	"strings"

	"commbench/harness/curves"
	"commbench/harness/curves/carrier"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// A sizePair is one size, measured within a host and between hosts.
type sizePair struct{ within, between *curves.Size }

func (p sizePair) ratio() float64 { return p.between.Median / p.within.Median }

// besideNetwork sets the pair within a host beside the pair between hosts, for each kernel that runs on one pair.
// The prefix begins each title.
func besideNetwork(measured []*curves.Curve, prefix string) (sections []report.Section) {
	variants := onePairVariants(measured)
	for _, variant := range variants {
		within := firstCurve(measured, variant, results.IntraNode)
		between := firstCurve(measured, variant, results.InterNode)
		if within == nil || between == nil {
			continue
		}
		pairs := commonSizes(within, between)
		if pairs == nil {
			continue
		}
		section := report.Section{
			Title: prefix + besideTitle(within.Carrier()),
			Table: report.TableOf(besideColumns(within.Declared), slices.Values(pairs)),
			Notes: []string{besideNote(pairs)},
		}
		if len(variants) > 1 {
			section.Title += ": " + curves.Describe(curves.ID{Variant: variant})
		}
		sections = append(sections, section)
	}
	return sections
}

func onePairVariants(measured []*curves.Curve) (variants []results.Variant) {
	for _, c := range measured {
		isPairOverMPI := c.Declared.Teams == catalog.OnePair && c.Declared.Floor == ""
		if isPairOverMPI && !slices.Contains(variants, c.Variant) {
			variants = append(variants, c.Variant)
		}
	}
	return variants
}

func firstCurve(measured []*curves.Curve, variant results.Variant, locality results.Locality) *curves.Curve {
	for _, c := range measured {
		if c.Variant == variant && c.Locality == locality {
			return c
		}
	}
	return nil
}

func commonSizes(within, between *curves.Curve) (pairs []sizePair) {
	for _, size := range within.Sizes {
		if other := between.At(size.Bytes); other != nil {
			pairs = append(pairs, sizePair{within: size, between: other})
		}
	}
	return pairs
}

func besideTitle(within carrier.Carrier) string {
	if within.Kind == carrier.SharedMemory {
		return "Shared memory beside the network"
	}
	return fmt.Sprintf("Within a host (%s) beside the network", within.Name())
}

func besideColumns(kernel *catalog.Kernel) []report.Column[sizePair] {
	bothSides := func(heading string, metric *catalog.Metric) []report.Column[sizePair] {
		within := func(p sizePair) any { return report.Figure(p.within.Value(metric)) }
		between := func(p sizePair) any { return report.Figure(p.between.Value(metric)) }
		return []report.Column[sizePair]{
			{Name: "intra-node " + heading, Cell: within},
			{Name: "inter-node " + heading, Cell: between},
		}
	}
	columns := []report.Column[sizePair]{
		{Name: "size", Cell: func(p sizePair) any { return words.Size(p.within.Bytes) }},
	}
	columns = append(columns, bothSides("us", catalog.Time)...)
	columns = append(columns, report.Column[sizePair]{Name: "ratio", Cell: func(p sizePair) any { return p.ratio() }})
	for _, metric := range besidesTime(kernel.Metrics) {
		columns = append(columns, bothSides(metric.Heading, metric)...)
	}
	return columns
}

// besideNote gives the ratio at the smallest size and at the largest.
func besideNote(pairs []sizePair) string {
	ends := slices.Compact([]sizePair{pairs[0], pairs[len(pairs)-1]})
	var ratios []string
	for _, p := range ends {
		ratios = append(ratios, words.Number(p.ratio())+" times as long at "+words.Bytes(p.within.Bytes))
	}
	return "A message between hosts takes " + strings.Join(ratios, ", and ") + "."
}
