package results

import "slices"

// A Seat is where on its host a rank is. Each part is nil unless the rank is bound within one such part.
type Seat struct {
	// Core and Cache name a physical core and a last-level cache, each by its first hardware thread.
	Core   *int `json:"core,omitempty"`
	Cache  *int `json:"cache,omitempty"`
	NUMA   *int `json:"numa_node,omitempty"`
	Socket *int `json:"socket,omitempty"`
}

// A Distance says how far apart two cores of a host are.
type Distance string

// The distances. Cores on different NUMA nodes are never counted as having the same cache.
const (
	SameCache     Distance = "same cache"
	SameSocket    Distance = "same socket"
	AcrossSockets Distance = "across sockets"
)

// Distances lists the distances from the nearest to the furthest.
var Distances = []Distance{SameCache, SameSocket, AcrossSockets}

func same(a, b *int) bool   { return a != nil && b != nil && *a == *b }
func differ(a, b *int) bool { return a != nil && b != nil && *a != *b }

// DistanceTo returns the distance to another seat of the same host, or nothing if the seats do not settle it.
func (s Seat) DistanceTo(other Seat) Distance {
	switch {
	case differ(s.Socket, other.Socket):
		return AcrossSockets
	case !same(s.Socket, other.Socket) || same(s.Core, other.Core):
		return ""
	case differ(s.NUMA, other.NUMA) || differ(s.Cache, other.Cache):
		return SameSocket
	case same(s.NUMA, other.NUMA) && same(s.Cache, other.Cache):
		return SameCache
	}
	return ""
}

// Distance returns the distance within a team of two ranks on one host, or nothing if it is not known.
func (s *Start) Distance(team []int) Distance {
	if len(team) != 2 || len(s.Seats) != len(s.HostOf) || s.Locality(team...) != IntraNode {
		return ""
	}
	return s.Seats[team[0]].DistanceTo(s.Seats[team[1]])
}

// PairsWithinHost pairs the first two ranks of the first host that has two.
// If the ranks were seated by distance, a pair for each further distance follows.
func (s *Start) PairsWithinHost() (pairs [][]int) {
	byHost := s.RanksByHost()
	host := slices.IndexFunc(byHost, func(ranks []int) bool { return len(ranks) > 1 })
	if host < 0 {
		return nil
	}
	ranks := byHost[host]
	pairs = append(pairs, ranks[:2])
	seen := []Distance{s.Distance(ranks[:2])}
	if !s.ByDistance || seen[0] == "" {
		return pairs
	}
	for _, rank := range ranks[2:] {
		pair := []int{ranks[0], rank}
		if distance := s.Distance(pair); distance != "" && !slices.Contains(seen, distance) {
			seen = append(seen, distance)
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
