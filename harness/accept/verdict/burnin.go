package verdict

import (
	"cmp"
	"slices"
	"time"

	"commbench/harness/accept/claim"
	"commbench/harness/accept/ports"
	"commbench/harness/accept/watch"
	"commbench/results"
	"commbench/results/report"
)

// judgeBurnIn adds the spells, and gives the other findings their times.
func (j *judge) judgeBurnIn() {
	if j.Log == nil {
		j.skip(claim.CheckBurnIn)
		return
	}
	for i := range j.Findings {
		j.addTimes(&j.Findings[i])
	}
	for _, f := range j.Log.Findings() {
		if !j.mergeSpell(f) {
			j.Findings = append(j.Findings, f)
		}
	}
	j.file(nil, j.Log.Gaps(j.run.Header.Started, j.run.Header.Acceptance.DurationS))
	j.recount()
}

// followsFromSpell reports whether a finding is on a link whose one end had a spell while the links were measured.
func (j *judge) followsFromSpell(f claim.Finding) bool {
	switch f.Cause.(type) {
	case SlowLink, LossyLink:
		return j.Log != nil && slices.ContainsFunc(f.Suspects, j.Log.HadSpellInSurvey)
	}
	return false
}

// mergeSpell keeps one finding where the survey has seen the same fault as the watch. That is the survey's if the
// fault was there all along, and otherwise the spell's. It reports whether there was such a finding.
func (j *judge) mergeSpell(f claim.Finding) bool {
	spells, isSpell := f.Cause.(watch.Spells)
	i := slices.IndexFunc(j.Findings, func(other claim.Finding) bool {
		return other.Fails() && other.Kind == f.Kind && f.Hosts != nil && slices.Equal(other.Hosts, f.Hosts)
	})
	if !isSpell || i < 0 {
		return false
	}
	if len(spells) > 1 || spells[0].Over {
		j.Findings[i] = f
	} else {
		j.Findings[i].From, j.Findings[i].To = f.From, f.To
	}
	return true
}

// addTimes also fails a launch that crashed or hung with all its hosts alive, since a job would have been lost.
func (j *judge) addTimes(f *claim.Finding) {
	switch cause := f.Cause.(type) {
	case DeadHost:
		f.To = j.timeOfDeath(f.Hosts[0])
		f.From = j.Log.LastWatchedBefore(f.To)
	case WrongData:
		f.From, f.To = cause.Cases[0].Fault.At, cause.Cases[len(cause.Cases)-1].Fault.At
	case ports.Errors:
		f.From, f.To = j.Log.ErrorWindow(cause.Host)
	case NoContact, BlackHole, Crawling, Stalling:
		f.From, f.To = j.timesOfFailedContact()
	case BrokenLaunch:
		f.From, f.To = cause.Fault.At, cause.Fault.At
		isLost := cause.Fault.Kind == results.FaultDied || cause.Fault.Kind == results.FaultHang
		if isLost && j.Survey.Reach.Dead == nil {
			f.Severity = report.SeverityFail
		}
	default:
		if f.Fails() && j.Log.SurveyEnd().After(j.run.Header.Started) && slices.Contains(symptomsOfAPort, f.Kind) {
			f.From, f.To = j.run.Header.Started, j.Log.SurveyEnd()
		}
	}
}

// timeOfDeath is when a host was found dead, which takes a timeout.
func (j *judge) timeOfDeath(name string) (at time.Time) {
	for _, launch := range j.run.Launches {
		for _, fault := range launch.Faults {
			if fault.Kind == results.FaultDeadHosts && slices.Contains(fault.Hosts, name) {
				return fault.At
			}
		}
	}
	return at
}

func (j *judge) timesOfFailedContact() (first, last time.Time) {
	for _, launch := range j.run.Launches {
		for _, fault := range launch.Faults {
			if fault.Kind == results.FaultContact {
				first = cmp.Or(first, fault.At)
				last = fault.At
			}
		}
	}
	return first, last
}

// recount marks the hosts of the findings that fail, after findings have been changed.
func (j *judge) recount() {
	for _, f := range j.Findings {
		j.mark(f)
	}
}
