package ports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"commbench/results"
)

// A Role is one port of a typical host, and the port that corresponds to it on each of the others.
// Those mostly have the same name, but a name depends on the slot, and on which other adapters a host has.
type Role struct {
	// Typical is the port of the Model, which is a host with the commonest set of ports.
	Typical results.Port
	Model   *Node
	// filled has, for each host, its port's index plus one, or 0 if it has no such active port.
	filled []int32
	nodes  []*Node
}

// On returns the active port that has the role on the i-th host, if there is one.
func (r Role) On(i int) (port results.Port, found bool) {
	if r.filled[i] == 0 {
		return port, false
	}
	return r.nodes[i].Ports[r.filled[i]-1], true
}

// Roles matches the hosts' active ports with those of a typical host. The RDMA ports come first.
func Roles(nodes []*Node) []Role {
	if len(nodes) == 0 {
		return nil
	}
	model := typicalNode(nodes)
	var roles []Role
	for _, port := range model.Ports {
		if model.counts(port) {
			roles = append(roles, Role{Typical: port, Model: model, filled: make([]int32, len(nodes)), nodes: nodes})
		}
	}
	for i, n := range nodes {
		n.fill(roles, i)
	}
	slices.SortStableFunc(roles, func(a, b Role) int { return rdmaFirst(a.Typical) - rdmaFirst(b.Typical) })
	return roles
}

func rdmaFirst(port results.Port) int {
	if port.RDMA {
		return 0
	}
	return 1
}

// IsReal reports whether a port has an adapter of its own.
func IsReal(port results.Port) bool { return port.RDMA || port.Driver != "" || port.Mbit > 0 }

// counts reports whether a port is active and could lead to another host. A container's interface cannot.
func (n *Node) counts(port results.Port) bool {
	return !port.Down && (IsReal(port) || port.Address.IsValid() || n.Uses(port))
}

// typicalNode returns a host with the commonest set of ports. Of equally common sets it takes the best.
func typicalNode(nodes []*Node) *Node {
	type set struct {
		first        *Node
		description  string
		hosts, ports int
		mbit         int64
	}
	sets := map[string]set{}
	for _, n := range nodes {
		own := set{first: n}
		var kinds []string
		for _, port := range n.Ports {
			if n.counts(port) {
				kinds = append(kinds, fmt.Sprint(port.RDMA, port.Fabric, port.Mbit))
				own.ports++
				own.mbit += port.Mbit
			}
		}
		slices.Sort(kinds)
		own.description = strings.Join(kinds, ",")
		if known, found := sets[own.description]; found {
			own = known
		}
		own.hosts++
		sets[own.description] = own
	}
	return slices.MaxFunc(slices.Collect(maps.Values(sets)), func(a, b set) int {
		return cmp.Or(a.hosts-b.hosts, a.ports-b.ports, int(a.mbit-b.mbit), cmp.Compare(a.description, b.description))
	}).first
}

// likenesses are the reasons to give a port a role, the strongest first.
var likenesses = []func(a, b results.Port) bool{
	func(a, b results.Port) bool { return a.Name == b.Name && a.Mbit == b.Mbit },
	func(a, b results.Port) bool { return a.Mbit == b.Mbit && a.Mbit > 0 },
	func(a, b results.Port) bool { return a.Name == b.Name },
	func(a, b results.Port) bool { return IsReal(a) == IsReal(b) },
}

// fill gives the roles to the ports of this host, which is the i-th.
func (n *Node) fill(roles []Role, i int) {
	taken := make([]bool, len(n.Ports))
	for _, isLike := range likenesses {
		for _, role := range roles {
			for p, port := range n.Ports {
				isFree := role.filled[i] == 0 && !taken[p] && !port.Down
				isCandidate := n.counts(port) || port.Name == role.Typical.Name
				if isFree && isCandidate && isSameKind(role.Typical, port) && isLike(role.Typical, port) {
					role.filled[i] = int32(p + 1)
					taken[p] = true
				}
			}
		}
	}
}

func isSameKind(a, b results.Port) bool { return a.RDMA == b.RDMA && a.Fabric == b.Fabric }

// users counts the hosts on which MPI's bytes went through the role's port.
func (r Role) users() (hosts int) {
	for i, n := range r.nodes {
		if port, found := r.On(i); found && n.Uses(port) {
			hosts++
		}
	}
	return hosts
}

// IsUsed reports whether MPI's bytes went through the role's port on most hosts.
func (r Role) IsUsed() bool { return 2*r.users() > len(r.nodes) }
