package cables

import (
	"cmp"
	"maps"
	"slices"

	"commbench/harness/accept/survey"
	"commbench/harness/fabric"
	"commbench/harness/stats"
	"commbench/kernels/catalog"
	"commbench/results"
)

// A stream is one measurement of a path's bandwidth.
type stream struct {
	Path
	mbPerS  float64
	purpose results.Purpose
	// alone says that nothing else ran.
	alone bool
	// disturbed says that its ranks lacked processors.
	disturbed bool
}

func (s stream) isRetestAlone() bool { return s.alone && s.purpose == results.PurposeCableRetest }

// A tripCount sums up the small round trips of a path.
type tripCount struct {
	trips, lost int64
	// Of its measurements, lossy lost packets, and lossyRetests of those were retests that confirm the loss.
	measurements, lossy, lossyRetests int
}

func (c *tripCount) mayBeChance() bool { return c.lost < repeatedLosses && c.lossy == 1 }

// A pathClass has the paths that should have the same bandwidth.
type pathClass struct{ parts, adapterMbit int }

// evidence is what the rounds for the cables have measured.
type evidence struct {
	network
	// streams are in the order in which they ran.
	streams    []stream
	roundTrips map[Path]*tripCount
	references map[pathClass]float64
}

// addRound takes in one round. adapters has those in use for each of the launch's hosts.
func (e *evidence) addRound(round *results.Measurement, start *results.Start, adapters [][]int) {
	for team := range round.Src {
		sender, receiver := survey.Ends(start, round, team)
		if len(adapters[sender]) != 1 || len(adapters[receiver]) != 1 {
			continue
		}
		path := Path{Src: adapters[sender][0], Dst: adapters[receiver][0]}
		switch {
		case e.bothWays(path) == nil:
		case catalog.IsRoundTrip(round.Kernel):
			e.addRoundTrips(path, round, int64(round.Samples[team]), survey.LostTrips(start, round, team))
		default:
			e.addStream(path, round, team)
		}
	}
}

func (e *evidence) addStream(path Path, round *results.Measurement, team int) {
	e.streams = append(e.streams, stream{
		Path:      path,
		mbPerS:    round.MBPerS(team, round.MedianUs[team]),
		purpose:   round.Purpose,
		alone:     len(round.Src) == 1,
		disturbed: survey.IsDisturbed(round, team),
	})
}

func (e *evidence) addRoundTrips(path Path, round *results.Measurement, trips, lost int64) {
	count := e.roundTrips[path.roundTrip()]
	if count == nil {
		count = &tripCount{}
		e.roundTrips[path.roundTrip()] = count
	}
	count.trips += trips
	count.measurements++
	if lost == 0 {
		return
	}
	count.lost += lost
	count.lossy++
	if round.Purpose == results.PurposeCableRetest && survey.LostAgain(lost, trips) {
		count.lossyRetests++
	}
}

func (e *evidence) classOf(p Path) pathClass {
	slower := min(fabric.Mbit(e.Adapters[p.Src].LinkRate), fabric.Mbit(e.Adapters[p.Dst].LinkRate))
	return pathClass{parts: len(e.oneWay(p)), adapterMbit: slower}
}

// findReferences leaves out the retests, which were chosen for being slow.
func (e *evidence) findReferences() {
	rates := map[pathClass][]float64{}
	for _, s := range e.streams {
		if s.purpose == results.PurposeCable {
			class := e.classOf(s.Path)
			rates[class] = append(rates[class], s.mbPerS)
			rates[pathClass{}] = append(rates[pathClass{}], s.mbPerS)
		}
	}
	e.references = map[pathClass]float64{}
	for class, all := range rates {
		e.references[class] = stats.UpperQuantile(all, referenceQuantile)
	}
}

// reference returns the bandwidth that a path should have. One within a leaf is held to that of all the others.
func (e *evidence) reference(p Path) float64 {
	return cmp.Or(e.references[e.classOf(p)], e.references[pathClass{}])
}

func (e *evidence) share(s stream) float64 { return s.mbPerS / e.reference(s.Path) }

// streamed counts the streams that each part has carried.
func (e *evidence) streamed() []int64 {
	counts := make([]int64, e.parts())
	for _, s := range e.streams {
		for _, p := range e.oneWay(s.Path) {
			counts[p]++
		}
	}
	return counts
}

// tripsCarried counts the small messages that each part has carried. A part on a lossy path needs no more of them.
func (e *evidence) tripsCarried() []int64 {
	counts := make([]int64, e.parts())
	for path, count := range e.roundTrips {
		trips := count.trips
		if count.lost > 0 && !count.mayBeChance() {
			trips = max(trips, enoughTrips)
		}
		for _, p := range e.bothWays(path) {
			counts[p] += trips
		}
	}
	return counts
}

func sortedPaths[V any](byPath map[Path]V) []Path {
	return slices.SortedFunc(maps.Keys(byPath), func(a, b Path) int { return cmp.Or(a.Src-b.Src, a.Dst-b.Dst) })
}
