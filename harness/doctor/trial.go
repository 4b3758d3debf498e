package doctor

import (
	"context"

	"commbench/harness/curves/sweep"
	"commbench/harness/plan"
	"commbench/harness/reporting"
	"commbench/harness/session"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/report"
)

// trialSizes are a small message and a large one, since libraries send the two in different ways.
var trialSizes = []int64{8, 64 << 10}

// trialPlan is a short ping-pong. It starts a rank on every host, and two on the first, to try shared memory too.
func trialPlan(hosts []string) plan.Plan {
	pingPong := sweep.Plan{
		Hosts:    hosts,
		Variants: []results.Variant{catalog.PingPong.Variant()},
		Sizes:    trialSizes,
	}
	layout := plan.Even(hosts, 1)
	layout.Slots[0] = 2
	return plan.InTurn(pingPong.Steps, plan.Launch{Layout: layout}).Times(1)
}

// addTrial runs the trial, and adds its failures, warnings and latencies to a report.
func addTrial(ctx context.Context, r *report.Report, starter session.Starter, hosts []string) {
	trialSession := session.Session{Starter: starter}
	run, err := trialSession.Run(ctx, results.Header{Kind: results.KindCurves}, trialPlan(hosts))
	trial, _ := reporting.Report(reporting.Options{}, run) // one run with no options can always be reported
	r.Complete = err == nil && trial.Complete
	for _, finding := range trial.Findings {
		if finding.Severity != report.SeverityInfo {
			r.Findings = append(r.Findings, finding)
		}
	}
	for _, section := range trial.Sections {
		// Only the section of a curve has a lead, which says where the curve was measured.
		if section.Lead != nil {
			r.Conclusions = append(r.Conclusions, trialWorks(section.Figures["latency_us"], section.Lead[0]))
		}
	}
}
