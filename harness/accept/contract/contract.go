// Package contract sets each limit that the user gave beside what was measured.
package contract

import (
	"maps"
	"math"

	"commbench/harness/accept/blame"
	"commbench/harness/accept/claim"
	"commbench/harness/accept/graph"
	"commbench/harness/accept/ports"
	"commbench/harness/accept/survey"
	"commbench/harness/accept/whole"
	"commbench/harness/curves"
	"commbench/results"
	"commbench/results/report"
)

// The units of the limits.
const (
	MBPerS       = "MB/s"
	Microseconds = "us"
	MessagesPerS = "messages/s"
	Percent      = "%"
	Bytes        = "bytes"
)

// A figure of the whole cluster fails once it has missed its limit in confirmations tries.
const confirmations = 2

// Evidence is what a run has measured, and what the other judges have made of it.
type Evidence struct {
	Limits    results.Limits
	Survey    *survey.Survey
	Diagnosis *blame.Diagnosis
	Nodes     []*ports.Node
	Loads     []curves.CurveSize
	Whole     whole.Figures
	// LatencyNowUs is what a baseline's latency is compared with.
	LatencyNowUs float64
	// Outcome says how a check stands so far.
	Outcome func(claim.Check) report.Verdict
	// The limits apply to these Hosts, and to each edge that Counts. HasAllHosts says that all have been measured.
	Hosts       []string
	Counts      func(graph.Edge) bool
	HasAllHosts bool
}

// A Contract has a row for each limit. Its findings and gaps are those that no other judge has.
type Contract struct {
	Rows     []report.Limit
	Findings []claim.Finding
	Gaps     []claim.Gap
}

// Missed is the cause of a finding on a figure of the whole cluster.
type Missed struct{ report.Limit }

// A term is one limit, with what was measured.
type term struct {
	key, unit string
	// required is NaN where there is no such limit, and measured where there is no such figure.
	required, measured float64
	// isConfirmed says that a miss would be no mere noise, and isWhole that nothing is missing from the figure.
	isConfirmed, isWhole bool
	isMet                bool
}

// given turns the zero that stands for a lacking limit or figure into NaN.
func given(x float64) float64 {
	if x == 0 || math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}

func atLeast(key, unit string, required, measured float64) term {
	return term{key: key, unit: unit, required: given(required), measured: given(measured), isMet: measured >= required}
}

func atMost(key string, requiredUs, measuredUs float64) term {
	t := atLeast(key, Microseconds, requiredUs, measuredUs)
	t.isMet = measuredUs <= requiredUs
	return t
}

func (t term) verdict() report.Verdict {
	switch {
	case math.IsNaN(t.measured):
		return report.Incomplete
	case !t.isMet && t.isConfirmed:
		return report.Fail
	case t.isMet && t.isWhole:
		return report.Pass
	}
	return report.Incomplete
}

// Judge holds a run to its limits.
func Judge(e Evidence) Contract {
	var c Contract
	e.Whole.MessageRates = maps.Clone(e.Whole.MessageRates)
	for _, partner := range graph.Without(e.Survey.Hosts, e.Hosts) {
		delete(e.Whole.MessageRates, partner)
	}
	for _, t := range e.checkedTerms() {
		c.add(t)
	}
	for _, t := range e.wholeTerms() {
		if row := c.add(t); row.Verdict == report.Fail {
			suspects := e.Survey.Hosts
			if t.unit == MessagesPerS {
				suspects = e.Whole.BelowMessageRate(t.required)
			}
			f := claim.Failure(claim.CheckLimits, report.BelowExpected, Missed{row})
			c.Findings = append(c.Findings, f.Suspecting(suspects...))
		}
	}
	return c
}

// add gives a term its row, unless the user set no such limit.
func (c *Contract) add(t term) report.Limit {
	if math.IsNaN(t.required) {
		return report.Limit{}
	}
	row := report.Limit{Key: t.key, Required: t.required, Unit: t.unit, Verdict: t.verdict()}
	if !math.IsNaN(t.measured) {
		row.Measured = &t.measured
	}
	if row.Verdict == report.Incomplete {
		c.Gaps = append(c.Gaps, claim.Gap{Kind: claim.UnmetLimit, Name: t.key}.Blocking(claim.CheckLimits))
	}
	c.Rows = append(c.Rows, row)
	return row
}
