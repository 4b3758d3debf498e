package graph

import (
	"slices"
	"strconv"
	"strings"

	"commbench/results"
)

// A Roster numbers hosts in the order in which they were added. The case of a name does not matter, as in DNS.
type Roster struct {
	// Hosts has each host's name as it was first spelled.
	Hosts   []string
	numbers map[string]int
}

// Add gives a number to each host that has none yet.
func (r *Roster) Add(names ...string) {
	if r.numbers == nil {
		r.numbers = map[string]int{}
	}
	for _, name := range names {
		if _, known := r.Find(name); !known {
			r.numbers[strings.ToLower(name)] = len(r.Hosts)
			r.Hosts = append(r.Hosts, name)
		}
	}
}

// Find returns a host's number, and whether it has one.
func (r *Roster) Find(name string) (host int, known bool) {
	host, known = r.numbers[strings.ToLower(name)]
	return host, known
}

// Matcher returns a function like Find, for names from another source, which may have a domain where the roster's
// have none or the reverse. The whole name has priority.
func (r *Roster) Matcher() func(name string) (host int, known bool) {
	byShortName := map[string]int{}
	for host, name := range r.Hosts {
		byShortName[withoutDomain(name)] = host
	}
	return func(name string) (int, bool) {
		if host, known := r.Find(name); known {
			return host, true
		}
		host, known := byShortName[withoutDomain(name)]
		return host, known
	}
}

// Groups numbers the hosts of a topology's switches. It leaves out the switches that have none of the roster's.
func (r *Roster) Groups(switches []results.Group) []Group {
	if switches == nil {
		return nil
	}
	find := r.Matcher()
	var groups []Group
	for _, leaf := range switches {
		group := Group{Name: leaf.Name}
		for _, name := range leaf.Hosts {
			if host, known := find(name); known {
				group.Hosts = append(group.Hosts, host)
			}
		}
		if group.Hosts != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// withoutDomain returns a name's first part in lower case. It leaves an address as it is.
func withoutDomain(name string) string {
	short, _, _ := strings.Cut(name, ".")
	if _, err := strconv.Atoi(short); err == nil {
		return name
	}
	return strings.ToLower(short)
}

// Index returns the number of a host that has been added.
func (r *Roster) Index(name string) int {
	host, _ := r.Find(name)
	return host
}

// Names returns the names of some hosts.
func (r *Roster) Names(hosts ...int) []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = r.Hosts[host]
	}
	return names
}

// Ends returns the names of the hosts at the ends of some edges, sorted and each once.
func (r *Roster) Ends(edges []Edge) []string {
	var names []string
	for _, e := range edges {
		names = append(names, r.Hosts[e.Src], r.Hosts[e.Dst])
	}
	slices.Sort(names)
	return slices.Compact(names)
}
