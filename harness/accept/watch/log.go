package watch

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"commbench/harness/accept/claim"
	"commbench/harness/stats"
	"commbench/results"
	"commbench/results/report"
)

// A Log is what a run's file holds of its burn-in.
type Log struct {
	// Watches and Spells are in the order of time.
	Watches []*results.Watch
	Spells  []*results.Spell
	// errors has, for each host, the time in which its error counters rose.
	errors map[string]span
	// surveyEnd is about when the first stages ended. inSurvey marks the hosts that had a spell before then.
	surveyEnd time.Time
	inSurvey  map[string]bool
}

type span struct{ from, to time.Time }

// The causes.
type (
	// Spells are those of one symptom and of the same hosts.
	Spells []*results.Spell
	// Strays are pairs that lost a packet, and none in their retest.
	Strays struct {
		Count int
		Trips int64
	}
	// Dips are streams that were far slower than usual, and whose retests did not confirm that.
	Dips struct {
		Count    int
		From, To time.Time
	}
)

// Read gathers the burn-in from a run's launches, on all rails.
func Read(run *results.Run) *Log {
	log := &Log{errors: map[string]span{}, inSurvey: map[string]bool{}}
	launches := slices.Clone(run.Launches)
	for _, rail := range run.Rails {
		launches = append(launches, rail.Launches...)
	}
	latest := map[int]*results.Spell{}
	for _, launch := range launches {
		for _, watch := range launch.Watches {
			log.add(watch, launch.Start)
		}
		if slices.ContainsFunc(launch.Rounds, isOfSurvey) {
			log.addSurvey(launch)
		}
		for number, s := range launch.Spells {
			if known := latest[number]; known == nil || s.To.After(known.To) || (s.To.Equal(known.To) && s.Over) {
				latest[number] = s
			}
		}
	}
	slices.SortStableFunc(log.Watches, func(a, b *results.Watch) int { return a.From.Compare(b.From) })
	for _, number := range slices.Sorted(maps.Keys(latest)) {
		log.Spells = append(log.Spells, latest[number])
	}
	return log
}

func isOfSurvey(round *results.Measurement) bool { return round.Purpose == results.PurposeSurvey }

func (log *Log) addSurvey(launch *results.Launch) {
	ended := launch.Rounds[len(launch.Rounds)-1].Ended
	if ended.After(log.surveyEnd) {
		log.surveyEnd = ended
	}
	for _, s := range launch.Spells {
		if len(s.Hosts) == 1 && !s.From.After(ended) {
			log.inSurvey[s.Hosts[0]] = true
		}
	}
}

// SurveyEnd returns about when the stages ended that a burn-in shares with any acceptance.
func (log *Log) SurveyEnd() time.Time { return log.surveyEnd }

// HadSpellInSurvey reports whether a host had a spell during those stages, which they may have put down to its links.
func (log *Log) HadSpellInSurvey(name string) bool { return log.inSurvey[name] }

func (log *Log) add(watch *results.Watch, start *results.Start) {
	log.Watches = append(log.Watches, watch)
	for host := range watch.Hosts {
		name := start.Hosts[host].Name
		known, isKnown := log.errors[name]
		if !isKnown || watch.From.Before(known.from) {
			known.from = watch.From
		}
		if watch.To.After(known.to) {
			known.to = watch.To
		}
		log.errors[name] = known
	}
}

// ErrorWindow returns the time in which a host's error counters rose. It is zero if they did not.
func (log *Log) ErrorWindow(name string) (from, to time.Time) {
	return log.errors[name].from, log.errors[name].to
}

// Window returns the time that was watched. It is zero if none was.
func (log *Log) Window() (from, to time.Time) {
	if log.Watches == nil {
		return from, to
	}
	return log.Watches[0].From, log.Watches[len(log.Watches)-1].To
}

// LastWatchedBefore returns the end of the last summary before some time, or that time if there is none.
func (log *Log) LastWatchedBefore(t time.Time) time.Time {
	for _, watch := range slices.Backward(log.Watches) {
		if watch.To.Before(t) {
			return watch.To
		}
	}
	return t
}

// Missable returns how long a host's spell could have been without being found, usually and at worst, in seconds.
func (log *Log) Missable() (usualS, worstS float64) {
	var all []float64
	for _, watch := range log.Watches {
		all = append(all, watch.LongestGapS+confirmingSteps*watch.StepS)
	}
	return stats.Median(all), stats.UpperQuantile(all, 1)
}

