package cables

import (
	"cmp"
	"slices"

	"commbench/harness/accept/graph"
	"commbench/harness/fabric"
	"commbench/results"
)

// tries counts the retests that were planned for a part, and for a path by itself.
type tries struct {
	ofPart map[part]int
	ofPath map[Path]int
}

func newTries() tries { return tries{ofPart: map[part]int{}, ofPath: map[Path]int{}} }

// LossRetests returns the rounds that the lossy paths call for next, and how many round trips each pair should make.
func (p *Planner) LossRetests() (rounds [][]graph.Edge, trips int64) {
	c := p.newChooser(p.loss, p.lossTries, len(p.atlas.adapters))
	trips = fewestRetestTrips
	for _, s := range slices.Concat(p.loss.open, p.loss.explained) {
		if !s.once {
			trips = max(trips, min(mostRetestTrips, int64(expectedInRetest/s.lossRate())))
		}
	}
	return p.pack(c.choose(), true), trips
}

// QuickRetests returns streams that try every suspect of the slow paths once, many at a time.
// Most are cleared that way.
func (p *Planner) QuickRetests() [][]graph.Edge {
	return p.pack(p.newChooser(p.speed, newTries(), p.parts()).choose(), false)
}

// Retests returns the streams that the slow paths call for next. Each must run alone, and the control after them all.
func (p *Planner) Retests() (retests []graph.Edge, control graph.Edge) {
	if p.hasCollided {
		return nil, control
	}
	c := p.newChooser(p.speed, p.speedTries, mostAlone)
	for i := range min(collisionSample, len(p.crowdedPaths)) {
		c.repeat(p.crowdedPaths[i*max(1, len(p.crowdedPaths)/collisionSample)], 1)
	}
	paths := c.choose()
	healthy := slices.DeleteFunc(slices.Clone(p.streams), func(s stream) bool {
		return s.purpose != results.PurposeCable || !p.atlas.has(s.Path)
	})
	if len(paths) == 0 || len(healthy) == 0 {
		return nil, control
	}
	best := slices.MaxFunc(healthy, func(a, b stream) int { return cmp.Compare(a.mbPerS, b.mbPerS) })
	return p.edgesOf(paths), p.edgeOf(best.Path)
}

// RouteChecks returns rounds of round trips and of streams that try the routes around the faults found so far.
// A cable that seems bad in one direction only may be an effect of stale routes. The cable that is really bad then
// shows on some of the paths that leave the same leaf.
func (p *Planner) RouteChecks() (trips, streams [][]graph.Edge) {
	return p.pack(p.pathsAround(p.loss), true), p.pack(p.pathsAround(p.speed), false)
}

func (p *Planner) pathsAround(b *blame) []Path {
	var leaves []int
	for _, f := range b.faults {
		if len(b.badHops(f)) < 2*len(p.cablesAmong(f.links)) {
			leaves = append(leaves, p.switchesOf(f.links)...)
		}
	}
	leaves = slices.DeleteFunc(leaves, func(s int) bool { return p.atlas.onLeaf[s] == nil })
	leaves = leaves[:min(len(leaves), mostCheckedLeaves)]
	var paths []Path
	for hop, crossings := range p.atlas.crossings {
		leaf := fabric.Hop(hop).From(p.Wiring).Switch
		if !slices.Contains(leaves, leaf) {
			continue
		}
		sources := p.atlas.onLeaf[leaf]
		for i := range min(len(crossings), checksPerUplink) {
			dst := crossings[i*len(crossings)/min(len(crossings), checksPerUplink)].dst
			paths = append(paths, Path{Src: sources[(hop+i)%len(sources)], Dst: int(dst)})
		}
	}
	return paths
}

// A chooser picks the retests of one pass.
type chooser struct {
	*blame
	atlas *atlas
	tries tries
	most  int

	chosen []Path
	// served marks the parts that have had their turn.
	served map[part]bool
	// isSuspect marks the suspects of all the symptoms, and isBad their paths.
	isSuspect map[part]bool
	isBad     map[Path]bool
	// badUses counts the bad paths that start and end at each adapter.
	badUses map[part]int
}

