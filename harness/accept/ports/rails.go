package ports

import (
	"net/netip"
	"slices"

	"commbench/harness/transport"
	"commbench/results"
)

// ChoiceOf returns the settings with which the user started a run's launches.
func ChoiceOf(run *results.Run) transport.Choice {
	for _, launch := range run.Launches {
		if launch.Start != nil {
			return transport.InLaunch(launch.Start)
		}
	}
	return transport.Choice{}
}

// PassedOver returns the RDMA port that a host has and did not use, although the user did not ask for TCP.
func (n *Node) PassedOver(choice transport.Choice) (port results.Port, found bool) {
	// An interface whose packets were not TCP's lies beneath an RDMA port that counts nothing.
	wasNotTCP := n.Counter(n.Carrier, results.TxPackets) > 0 && !n.SeesResends()
	if n.Carrier.Name == "" || wasNotTCP {
		return port, false
	}
	return choice.PassedOver(&n.Host, []string{n.Carrier.Name})
}

// UsesRDMA reports whether at least half of the hosts whose carrier is known used RDMA.
func UsesRDMA(nodes []*Node) bool {
	known, rdma := 0, 0
	for _, n := range nodes {
		if n.Carrier.Name != "" {
			known++
		}
		if n.Carrier.RDMA {
			rdma++
		}
	}
	return rdma > 0 && 2*rdma >= known
}

// Rails picks the roles that MPI may use: those that carried its bytes, and the others of the same kind and speed.
func Rails(roles []Role, choice transport.Choice) []Role {
	if len(roles) == 0 {
		return nil
	}
	rdma := UsesRDMA(roles[0].nodes)
	usable := slices.DeleteFunc(slices.Clone(roles), func(role Role) bool {
		return role.Typical.RDMA != rdma || (!rdma && !role.hasOwnAddresses())
	})
	// A library may give each rank its nearest port, so one user is enough.
	used := slices.DeleteFunc(slices.Clone(usable), func(role Role) bool { return role.users() == 0 })
	return slices.DeleteFunc(usable, func(role Role) bool {
		isWanted := role.IsUsed() || choice.Allows(role.Typical)
		return !isWanted || !slices.ContainsFunc(used, role.isLike)
	})
}

func (r Role) isLike(other Role) bool {
	return isSameKind(r.Typical, other.Typical) && r.mbit() == other.mbit()
}

// mbit returns the speed of the role's port, or of the fastest beneath it.
func (r Role) mbit() int64 {
	mbit := r.Typical.Mbit
	for _, name := range r.Model.Beneath(r.Typical) {
		mbit = max(mbit, r.Model.Port(name).Mbit)
	}
	return mbit
}

// hasOwnAddresses reports whether every host that has the role has an address there, and no two have the same.
func (r Role) hasOwnAddresses() bool {
	seen := map[netip.Addr]bool{}
	for i := range r.nodes {
		port, found := r.On(i)
		if !found {
			continue
		}
		if !port.Address.IsValid() || seen[port.Address.Addr()] {
			return false
		}
		seen[port.Address.Addr()] = true
	}
	return true
}

// Includes reports whether a role is a rail, or lies beneath one.
func Includes(rails []Role, role Role) bool {
	return slices.ContainsFunc(rails, func(rail Role) bool {
		name := role.Typical.Name
		return rail.Typical.Name == name || slices.Contains(rail.Model.Beneath(rail.Typical), name)
	})
}
