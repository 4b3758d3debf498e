package cables

import (
	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/fabric"
	"commbench/results"
)

// LeaveOutBad takes the pairs that cross a bad cable out of a survey, since they say nothing about their hosts.
// A cable is bad if the topology shows it to be degraded, or if the run or one of its rails has named it.
func LeaveOutBad(s *survey.Survey, run *results.Run) {
	if !HasRoutes(run) {
		return
	}
	study := Read(run, &s.Roster)
	var bad []int
	for _, studied := range append(Rails(run, &s.Roster), study) {
		judgement := studied.Judge()
		bad = append(bad, judgement.BadCables()...)
	}
	if broken := study.FindBreak(run); broken != nil {
		bad = append(bad, broken.Cables...)
	}
	for _, degraded := range fabric.DegradedCables(study.wiring) {
		bad = append(bad, degraded.Index)
	}
	if bad != nil {
		s.LeaveOut(run, study.Crossing(bad))
	}
}

// Rails studies each of a run's rails.
func Rails(run *results.Run, roster *graph.Roster) []*Study {
	var studies []*Study
	for _, rail := range run.Rails {
		studies = append(studies, Read(rail, roster))
	}
	return studies
}
