package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"commbench/results"
)

// A subject is a symptom of a host, of a link or of the whole cluster.
type subject struct {
	symptom results.Symptom
	hosts   string
}

func subjectOf(symptom results.Symptom, hosts []string) subject {
	return subject{symptom: symptom, hosts: strings.Join(slices.Sorted(slices.Values(hosts)), " ")}
}

// A spell is the latest one of its subject.
type spell struct {
	results.Spell
	// earlier counts the subject's spells before it.
	earlier int
	// wasBad and wasGood say what the pass under way has shown, and clean counts the good passes in a row.
	wasBad, wasGood bool
	clean           int
	// isNews says that it has begun or ended since it was recorded, and hasGrown that it has gone on.
	isNews, hasGrown bool
}

func (s *spell) add(r reading) {
	s.Measurements++
	s.Mean += (r.value - s.Mean) / float64(s.Measurements)
	s.Usual = max(s.Usual, r.usual)
	s.To = r.to
	s.GoodAgain = time.Time{}
	s.wasBad = true
	s.hasGrown = true
}

// A spellBook has the latest spell of each subject.
type spellBook struct {
	bySubject map[subject]*spell
	// inOrder has the same spells, in the order in which their subjects first had one.
	inOrder  []*spell
	numbered int
}

func newSpellBook() spellBook { return spellBook{bySubject: map[subject]*spell{}} }

// open returns the spell that some hosts are in together, or nil. No hosts stand for the whole cluster.
func (b *spellBook) open(symptom results.Symptom, hosts ...string) *spell {
	if len(b.inOrder) == 0 {
		return nil
	}
	if s := b.bySubject[subjectOf(symptom, hosts)]; s != nil && !s.Over {
		return s
	}
	return nil
}

// file adds a reading to the open spells that would explain it, and reports whether there are any.
func (b *spellBook) file(symptom results.Symptom, ends []string, r reading) (isKnown bool) {
	for _, hosts := range [][]string{ends[:1], ends[1:], ends, nil} {
		s := b.open(symptom, hosts...)
		switch {
		case s == nil:
		case !r.isBad:
			s.wasGood = true
			s.GoodAgain = cmp.Or(s.GoodAgain, r.to)
		case !isKnown:
			s.add(r)
			isKnown = true
		}
	}
	return isKnown
}

// begin opens a spell, with the readings that showed it.
func (b *spellBook) begin(symptom results.Symptom, hosts []string, evidence []reading) *spell {
	key := subjectOf(symptom, hosts)
	s := b.bySubject[key]
	switch {
	case s == nil && len(b.inOrder) == mostSubjects:
		return nil
	case s == nil:
		s = &spell{earlier: -1}
		b.bySubject[key] = s
		b.inOrder = append(b.inOrder, s)
	}
	// A spell whose end has not been recorded yet cannot be replaced.
	if s.earlier+1 < keptApart && !s.isNews {
		b.numbered++
		fresh := results.Spell{Number: b.numbered, Symptom: symptom, Hosts: hosts, From: evidence[0].from}
		*s = spell{Spell: fresh, earlier: s.earlier + 1}
	} else {
		s.Returns++
	}
	s.Over = false
	s.isNews = true
	for _, r := range evidence {
		s.add(r)
	}
	return s
}

// addSilence notes a silence, which is over by the time that it is seen.
func (b *spellBook) addSilence(hosts []string, from, to time.Time) {
	if s := b.begin(results.SymptomSilence, hosts, []reading{{from: from, to: to}}); s != nil {
		s.Over = true
	}
}

// endPass ends the spells that have been clean for long enough.
func (b *spellBook) endPass() {
	for _, s := range b.inOrder {
		switch {
		case s.wasBad:
			s.clean = 0
		case s.wasGood:
			s.clean++
		}
		s.wasBad, s.wasGood = false, false
		needed := cleanPasses
		if s.Symptom == results.SymptomLoss {
			needed = cleanLossPasses
		}
		if !s.Over && s.clean >= needed {
			s.Over = true
			s.isNews = true
		}
	}
}

// takeNews returns a record of each spell that has begun or ended, and if asked of each that has gone on.
func (b *spellBook) takeNews(withGrowth bool) (records []results.Record) {
	for _, s := range b.inOrder {
		if s.isNews || (withGrowth && s.hasGrown) {
			records = append(records, results.Record{Spell: new(s.Spell)})
			s.isNews, s.hasGrown = false, false
		}
	}
	return records
}

func (b *spellBook) unfit() (hosts []string) {
	for _, s := range b.inOrder {
		isCrawling := s.Symptom == results.SymptomBandwidth && s.Mean < unfitShare*s.Usual
		isLasting := !s.Over && s.Returns == 0 && s.To.Sub(s.From) > unfitAfter
		if len(s.Hosts) == 1 && isLasting && (isCrawling || s.Symptom == results.SymptomLoss) {
			hosts = append(hosts, s.Hosts...)
		}
	}
	return hosts
}
