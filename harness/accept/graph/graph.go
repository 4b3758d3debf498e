// Package graph numbers the hosts of an acceptance, and has the edges between them and the groups that they form.
package graph

import "cmp"

// An Edge leads from one host to another. The hosts are given by their numbers in a Roster.
type Edge struct{ Src, Dst int }

// Pair returns the edge that stands for both directions between two hosts.
func Pair(a, b int) Edge { return Edge{Src: min(a, b), Dst: max(a, b)} }

// Pair returns the edge that stands for both directions.
func (e Edge) Pair() Edge { return Pair(e.Src, e.Dst) }

// Reverse returns the other direction.
func (e Edge) Reverse() Edge { return Edge{Src: e.Dst, Dst: e.Src} }

// Touches reports whether a host is one of the two ends.
func (e Edge) Touches(host int) bool { return e.Src == host || e.Dst == host }

// CompareEdges orders edges by their source, and then by their destination.
func CompareEdges(a, b Edge) int { return cmp.Or(a.Src-b.Src, a.Dst-b.Dst) }

// Partners lists, for each host, the other ends of its pairs.
func Partners(pairs []Edge) map[int][]int {
	partners := map[int][]int{}
	for _, e := range pairs {
		partners[e.Src] = append(partners[e.Src], e.Dst)
		partners[e.Dst] = append(partners[e.Dst], e.Src)
	}
	return partners
}
