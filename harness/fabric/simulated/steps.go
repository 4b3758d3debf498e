package simulated

import (
	"context"

	"commbench/harness/plan"
	"commbench/results"
)

const (
	// A point has pointCalls repetitions of pointNs each.
	pointCalls = 3
	pointNs    = 100e3
	// A wrong message is found at the end of its batch. Batches double, so that is about detectionDelay times later.
	detectionDelay = 1.4
	// Messages over quickToCheck bytes take so long to check that a stream gets through only one window of them.
	quickToCheck = 64 << 10
)

// Do implements session.Job.
func (j *job) Do(_ context.Context, step plan.Step) (records []results.Record, alive bool) {
	if j.BeforeStep != nil {
		j.elapsed += j.BeforeStep(j.elapsed)
	}
	j.elapsed += StepTime
	if dead := j.deadHosts(); dead != nil {
		return dead, false
	}
	if contact := j.failedStepContact(&step); contact != nil {
		return []results.Record{{Contact: contact}}, false
	}
	switch {
	case step.CheckEach:
		return j.checkEach(&step), true
	case step.Round:
		return []results.Record{{Measurement: j.round(&step)}}, true
	}
	return points(&step), true
}

func points(step *plan.Step) []results.Record {
	var records []results.Record
	for _, team := range step.Teams {
		point := newMeasurement(step)
		point.Team = team
		point.Members = make([]results.Member, len(team))
		point.Calls = pointCalls
		for range pointCalls {
			point.AddSamples(results.SeriesTime, pointNs)
		}
		records = append(records, results.Record{Measurement: point})
	}
	return records
}

func newMeasurement(step *plan.Step) *results.Measurement {
	return &results.Measurement{Variant: step.Variant, Purpose: step.Purpose, Bytes: step.Bytes, Window: step.Window}
}

// checkEach gives a fault for each team that had a wrong message, and one record for all the others.
func (j *job) checkEach(step *plan.Step) []results.Record {
	var records []results.Record
	right := &results.Integrity{Variant: step.Variant, Bytes: step.Bytes}
	for _, team := range step.Teams {
		messages := j.checkedMessages(step, team)
		if fault := j.wrongMessage(team, messages); fault != nil {
			records = append(records, results.Record{Fault: fault})
			continue
		}
		right.Teams = append(right.Teams, team)
		right.Messages = append(right.Messages, messages)
	}
	if right.Teams != nil {
		records = append(records, results.Record{Integrity: right})
	}
	return records
}

// checkedMessages is how many messages a team gets through. A window of them takes a round trip, and its data's time.
func (j *job) checkedMessages(step *plan.Step, team []int) int64 {
	window := int64(max(1, step.Window))
	if step.Bytes > quickToCheck {
		return window
	}
	windowUs := j.roundTripUs([]int{team[0], team[len(team)/2]}) + float64(window*step.Bytes)/j.LinkMBPerS()
	inBudget := float64(step.Sampling.Budget.Microseconds()) / windowUs
	return min(step.Sampling.Cap, window*(1+int64(inBudget)))
}

// wrongMessage has each stream of a team check that many messages. It returns the first stream's fault, or nil.
func (j *job) wrongMessage(team []int, messages int64) *results.Fault {
	streams := len(team) / 2
	for i, sender := range team[:streams] {
		receiver := team[streams+i]
		share := j.WrongData[j.host(sender)] + j.WrongData[j.host(receiver)]
		firstWrong := j.random.ExpFloat64() / share
		if firstWrong < float64(messages) {
			return &results.Fault{
				Kind:    results.FaultCorruption,
				Message: "a simulated message arrived wrong",
				Ranks:   []int{sender, receiver},
				Checked: min(messages, 1+int64(detectionDelay*firstWrong)),
			}
		}
	}
	return nil
}
