package cables

import (
	"slices"

	"commbench/harness/accept/graph"
	"commbench/results"
)

// A Planner chooses the pairs that test the cables in one launch.
type Planner struct {
	*Study
	atlas *atlas
	// The retests that each suspect part has had, and each path by itself.
	lossTries, speedTries tries
}

// NewPlanner plans for some hosts of a run that has routes. They must have been calibrated.
func NewPlanner(run *results.Run, roster *graph.Roster, hosts []int) *Planner {
	study := Read(run, roster)
	atlas := newAtlas(study.network, study.adaptersAmong(hosts))
	return &Planner{Study: study, atlas: atlas, lossTries: newTries(), speedTries: newTries()}
}

// Update takes in the rounds that the run has gained.
func (p *Planner) Update(run *results.Run) { p.update(run) }

// StreamRounds returns rounds whose paths together cross each direction of each cable, by several routes where there
// are several. No two paths of a round share a host, or a direction of a cable.
func (p *Planner) StreamRounds() [][]graph.Edge {
	c := &cover{atlas: p.atlas, taken: map[crossing]bool{}}
	for _, streams := range p.streamed() {
		c.wanted = append(c.wanted, streamsPerHop-int(streams))
	}
	return p.edgesOfRounds(c.rounds(false))
}

// TripRounds returns rounds whose round trips cross each direction of each cable that has carried too few.
func (p *Planner) TripRounds() [][]graph.Edge {
	c := &cover{atlas: p.atlas, taken: map[crossing]bool{}}
	for _, trips := range p.tripsCarried() {
		c.wanted = append(c.wanted, oneIf(trips < enoughTrips))
	}
	return p.edgesOfRounds(c.rounds(true))
}

// A cover chooses paths until each hop has as many as it wants, or has no further route.
type cover struct {
	*atlas
	// wanted counts, for each part, the paths that should still cross it. Only the hops' counts matter.
	wanted []int
	taken  map[crossing]bool
}

func (c *cover) rounds(ofTrips bool) []*round {
	var rounds []*round
	for {
		r := c.newRound(ofTrips)
		for hop := range c.crossings {
			if c.wanted[hop] > 0 {
				c.crossOnce(part(hop), r)
			}
		}
		if r.paths == nil {
			return rounds
		}
		rounds = append(rounds, r)
	}
}

// crossOnce adds to a round the path through a hop that fits in, and whose hops are wanted most.
func (c *cover) crossOnce(hop part, r *round) {
	var best Path
	mostWanted := 0
	for _, route := range c.crossings[hop] {
		path, free := r.freePath(c.onLeaf[route.leaf], int(route.dst))
		if !free || c.taken[route] {
			continue
		}
		wanted := 0
		for _, p := range r.partsOf(path) {
			if c.isHop(p) {
				wanted += max(0, c.wanted[p])
			}
		}
		if wanted > mostWanted {
			best = path
			mostWanted = wanted
		}
	}
	if mostWanted == 0 {
		return
	}
	r.add(best)
	c.taken[crossing{leaf: int32(c.leafOf(best.Src)), dst: int32(best.Dst)}] = true
	for _, p := range r.partsOf(best) {
		c.wanted[p]--
	}
}

func (p *Planner) edgesOfRounds(rounds []*round) [][]graph.Edge {
	var edges [][]graph.Edge
	for _, r := range rounds {
		edges = append(edges, p.edgesOf(r.paths))
	}
	return edges
}

func (p *Planner) edgesOf(paths []Path) []graph.Edge {
	edges := make([]graph.Edge, len(paths))
	for i, path := range paths {
		edges[i] = p.edgeOf(path)
	}
	return edges
}

// A round has paths that can be measured at the same time.
type round struct {
	network
	// ofTrips says that the paths make small round trips, which may share a cable.
	ofTrips      bool
	paths        []Path
	busyAdapters map[int]bool
	busyParts    map[part]bool
}

func (n network) newRound(ofTrips bool) *round {
	return &round{network: n, ofTrips: ofTrips, busyAdapters: map[int]bool{}, busyParts: map[part]bool{}}
}

func (r *round) partsOf(path Path) []part {
	if r.ofTrips {
		return r.bothWays(path)
	}
	return r.oneWay(path)
}

// freePath returns a path that fits in, from one of some adapters.
func (r *round) freePath(sources []int, dst int) (path Path, free bool) {
	if r.busyAdapters[dst] {
		return path, false
	}
	i := slices.IndexFunc(sources, func(src int) bool { return !r.busyAdapters[src] })
	if i < 0 {
		return path, false
	}
	path = Path{Src: sources[i], Dst: dst}
	return path, r.fits(path)
}

func (r *round) fits(path Path) bool {
	if r.busyAdapters[path.Src] || r.busyAdapters[path.Dst] {
		return false
	}
	collides := !r.ofTrips && slices.ContainsFunc(r.oneWay(path), func(p part) bool { return r.busyParts[p] })
	return !collides && r.bothWays(path) != nil
}

func (r *round) add(path Path) {
	r.paths = append(r.paths, path)
	r.busyAdapters[path.Src] = true
	r.busyAdapters[path.Dst] = true
	for _, p := range r.oneWay(path) {
		r.busyParts[p] = true
	}
}

// pack deals paths into as few rounds as it easily can.
func (p *Planner) pack(paths []Path, ofTrips bool) [][]graph.Edge {
	var rounds []*round
	for _, path := range paths {
		i := slices.IndexFunc(rounds, func(r *round) bool { return r.fits(path) })
		if i < 0 {
			i = len(rounds)
			rounds = append(rounds, p.newRound(ofTrips))
		}
		rounds[i].add(path)
	}
	return p.edgesOfRounds(rounds)
}
