package rank

import (
	"slices"

	"commbench/harness/contact"
	"commbench/harness/host"
	"commbench/kernels"
	"commbench/results"
)

// An introduction is what a rank tells rank 0 of itself.
type introduction struct {
	Host results.Host
	// Cores are those that the rank may run on.
	Cores []int
	// ConnectNs is keyed by partner.
	ConnectNs map[int]int64
	Failures  []results.ContactFailure
	Addresses map[string]string
}

// places is what every rank knows of the others.
type places struct {
	HostOf, MachineOf []int
	// Unbound says, for each host, that its ranks may all run on the same processors.
	Unbound []bool
}

// introduce makes contact, and tells every rank where the others are.
// On rank 0 it returns the Start record, or the records of a failed contact.
func (r *rank) introduce(library results.Library) []results.Record {
	mine := introduction{Host: host.This.Facts(), Cores: r.cores, Addresses: host.Addresses()}
	mine.Host.Library = library
	mine.Host.Lacks = kernels.Lacking()
	mine.Host.FreeShm = r.freeShm
	// MPICH's ch3 devices never make that call.
	mine.Host.NoCrossMemory = !library.IsCH3() && host.ForbidsCrossMemory()
	mine.ConnectNs, mine.Failures = r.makeContact()
	all := gather(r.world, mine)

	if failed := r.failedContact(all, library); failed != nil {
		return []results.Record{{Contact: failed}, {Fault: contact.Fault(failed)}}
	}
	start, known := describeStart(all, r.config.Bind)
	r.places = broadcast(r.world, known)
	return []results.Record{{Start: start}}
}

// failedContact gathers the ranks' failures, or returns nil if they had none.
func (r *rank) failedContact(all []introduction, library results.Library) *results.Contact {
	failed := &results.Contact{Sparse: r.config.Contact.Sparse(r.world.Size)}
	var addresses []map[string]string
	for _, in := range all {
		failed.Hosts = append(failed.Hosts, in.Host.Name)
		failed.Failures = append(failed.Failures, in.Failures...)
		addresses = append(addresses, in.Addresses)
	}
	if failed.Failures == nil {
		return nil
	}
	contact.FindDuplicate(failed, addresses, library, r.config.Contact.Partners)
	return failed
}

// describeStart works out the hosts and machines of a launch. mayBind says that the ranks may choose their own cores.
func describeStart(all []introduction, mayBind bool) (*results.Start, places) {
	type hostKey struct{ name, machine string }
	start := &results.Start{}
	var known places
	hostIndex := map[hostKey]int{}
	machineIndex := map[string]int{}
	var firstCores [][]int
	for _, in := range all {
		key := hostKey{in.Host.Name, in.Host.Machine}
		if _, seen := hostIndex[key]; !seen {
			hostIndex[key] = len(start.Hosts)
			start.Hosts = append(start.Hosts, in.Host)
			firstCores = append(firstCores, in.Cores)
			known.Unbound = append(known.Unbound, true)
		}
		if _, seen := machineIndex[key.machine]; !seen {
			machineIndex[key.machine] = len(machineIndex)
		}
		index := hostIndex[key]
		known.HostOf = append(known.HostOf, index)
		known.MachineOf = append(known.MachineOf, machineIndex[key.machine])
		if !slices.Equal(in.Cores, firstCores[index]) {
			known.Unbound[index] = false
		}
	}
	start.HostOf = known.HostOf
	start.ConnectUs = longestConnections(start, all)
	switch {
	case slices.Contains(known.Unbound, false):
		start.Binding = "by the launcher"
	case mayBind:
		start.Binding = "a core for each measuring rank, where cores suffice"
	default:
		start.Binding = "none"
	}
	return start, known
}

func longestConnections(start *results.Start, all []introduction) map[results.Locality]float64 {
	longestUs := map[results.Locality]float64{}
	for rank, in := range all {
		for partner, ns := range in.ConnectNs {
			locality := start.Locality(rank, partner)
			longestUs[locality] = max(longestUs[locality], float64(ns)/1e3)
		}
	}
	return longestUs
}

// coreOf returns which of its machine's cores an active rank gets, if there are enough for each to have one.
func (p places) coreOf(rank int, active []int, cores int) (index int, found bool) {
	var onMachine []int
	for _, other := range active {
		if p.MachineOf[other] == p.MachineOf[rank] {
			onMachine = append(onMachine, other)
		}
	}
	index = slices.Index(onMachine, rank)
	return index, index >= 0 && len(onMachine) <= cores
}
