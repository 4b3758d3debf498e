package watch

import (
	"slices"
	"time"

	"commbench/harness/accept/graph"
	"commbench/harness/accept/survey"
	"commbench/harness/plan"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A reading is what one pair showed of one symptom.
type reading struct {
	graph.Edge
	// score is higher where it is better. value and usual are as in results.Spell.
	score, value, usual float64
	isBad               bool
	// isDisturbed says that it may say more about the processors than about the network.
	isDisturbed bool
	from, to    time.Time
}

// A gauge knows what scores are usual.
type gauge struct {
	// A score is bad below badShare of the usual one.
	badShare float64
	// levels sum up the latest passes, and give the reference.
	levels    []float64
	reference float64
	// usual has the best score of each edge that the passes have had, up to the reference.
	usual map[graph.Edge]float64
}

func newGauge(badShare float64) gauge {
	return gauge{badShare: badShare, usual: map[graph.Edge]float64{}}
}

func (g *gauge) expected(e graph.Edge) float64 {
	if usual, isKnown := g.usual[e]; isKnown {
		return min(usual, g.reference)
	}
	return g.reference
}

func (g *gauge) knows(e graph.Edge) bool { return g.usual[e] > 0 }

func (g *gauge) learn(r reading) { g.usual[r.Edge] = max(g.usual[r.Edge], r.score) }

func (g *gauge) addLevel(readings []reading) {
	if len(readings) == 0 {
		return
	}
	g.levels = append(g.levels, stats.UpperQuantile(scoresOf(readings), levelQuantile))
	g.levels = g.levels[max(0, len(g.levels)-keptLevels):]
	g.reference = stats.UpperQuantile(slices.Clone(g.levels), referenceQuantile)
}

func scoresOf(readings []reading) []float64 {
	scores := make([]float64, len(readings))
	for i, r := range readings {
		scores[i] = r.score
	}
	return scores
}

// A result is the round of one step, which is nil if the step gave none.
type result struct {
	round    *results.Measurement
	from, to time.Time
}

// Do takes a step whose measurements are not to be kept, and notes its errors and whether it fell silent.
func (l *Launch) Do(step plan.Step) bool {
	_, goOn := l.measure(step)
	return goOn
}

func (l *Launch) measure(step plan.Step) (r result, goOn bool) {
	step.Purpose = results.PurposeWatch
	step.Receive = func(records []results.Record) {
		for _, record := range records {
			if m := record.Measurement; m != nil {
				l.addErrors(m.Traffic)
				r.round = m
			}
			if record.Fault != nil && record.Fault.Kind == results.FaultCorruption {
				l.WrongData++
			}
		}
	}
	r.from = l.now()
	goOn = l.Yield(step)
	r.to = l.now()
	isTimed := l.stepTime > 0
	if goOn && isTimed && r.to.Sub(r.from) > max(shortestSilence, silenceFactor*l.stepTime) {
		l.spells.addSilence(l.stalledHosts(r), r.from, r.to)
	}
	return r, goOn
}

func (l *Launch) addErrors(traffic results.Traffic) {
	for host, counters := range traffic.Hosts {
		for key, rise := range counters {
			if _, name := results.SplitCounter(key); slices.Contains(results.ErrorCounters, name) {
				l.summary.Add(results.Traffic{Hosts: map[int]results.Counters{host: {key: rise}}})
			}
		}
	}
}

// teams lists the teams of a step's round.
func (r result) teams() []int32 {
	if r.round == nil || r.round.Pairs == nil {
		return nil
	}
	return r.round.Src
}

// readingOf has all of a team's reading that does not depend on the symptom.
func (l *Launch) readingOf(r result, team int) reading {
	e := survey.EdgeOf(l.Roster, l.Start, r.round, team)
	return reading{Edge: e, isDisturbed: survey.IsDisturbed(r.round, team), from: r.from, to: r.to}
}

// stalledHosts names the pairs that waited for most of a silent step, or else those that had to resend.
func (l *Launch) stalledHosts(r result) []string {
	var waited, resending []graph.Edge
	for team := range r.teams() {
		read := l.readingOf(r, team)
		if 2*float64(r.round.MaxUs[team]) > float64(r.to.Sub(r.from).Microseconds()) {
			waited = append(waited, read.Edge)
		} else if survey.ResentBy(l.Start, r.round, team).Total() > 0 {
			resending = append(resending, read.Edge)
		}
	}
	if waited == nil {
		waited = resending
	}
	if 2*len(waited) > mostSilentHosts {
		return nil
	}
	return l.Roster.Ends(waited)
}

// read returns what each team of a step showed of a symptom.
func (l *Launch) read(symptom results.Symptom, r result) []reading {
	var readings []reading
	for team := range r.teams() {
		read := l.readingOf(r, team)
		switch symptom {
		case results.SymptomBandwidth:
			// The quickest repetition is the one that noise has left alone.
			read.score = r.round.MBPerS(team, r.round.MinUs[team])
			read.value = read.score
		case results.SymptomLatency:
			read.value = catalog.PairUs(r.round, team)
			read.score = survey.InvertLatency(read.value)
		default:
			lost := survey.LostTrips(l.Start, r.round, team)
			read.isBad = lost > 0
			read.isDisturbed = false
			read.value = float64(lost) / float64(r.round.Samples[team])
			read.score = 1 - read.value
		}
		readings = append(readings, read)
	}
	return readings
}

// gaugeOf returns nil for loss, of which none is usual.
func (l *Launch) gaugeOf(symptom results.Symptom) *gauge {
	switch symptom {
	case results.SymptomBandwidth:
		return &l.bandwidth
	case results.SymptomLatency:
		return &l.latency
	default:
		return nil
	}
}

// judge marks the readings that are far below what is usual.
func (l *Launch) judge(symptom results.Symptom, readings []reading) {
	g := l.gaugeOf(symptom)
	if g == nil {
		return
	}
	for i := range readings {
		r := &readings[i]
		r.usual = g.expected(r.Edge)
		r.isBad = r.score < g.badShare*r.usual
		if symptom == results.SymptomLatency {
			r.usual = survey.InvertLatency(r.usual)
		}
	}
}