// Gaps says whether the watch fell short of the duration of a run that started then.
func (log *Log) Gaps(started time.Time, durationS float64) []claim.Gap {
	from, to := log.Window()
	if log.Watches != nil && to.Sub(started).Seconds() >= shortestShare*durationS-shortestSummary.Seconds() {
		return nil
	}
	gap := claim.Gap{Kind: claim.ShortWatch, Count: int(to.Sub(from).Seconds()), Total: int(durationS)}
	return []claim.Gap{gap.Blocking(claim.CheckBurnIn)}
}

// Findings has one for each symptom of each host or link, and warnings of what no retest confirmed.
func (log *Log) Findings() []claim.Finding {
	var subjects []subject
	spellsOf := map[subject]Spells{}
	for _, s := range log.Spells {
		if log.isExplained(s) {
			continue
		}
		key := subjectOf(s.Symptom, s.Hosts)
		if spellsOf[key] == nil {
			subjects = append(subjects, key)
		}
		spellsOf[key] = append(spellsOf[key], s)
	}
	var findings []claim.Finding
	for _, key := range subjects {
		findings = append(findings, findingOf(spellsOf[key]))
	}
	return append(findings, log.unconfirmed()...)
}

// isExplained reports whether a spell overlaps one of a single host that would cause it. Lost packets slow a host
// down, and either fault can make it late or silent, or show on one of its links first.
func (log *Log) isExplained(s *results.Spell) bool {
	const slack = 2 * shortestSilence
	gravestFirst := []results.Symptom{
		results.SymptomLoss, results.SymptomBandwidth, results.SymptomLatency, results.SymptomSilence,
	}
	return slices.ContainsFunc(log.Spells, func(cause *results.Spell) bool {
		if len(cause.Hosts) != 1 || cause.From.After(s.To.Add(slack)) || s.From.After(cause.To.Add(slack)) {
			return false
		}
		graver := slices.Index(gravestFirst, s.Symptom) - slices.Index(gravestFirst, cause.Symptom)
		if s.Hosts == nil {
			return s.Symptom == results.SymptomSilence
		}
		return slices.Contains(s.Hosts, cause.Hosts[0]) && (graver > 0 || (graver == 0 && len(s.Hosts) > 1))
	})
}

func findingOf(spells Spells) claim.Finding {
	first := spells[0]
	f := claim.Failure(claim.CheckBurnIn, kindOf(first), spells)
	f.From, f.To = first.From, spells[len(spells)-1].To
	if len(first.Hosts) == 1 {
		return f.Blaming(first.Hosts...)
	}
	// Noise can raise any latency, and a stopped job or a slow disk can hold up all the ranks.
	isUnplaced := first.Symptom == results.SymptomSilence && first.Hosts == nil
	if first.Symptom == results.SymptomLatency || isUnplaced {
		f.Severity = report.SeverityWarn
	}
	return f.Suspecting(first.Hosts...)
}

func kindOf(s *results.Spell) report.FindingKind {
	switch {
	case s.Symptom == results.SymptomLoss:
		return report.PacketLoss
	case s.Symptom == results.SymptomSilence:
		return report.Stall
	case len(s.Hosts) == 1:
		return report.SlowHost
	case s.Hosts == nil:
		return report.BelowExpected
	}
	return report.SlowLink
}

// unconfirmed warns of the stray losses and of the dips.
func (log *Log) unconfirmed() (findings []claim.Finding) {
	var strays Strays
	var dips Dips
	strayHosts, dipHosts := map[string]int{}, map[string]int{}
	for _, watch := range log.Watches {
		strays.Count += watch.Strays
		strays.Trips += watch.Trips
		addCounts(strayHosts, watch.StrayHosts)
		dips.Count += watch.Dips
		addCounts(dipHosts, watch.DipHosts)
		if watch.Dips > 0 {
			dips.From = cmp.Or(dips.From, watch.From)
			dips.To = watch.To
		}
	}
	if strays.Count > 0 {
		f := claim.Warning(claim.CheckBurnIn, report.PacketLoss, strays)
		findings = append(findings, f.Suspecting(hostsInNearlyAll(strayHosts, strays.Count)...))
	}
	if dips.Count > 0 {
		f := claim.Warning(claim.CheckBurnIn, report.SlowLink, dips)
		findings = append(findings, f.Suspecting(hostsInNearlyAll(dipHosts, dips.Count)...))
	}
	return findings
}

func addCounts(sums, counts map[string]int) {
	for name, count := range counts {
		sums[name] += count
	}
}

// hostsInNearlyAll returns the hosts that had a part in nearly all of many events.
func hostsInNearlyAll(counts map[string]int, events int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool {
		return events < fewestStrays || float64(counts[name]) < strayShare*float64(events)
	})
}