func (p *Planner) newChooser(b *blame, t tries, most int) *chooser {
	c := &chooser{blame: b, atlas: p.atlas, tries: t, most: most}
	c.served, c.isSuspect = map[part]bool{}, map[part]bool{}
	c.isBad, c.badUses = map[Path]bool{}, map[part]int{}
	for _, s := range slices.Concat(b.open, b.explained, b.ofHosts, b.strays) {
		c.isBad[s.Path] = true
		c.badUses[b.sending(s.Src)]++
		c.badUses[b.sending(s.Dst)+1]++
		for _, suspect := range s.suspects {
			c.isSuspect[suspect] = c.isSuspect[suspect] || !s.once
		}
	}
	return c
}

// choose gives each suspect a path of its own. That path clears it, or else confirms that it is bad.
// The suspects of a fault that has several go on getting them.
// A suspect on a path that is explained already still gets a few, since it may be a second fault.
func (c *chooser) choose() []Path {
	mostTries := retestsPerConfirmation * c.needed
	for _, s := range c.open {
		if s.once {
			c.repeat(s.Path, mostTries)
			continue
		}
		c.isolateAll(s.suspects, mostTries)
	}
	c.narrowFaults(mostTries)
	for _, s := range c.strays {
		if s.confirmations < c.needed && !s.faint {
			c.repeat(s.Path, mostTries)
		}
	}
	for _, s := range c.explained {
		if !s.once {
			c.isolateAll(s.suspects, c.needed)
		}
	}
	for _, s := range c.ofHosts {
		c.isolateAll(slices.DeleteFunc(slices.Clone(s.suspects), c.isHop), c.needed)
	}
	return c.chosen
}

// narrowFaults tries to tell apart the suspects of each fault that has several.
func (c *chooser) narrowFaults(mostTries int) {
	for _, f := range c.faults {
		if len(f.links) <= 1 {
			continue
		}
		for _, s := range f.symptoms {
			c.isolateAll(s.suspects, mostTries)
		}
	}
}

// repeat measures a path again, unless it has had that many tries.
func (c *chooser) repeat(path Path, most int) {
	if len(c.chosen) < c.most && c.tries.ofPath[path] < most && c.atlas.has(path) {
		c.tries.ofPath[path]++
		c.add(path)
	}
}

func (c *chooser) add(path Path) {
	if !slices.Contains(c.chosen, path) {
		c.chosen = append(c.chosen, path)
	}
}

func (c *chooser) isolateAll(suspects []part, most int) {
	for _, suspect := range suspects {
		if len(c.chosen) >= c.most || c.served[suspect] || c.tries.ofPart[suspect] >= most {
			continue
		}
		c.served[suspect] = true
		c.tries.ofPart[suspect]++
		if path, found := c.isolating(suspect); found {
			c.add(path)
		}
	}
}

// isolating returns the best path through a suspect.
func (c *chooser) isolating(suspect part) (best Path, found bool) {
	var least []int
	for _, path := range c.atlas.pathsThrough(suspect) {
		if c.bothWays(path) == nil {
			continue
		}
		if c.lossy {
			path = path.roundTrip()
		}
		if cost := c.cost(path, suspect); !found || slices.Compare(cost, least) < 0 {
			best, least, found = path, cost, true
		}
	}
	return best, found
}

// cost ranks the paths through a suspect. Above all they should avoid the other suspects, and not be known to be bad.
// Of the shortest such paths, the best has hosts that few bad paths have, since it could show a wrong route.
func (c *chooser) cost(path Path, suspect part) []int {
	isNoRival := func(p part) bool { return !c.isSuspect[p] || p.link() == suspect.link() }
	there := c.oneWay(path)
	length := len(there)
	rivalsThere := len(slices.DeleteFunc(there, isNoRival))
	rivalsBack := len(slices.DeleteFunc(c.oneWay(path.reverse()), isNoRival))
	if c.lossy {
		rivalsThere += rivalsBack
	}
	uses := c.badUses[c.sending(path.Src)] + c.badUses[c.sending(path.Dst)+1]
	return []int{rivalsThere, oneIf(c.isBad[path]), rivalsBack, length, oneIf(!slices.Contains(c.chosen, path)), uses}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
