package graph

import (
	"cmp"
	"slices"
)

// A Group is a set of hosts, such as those that share an uplink. Only a group from the user's topology has a name.
type Group struct {
	Name  string
	Hosts []int
}

// NoGroup is what Membership gives a host that is in no group.
const NoGroup = 0

// Membership returns each host's group. The groups are numbered from 1.
func Membership(hosts int, groups []Group) []int {
	groupOf := make([]int, hosts)
	for g, group := range groups {
		for _, host := range group.Hosts {
			groupOf[host] = g + 1
		}
	}
	return groupOf
}

// Components keeps track of which hosts are connected. It holds each host's parent in a union-find forest.
type Components []int

// NewComponents starts with every host by itself.
func NewComponents(hosts int) Components {
	parents := make(Components, hosts)
	for host := range parents {
		parents[host] = host
	}
	return parents
}

// Join connects two hosts.
func (c Components) Join(a, b int) { c[c.root(b)] = c.root(a) }

// Joined reports whether two hosts are connected.
func (c Components) Joined(a, b int) bool { return c.root(a) == c.root(b) }

// Parted returns the components with some hosts connected to each other, and to no one else.
func (c Components) Parted(hosts []int) Components {
	parted := NewComponents(len(c))
	for _, group := range c.Groups(2) {
		others := Without(group.Hosts, hosts)
		for _, host := range others {
			parted.Join(others[0], host)
		}
	}
	for _, host := range hosts {
		parted.Join(hosts[0], host)
	}
	return parted
}

func (c Components) root(host int) int {
	for c[host] != host {
		c[host] = c[c[host]]
		host = c[host]
	}
	return host
}

// Groups returns the components that have at least that many hosts, the largest first.
func (c Components) Groups(fewestHosts int) []Group {
	groups := make([]Group, len(c))
	for host := range c {
		group := &groups[c.root(host)]
		group.Hosts = append(group.Hosts, host)
	}
	groups = slices.DeleteFunc(groups, func(g Group) bool { return len(g.Hosts) < fewestHosts })
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Hosts)-len(a.Hosts), a.Hosts[0]-b.Hosts[0])
	})
	return groups
}

// Nearest lists up to limit other hosts that qualify. The host's own group comes first.
// After that the order is by distance in the roster, since hosts with neighbouring names tend to share a switch.
func Nearest(host int, groupOf []int, limit int, qualifies func(other int) bool) []int {
	var found []int
	own := groupOf[host]
	for _, wantSameGroup := range []bool{true, false} {
		for distance := 1; distance < len(groupOf) && len(found) < limit; distance++ {
			if other := host - distance; other >= 0 && (groupOf[other] == own) == wantSameGroup && qualifies(other) {
				found = append(found, other)
			}
			other := host + distance
			if other < len(groupOf) && (groupOf[other] == own) == wantSameGroup && qualifies(other) {
				found = append(found, other)
			}
		}
	}
	return found[:max(0, min(len(found), limit))]
}
