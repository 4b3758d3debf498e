package results

import (
	"errors"
	"fmt"
	"slices"
)

var errContradicts = errors.New("the record's numbers contradict each other or the records before it")

// within reports whether all the indexes are at least 0 and below the limit.
func within[T int | int32](limit int, indexes ...T) bool {
	return !slices.ContainsFunc(indexes, func(i T) bool { return i < 0 || int(i) >= limit })
}

// valid reports whether a record fits its launch.
// The code that reads a Run can then index by ranks and hosts, and divide by times, without checking.
func (l *Launch) valid(record Record) bool {
	switch {
	case record.Start != nil:
		return l.Start == nil && record.Start.valid()
	case record.Contact != nil:
		return record.Contact.valid()
	case record.Fault != nil:
		return l.validFault(record.Fault)
	case record.Watch != nil:
		return l.Start != nil && l.Start.validTraffic(record.Watch.Traffic)
	case record.Spell != nil:
		return record.Spell.Number > 0
	case record.Timing != nil:
		return record.Timing.Seconds > 0
	case record.Measurement != nil:
		return l.validMeasurement(record.Measurement)
	case record.Integrity != nil:
		return l.Start != nil && l.Start.validIntegrity(record.Integrity)
	case record.Alternation != nil:
		return l.Start != nil && l.Start.validAlternation(record.Alternation)
	}
	return true
}

func (s *Start) valid() bool {
	if len(s.HostOf) == 0 || !within(len(s.Hosts), s.HostOf...) {
		return false
	}
	hasHostWithoutRanks := slices.ContainsFunc(s.RanksByHost(), func(ranks []int) bool { return ranks == nil })
	hasHostWithoutName := slices.ContainsFunc(s.Hosts, func(host Host) bool { return host.Name == "" })
	return !hasHostWithoutRanks && !hasHostWithoutName
}

func (c *Contact) valid() bool {
	for _, failure := range c.Failures {
		if !within(len(c.Hosts), failure.A, failure.B) {
			return false
		}
	}
	return true
}

func (l *Launch) validFault(fault *Fault) bool {
	ranks := slices.Concat(fault.Ranks, fault.Team)
	if len(ranks) == 0 {
		return true
	}
	return l.Start != nil && within(len(l.Start.HostOf), ranks...)
}

func (l *Launch) validMeasurement(m *Measurement) bool {
	switch {
	case m.Imported != nil:
		return m.Pairs == nil
	case l.Start == nil || !l.Start.validTraffic(m.Traffic):
		return false
	case m.Pairs != nil:
		return l.Start.validPairs(m.Pairs)
	}
	return l.Start.validPoint(m)
}

func (s *Start) validPoint(point *Measurement) bool {
	for _, slow := range point.Slowest {
		if !within(len(s.HostOf), slow.LastIn, slow.LastOut) {
			return false
		}
	}
	for _, series := range point.Series {
		if series == nil || !series.Consistent() {
			return false
		}
	}
	hasTimes := point.Times() != nil && point.Times().Min > 0
	hasTeam := s.validTeam(point.Team) && len(point.Members) == len(point.Team)
	return hasTimes && hasTeam && point.Bytes >= 0 && point.stretchesAgree()
}

func (s *Start) validPairs(p *Pairs) bool {
	teams := len(p.Src)
	lengths := []int{len(p.Dst), len(p.Samples), len(p.MinUs), len(p.MedianUs), len(p.MaxUs), len(p.Starved)}
	if p.Streams != nil {
		lengths = append(lengths, len(p.Streams))
	}
	if p.Delayed != nil {
		lengths = append(lengths, len(p.Delayed))
	}
	if teams == 0 || slices.Min(lengths) != teams || slices.Max(lengths) != teams {
		return false
	}
	for team, stalled := range p.Stalled {
		if !within(teams, team) || len(stalled.Worst) == 0 {
			return false
		}
	}
	hasRanks := within(len(s.HostOf), p.Src...) && within(len(s.HostOf), p.Dst...)
	hasTimes := slices.Min(p.MinUs) > 0 && slices.Min(p.MedianUs) > 0
	return hasRanks && hasTimes
}

func (s *Start) validTeam(team []int) bool {
	return len(team) > 1 && within(len(s.HostOf), team...)
}

func (s *Start) validIntegrity(integrity *Integrity) bool {
	for _, team := range integrity.Teams {
		if !s.validTeam(team) {
			return false
		}
	}
	teams := len(integrity.Teams)
	return teams > 0 && len(integrity.Messages) == teams && slices.Min(integrity.Messages) > 0
}

func (s *Start) validAlternation(a *Alternation) bool {
	for _, turn := range a.TurnsNs {
		if len(turn) != len(a.Sizes) || len(turn) < 2 || slices.Min(turn) <= 0 {
			return false
		}
	}
	return len(a.TurnsNs) > 0 && s.validTeam(a.Team)
}

func (s *Start) validTraffic(traffic Traffic) bool {
	for host := range traffic.Hosts {
		if !within(len(s.Hosts), host) {
			return false
		}
	}
	return true
}

func (h *Header) check() error {
	var complete bool
	switch h.Kind {
	case KindCurves, KindAllPairs, KindProfile:
		complete = true
	case KindAccept:
		complete = h.Acceptance != nil && h.Acceptance.valid()
	case KindTune:
		complete = h.Tuning.Valid()
	case KindCompare:
		complete = h.Comparison != nil && len(h.Comparison.Sides) > 1 && h.Comparison.Margin > 0
	}
	if !complete {
		return fmt.Errorf("the header does not describe a run of kind %q", h.Kind)
	}
	return nil
}
