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

// StreamRounds returns rounds whose paths together cross each direction of each cable that no stream has crossed.
// No two paths of a round share a host, or a direction of a cable.
func (p *Planner) StreamRounds() [][]graph.Edge {
	return p.cover(p.streamed(), 1, func() *round { return p.newRound(false) })
}

// TripRounds returns rounds whose round trips cross each direction of each cable that has carried too few.
func (p *Planner) TripRounds() [][]graph.Edge {
	return p.cover(p.tripsCarried(), enoughTrips, func() *round { return p.newRound(true) })
}

func (p *Planner) cover(counts []int64, enough int64, newRound func() *round) [][]graph.Edge {
	wanted := make([]bool, p.parts())
	for hop := range p.atlas.crossings {
		wanted[hop] = counts[hop] < enough
	}
	var rounds [][]graph.Edge
	for {
		r := newRound()
		for hop := range p.atlas.crossings {
			if wanted[hop] {
				p.crossOnce(part(hop), wanted, r)
			}
		}
		if r.paths == nil {
			return rounds
		}
		rounds = append(rounds, p.edgesOf(r.paths))
	}
}

// crossOnce adds to a round the path through a hop that fits in, and has the most hops that are still wanted.
func (p *Planner) crossOnce(hop part, wanted []bool, r *round) {
	var best Path
	mostWanted := 0
	for _, c := range p.atlas.crossings[hop] {
		path, free := r.freePath(p.atlas.onLeaf[c.leaf], int(c.dst))
		if !free {
			continue
		}
		count := len(slices.DeleteFunc(r.partsOf(path), func(p part) bool { return !wanted[p] }))
		if count > mostWanted {
			best = path
			mostWanted = count
		}
	}
	if mostWanted == 0 {
		return
	}
	r.add(best)
	for _, crossed := range r.partsOf(best) {
		wanted[crossed] = false
	}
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
	var edges [][]graph.Edge
	for _, r := range rounds {
		edges = append(edges, p.edgesOf(r.paths))
	}
	return edges
}
