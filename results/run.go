package results

import (
	"errors"
	"fmt"
	"slices"
)

// GCPercent is the collector's setting for a process that holds a Run. A large one is columns of plain numbers,
// which are cheap to mark, and would take twice their size under Go's default.
const GCPercent = 40

// A Run is the records so far, arranged for planning and analysis.
type Run struct {
	// Name is the file that the run was read from, if any.
	Name     string
	Header   Header
	Launches []*Launch
	Profile  *Profile
	// Unread says what another benchmark's output held that is in no point.
	Unread []string
	End    *End
}

// A Launch is everything that one start of the ranks recorded.
type Launch struct {
	Start   *Start
	Contact *Contact
	Points  []*Point
	Rounds  []*Round
	Skips   []*Skip
	Faults  []*Fault
	Timing  *Timing

	Integrity []*Integrity
	// LastChecked is the fewest messages of any team in the latest Integrity record.
	LastChecked  int64
	Alternations []*Alternation
	// Complaints counts the lines of each kind.
	Complaints map[ComplaintKind]int

	known   map[pointKey]*Point
	checked map[pointKey]*Integrity
}

type pointKey struct {
	Variant
	purpose Purpose
	bytes   int64
	team    string
}

// Side returns the label of the build or setting that was launched.
func (l *Launch) Side() string {
	switch {
	case l.Start != nil:
		return l.Start.Side
	case l.Timing != nil:
		return l.Timing.Side
	}
	return ""
}

