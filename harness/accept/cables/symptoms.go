package cables

import (
	"cmp"
	"slices"

	"commbench/results"
)

// A symptom is a path that was slow whenever it was measured, or that lost packets.
type symptom struct {
	Path
	// suspects are its parts that no healthy path has cleared.
	suspects []part
	// confirmations counts the retests that showed it again.
	confirmations int
	// faint says that it is too slight to count against the routes, and once that it may be mere chance.
	faint, once bool

	// A slow path has its best bandwidth and its reference, and a lossy one its count.
	mbPerS, referenceMBPerS float64
	tripCount
}

func (s *symptom) lossRate() float64 { return float64(s.lost) / float64(s.trips) }

// links returns the links of the suspects, sorted.
func (s *symptom) links() []link {
	var links []link
	for _, p := range s.suspects {
		links = append(links, p.link())
	}
	slices.Sort(links)
	return slices.Compact(links)
}

// lossSymptoms passes over a path that lost a packet or two, and none when it was measured again at length.
func (e *evidence) lossSymptoms() []*symptom {
	cleanTrips := make([]int64, e.parts())
	var symptoms []*symptom
	for _, path := range sortedPaths(e.roundTrips) {
		count := e.roundTrips[path]
		once := count.mayBeChance()
		switch {
		case count.lost == 0:
			for _, p := range e.bothWays(path) {
				cleanTrips[p] += count.trips
			}
		case !once:
			symptoms = append(symptoms, &symptom{Path: path, confirmations: count.lossyRetests, tripCount: *count})
		case count.measurements == 1 || count.trips < enoughTrips:
			symptoms = append(symptoms, &symptom{Path: path, once: true, tripCount: *count})
		}
	}
	for _, s := range symptoms {
		isCleared := func(p part) bool { return s.lossRate()*float64(cleanTrips[p]) >= expectedForClean }
		s.suspects = slices.DeleteFunc(e.bothWays(s.Path), isCleared)
	}
	return symptoms
}

// speedSymptoms returns the slow paths, the slowest first.
func (e *evidence) speedSymptoms() []*symptom {
	byPath := map[Path]*symptom{}
	fastest := make([]twoBest, e.parts())
	for _, s := range e.withControls() {
		for _, p := range e.oneWay(s.Path) {
			fastest[p].add(s.mbPerS)
		}
		if byPath[s.Path] == nil {
			byPath[s.Path] = &symptom{Path: s.Path, referenceMBPerS: e.reference(s.Path)}
		}
		path := byPath[s.Path]
		path.mbPerS = max(path.mbPerS, s.mbPerS)
		if s.isRetestAlone() && !s.disturbed {
			path.confirmations++
		}
	}
	var symptoms []*symptom
	for _, path := range sortedPaths(byPath) {
		s := byPath[path]
		if s.mbPerS >= slowShare*s.referenceMBPerS {
			continue
		}
		bar := max(slowShare*s.referenceMBPerS, clearingMargin*s.mbPerS)
		// A host's speed can come and go, so it must have been fast twice.
		isCleared := func(p part) bool { return fastest[p].second >= bar || (e.isHop(p) && fastest[p].first >= bar) }
		s.suspects = slices.DeleteFunc(e.oneWay(path), isCleared)
		s.faint = s.mbPerS >= clearlySlowShare*s.referenceMBPerS
		symptoms = append(symptoms, s)
	}
	slices.SortStableFunc(symptoms, func(a, b *symptom) int { return cmp.Compare(a.mbPerS, b.mbPerS) })
	return symptoms
}

type twoBest struct{ first, second float64 }

func (t *twoBest) add(x float64) { t.first, t.second = max(t.first, x), max(t.second, min(t.first, x)) }

// withControls returns the streams, with each retest that ran alone judged by the control that followed it.
// If the control was a little slower than the reference, the retest is raised to match. If it was far slower,
// or if there was none, the retest counts as disturbed.
func (e *evidence) withControls() []stream {
	streams := slices.Clone(e.streams)
	share := 0.0
	for i, s := range slices.Backward(streams) {
		switch {
		case s.purpose == results.PurposeCableControl:
			share = e.share(s)
		case !s.isRetestAlone():
		case share < 1-mostBurstCredit:
			streams[i].disturbed = true
		default:
			streams[i].mbPerS /= min(1, share)
		}
	}
	return streams
}

// crowded returns the paths that were slow beside others, though the routes keep them apart.
// It returns none if they are so few that noise or a bad cable would explain them.
func (e *evidence) crowded() []Path {
	var paths []Path
	all := 0
	for _, s := range e.streams {
		if s.purpose != results.PurposeCable {
			continue
		}
		all++
		if e.share(s) < clearlySlowShare && !s.disturbed && !s.alone {
			paths = append(paths, s.Path)
		}
	}
	if len(paths) < fewestCollided || float64(len(paths)) < crowdedShare*float64(all) {
		return nil
	}
	return paths
}

// collided reports whether enough of the crowded paths were fast alone to show that they had met after all.
func (e *evidence) collided(crowded []Path) bool {
	fastAlone := map[Path]bool{}
	for _, s := range e.streams {
		if s.alone && e.share(s) >= slowShare {
			fastAlone[s.Path] = true
		}
	}
	stillSlow := func(p Path) bool { return !fastAlone[p] }
	return len(slices.DeleteFunc(slices.Clone(crowded), stillSlow)) >= fewestCollided
}
