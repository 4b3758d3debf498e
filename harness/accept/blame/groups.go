package blame

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"commbench/harness/stats"
)

// A Group is a set of hosts that share an uplink. One that was inferred has no name.
type Group struct {
	Name  string
	Hosts []int
}

// membership numbers each host's group from 1, and gives 0 to a host in none.
func membership(n int, groups []Group) []int {
	groupOf := make([]int, n)
	for g, group := range groups {
		for _, host := range group.Hosts {
			groupOf[host] = g + 1
		}
	}
	return groupOf
}

// A union keeps disjoint sets of hosts.
type union []int

func newUnion(n int) union {
	u := make(union, n)
	for i := range u {
		u[i] = i
	}
	return u
}

func (u union) find(i int) int {
	for u[i] != i {
		u[i] = u[u[i]]
		i = u[i]
	}
	return i
}

func (u union) join(a, b int) { u[u.find(b)] = u.find(a) }

// groups returns the sets of at least that size, the largest first.
func (u union) groups(least int) []Group {
	groups := make([]Group, len(u))
	for host := range u {
		groups[u.find(host)].Hosts = append(groups[u.find(host)].Hosts, host)
	}
	groups = slices.DeleteFunc(groups, func(g Group) bool { return len(g.Hosts) < least })
	slices.SortFunc(groups, func(a, b Group) int { return cmp.Or(len(b.Hosts)-len(a.Hosts), a.Hosts[0]-b.Hosts[0]) })
	return groups
}

// switches returns the topology's groups, if these hosts span several.
func (s *Survey) switches() (groups []Group) {
	index := map[string]int{}
	for host, name := range s.Hosts {
		index[strings.Split(strings.ToLower(name), ".")[0]] = host
	}
	maps.Copy(index, s.index)
	for _, leaf := range s.acceptance.Switches {
		group := Group{Name: leaf.Name}
		for _, name := range leaf.Hosts {
			if host, known := index[name]; known {
				group.Hosts = append(group.Hosts, host)
			}
		}
		if group.Hosts != nil {
			groups = append(groups, group)
		}
	}
	if len(groups) < 2 {
		return nil
	}
	return groups
}

// tierGap is how much longer a path through another switch must take for the matrix to show it.
const tierGap = 1.15

// latencyTiers finds switches in the latencies: sets in which all pairs are near, while all others are clearly farther.
// Sets of two do not count, because one quiet round of a noisy survey would make those.
func (s *Survey) latencyTiers() []Group {
	j := judge{matrix: &s.pace}
	var paces []float64
	stride, seen := 1+len(s.Hosts)*len(s.Hosts)>>18, 0
	for _, c := range j.edges() {
		if seen++; seen%stride == 0 && c.tried == 0 {
			paces = append(paces, float64(c.score))
		}
	}
	slices.Sort(paces)
	// The gap is measured across a few edges, so that a stray one does not close it.
	for span, i := 1+len(paces)/1000, len(paces)-1; i-span >= len(paces)/3; i-- {
		if paces[i] < tierGap*paces[i-span] {
			continue
		}
		if groups := j.cliques(float32(math.Sqrt(paces[i] * paces[i-span]))); groups != nil {
			return groups
		}
		i -= span
	}
	return nil
}

// cliques returns the sets that near edges join, if there are several and hardly a far edge lies within one.
func (j *judge) cliques(near float32) []Group {
	joined := newUnion(j.matrix.n)
	for e, c := range j.edges() {
		if c.score > near && c.tried == 0 {
			joined.join(e.Src, e.Dst)
		}
	}
	groups := joined.groups(2)
	groupOf := membership(j.matrix.n, groups)
	inside, far := 0, 0
	for e, c := range j.edges() {
		if groupOf[e.Src] > 0 && groupOf[e.Src] == groupOf[e.Dst] {
			if inside++; c.score <= near {
				far++
			}
		}
	}
	if len(groups) < 2 || len(groups[1].Hosts) < 3 || far*10 > inside {
		return nil
	}
	return groups
}

// Bottleneck looks for a set of hosts whose streams to or from the rest slowed each other down, and no others did.
// It returns them, with the rate that they had together, or nil. That is a shared uplink which nobody named.
func (s *Survey) Bottleneck(typical float64) (hosts []int, mbPerS float64) {
	slowed := func(f flow) bool { return f.mbPerS < 0.8*typical && s.Rate(f.Edge) >= slowRate*typical }
	// misses counts the streams that contradict a cut which carries that many at full rate.
	misses := func(inside []bool, carries int) (misses int, totals []float64) {
		for _, flows := range s.together {
			var crossing [2]int
			way := func(f flow) int {
				if inside[f.Src] {
					return 1
				}
				return 0
			}
			for _, f := range flows {
				if inside[f.Src] != inside[f.Dst] {
					crossing[way(f)]++
				}
			}
			for _, f := range flows {
				if crowded := inside[f.Src] != inside[f.Dst] && crossing[way(f)] > carries; crowded != slowed(f) {
					misses++
				} else if crowded {
					totals = append(totals, f.mbPerS*float64(crossing[way(f)]))
				}
			}
		}
		return misses, totals
	}
	observed, _ := misses(make([]bool, len(s.Hosts)), 0)
	best := observed/4 + 1
	for seed := 0; seed < len(s.Hosts) && observed >= 4; seed += 1 + len(s.Hosts)/16 {
		for carries := 1; carries <= 2; carries++ {
			inside := slices.Repeat([]bool{true}, len(s.Hosts))
			for _, f := range slices.Concat(s.together...) {
				if slowed(f) && (f.Src == seed || f.Dst == seed) {
					inside[f.Src+f.Dst-seed] = false
				}
			}
			if count := descend(inside, func() int { count, _ := misses(inside, carries); return count }); count < best {
				_, totals := misses(inside, carries)
				best, hosts, mbPerS = count, smallerSide(inside), stats.Median(totals)
			}
		}
	}
	return hosts, mbPerS
}

// descend flips one host at a time for as long as that lowers the cost, and returns the cost.
func descend(inside []bool, cost func() int) int {
	for least := cost(); ; {
		before := least
		for host := range inside {
			inside[host] = !inside[host]
			if now := cost(); now < least {
				least = now
			} else {
				inside[host] = !inside[host]
			}
		}
		if least == before {
			return least
		}
	}
}

func smallerSide(inside []bool) []int {
	var sides [2][]int
	for host, in := range inside {
		if in {
			sides[0] = append(sides[0], host)
		} else {
			sides[1] = append(sides[1], host)
		}
	}
	return slices.MinFunc(sides[:], func(a, b []int) int { return len(a) - len(b) })
}