// Hosts names every host that the launch started on or gave up on, some of them more than once.
func (l *Launch) Hosts() (names []string) {
	if l.Start != nil {
		for _, host := range l.Start.Hosts {
			names = append(names, host.Name)
		}
	}
	if l.Contact != nil {
		names = append(names, l.Contact.Hosts...)
	}
	for _, fault := range l.Faults {
		if fault.Kind == FaultDeadHosts {
			names = append(names, fault.Hosts...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Complete reports whether the run did all that it set out to.
func (r *Run) Complete() bool { return r.End != nil && r.End.Complete }

// Last returns the latest launch, or an empty one.
func (r *Run) Last() *Launch {
	if len(r.Launches) == 0 {
		return &Launch{}
	}
	return r.Launches[len(r.Launches)-1]
}

// Add files a record, refusing one that does not fit those before it.
// Measurements of the same point are merged, so a soak takes bounded memory.
func (r *Run) Add(record Record) error {
	switch {
	case record.Header != nil && r.Header.Format == 0:
		r.Header = *record.Header
		return r.Header.check()
	case record.Header != nil || r.End != nil:
		return errors.New("a second result starts here; keep each result in a file of its own")
	case record.End != nil:
		r.End = record.End
		return nil
	case record.Profile != nil:
		r.Profile = record.Profile
		return nil
	case record.Rank != nil:
		return r.Profile.Add(record.Rank)
	case record.Launch == len(r.Launches)+1:
		r.Launches = append(r.Launches, &Launch{
			Complaints: map[ComplaintKind]int{}, known: map[pointKey]*Point{}, checked: map[pointKey]*Integrity{},
		})
	case record.Launch < 1 || record.Launch > len(r.Launches):
		return fmt.Errorf("launch %d is out of order", record.Launch)
	}
	return r.Launches[record.Launch-1].add(record)
}

func (l *Launch) add(record Record) error {
	if err := l.check(record); err != nil {
		return err
	}
	switch {
	case record.Start != nil:
		l.Start = record.Start
	case record.Contact != nil:
		l.Contact = record.Contact
	case record.Point != nil:
		l.addPoint(record.Point)
	case record.Round != nil:
		l.Rounds = append(l.Rounds, record.Round)
	case record.Integrity != nil:
		l.addIntegrity(record.Integrity)
	case record.Alternation != nil:
		l.Alternations = append(l.Alternations, record.Alternation)
	case record.Complaint != nil:
		l.Complaints[record.Complaint.Kind] += record.Complaint.Lines
	case record.Skip != nil:
		l.Skips = append(l.Skips, record.Skip)
	case record.Fault != nil:
		l.Faults = append(l.Faults, record.Fault)
	case record.Timing != nil:
		l.Timing = record.Timing
	default:
		return errors.New("the record is of no known kind")
	}
	return nil
}

// Point returns what has been measured of a curve at one size, or nil.
func (l *Launch) Point(variant Variant, team []int, bytes int64) *Point {
	return l.known[pointKey{Variant: variant, bytes: bytes, team: fmt.Sprint(team)}]
}

func (l *Launch) addPoint(point *Point) {
	key := pointKey{point.Variant, point.Purpose, point.Bytes, fmt.Sprint(point.Team)}
	if earlier := l.known[key]; earlier != nil && point.Imported == nil && earlier.Imported == nil {
		earlier.merge(point)
		return
	}
	l.known[key] = point
	l.Points = append(l.Points, point)
}

func (l *Launch) addIntegrity(later *Integrity) {
	l.LastChecked = slices.Min(later.Messages)
	key := pointKey{Variant: later.Variant, bytes: later.Bytes, team: fmt.Sprint(later.Teams)}
	earlier := l.checked[key]
	if earlier == nil {
		l.checked[key] = later
		l.Integrity = append(l.Integrity, later)
		return
	}
	for i, messages := range later.Messages {
		earlier.Messages[i] += messages
	}
}

func within[T int | int32](limit int, indexes ...T) bool {
	return !slices.ContainsFunc(indexes, func(i T) bool { return i < 0 || int(i) >= limit })
}

// check lets analysis index by ranks and hosts, and divide by times, without a second thought.
func (l *Launch) check(record Record) error {
	sound := true
	switch {
	case record.Start != nil:
		start := record.Start
		sound = l.Start == nil && len(start.HostOf) > 0 && within(len(start.Hosts), start.HostOf...) &&
			!slices.ContainsFunc(start.RanksByHost(), func(ranks []int) bool { return ranks == nil })
	case record.Contact != nil:
		for _, failure := range record.Contact.Failures {
			sound = sound && within(len(record.Contact.Hosts), failure.A, failure.B)
		}
	case record.Fault != nil:
		ranks := slices.Concat(record.Fault.Ranks, record.Fault.Team)
		sound = len(ranks) == 0 || l.Start != nil && within(len(l.Start.HostOf), ranks...)
	case record.Timing != nil:
		sound = record.Timing.Seconds > 0
	case record.Point != nil:
		sound = record.Point.Imported != nil || l.Start != nil && l.soundPoint(record.Point)
	case record.Round != nil:
		sound = l.Start != nil && l.soundRound(record.Round)
	case record.Integrity != nil:
		sound = l.Start != nil && l.soundIntegrity(record.Integrity)
	case record.Alternation != nil:
		sound = l.Start != nil && l.soundAlternation(record.Alternation)
	}
	if !sound {
		return errors.New("the record's numbers contradict each other or the records before it")
	}
	return nil
}

func (l *Launch) soundPoint(p *Point) bool {
	ranks := len(l.Start.HostOf)
	for _, slow := range p.Slowest {
		if !within(ranks, slow.LastIn, slow.LastOut) {
			return false
		}
	}
	return l.soundTeam(p.Team) && len(p.Members) == len(p.Team) && p.Bytes >= 0 && p.stretchesAgree() &&
		p.Times.consistent() && p.Times.Min > 0 && l.soundTraffic(p.Traffic) &&
		(p.Split == nil || p.Split.Wait.consistent() && p.Split.Cost.consistent())
}

func (l *Launch) soundRound(r *Round) bool {
	teams := len(r.Src)
	for _, length := range []int{len(r.Dst), len(r.Samples), len(r.MinUs), len(r.MedianUs), len(r.MaxUs), len(r.Starved)} {
		if length != teams {
			return false
		}
	}
	for team, stalled := range r.Stalled {
		if !within(teams, team) || len(stalled.Worst) == 0 {
			return false
		}
	}
	ranks := len(l.Start.HostOf)
	return teams > 0 && (r.Streams == nil || len(r.Streams) == teams) && within(ranks, r.Src...) && within(ranks, r.Dst...) &&
		slices.Min(r.MinUs) > 0 && slices.Min(r.MedianUs) > 0 && l.soundTraffic(r.Traffic)
}

func (l *Launch) soundTeam(team []int) bool {
	return len(team) > 1 && within(len(l.Start.HostOf), team...)
}

func (l *Launch) soundIntegrity(in *Integrity) bool {
	for _, team := range in.Teams {
		if !l.soundTeam(team) {
			return false
		}
	}
	return len(in.Teams) > 0 && len(in.Messages) == len(in.Teams) && slices.Min(in.Messages) > 0
}

func (l *Launch) soundAlternation(a *Alternation) bool {
	for _, turn := range a.TurnsNs {
		if len(turn) != len(a.Sizes) || len(turn) < 2 || slices.Min(turn) <= 0 {
			return false
		}
	}
	return len(a.TurnsNs) > 0 && l.soundTeam(a.Team)
}

func (l *Launch) soundTraffic(t Traffic) bool {
	for host := range t.Hosts {
		if !within(len(l.Start.Hosts), host) {
			return false
		}
	}
	return true
}

func (h *Header) check() error {
	switch h.Kind {
	case KindCurves, KindAllPairs, KindProfile:
		return nil
	case KindAccept:
		if h.Acceptance != nil {
			return nil
		}
	case KindCompare:
		if h.Comparison != nil && len(h.Comparison.Sides) > 1 && h.Comparison.Margin > 0 {
			return nil
		}
	}
	return fmt.Errorf("the header does not describe a run of kind %q", h.Kind)
}
