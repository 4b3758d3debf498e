package rank

import (
	"commbench/harness/contact"
	"commbench/harness/host"
	"commbench/harness/plan"
	"commbench/harness/rank/relay"
	"commbench/harness/rank/seating"
	"commbench/kernels"
	"commbench/results"
)

// An introduction is what a rank tells rank 0 of itself. Its host's facts are left to one of the host's ranks.
type introduction struct {
	Host, Machine string
	Seat          seating.Claim
	// ConnectNs is keyed by partner.
	ConnectNs map[int]int64            `json:",omitempty"`
	Failures  []results.ContactFailure `json:",omitempty"`
	// Addresses come only where there is no supervisor, which has them from the ranks' statuses.
	Addresses map[string]string `json:",omitempty"`
}

// A welcome is rank 0's answer to the introductions of some consecutive ranks.
type welcome struct {
	SeveralHosts bool
	// Describes says, for each rank from First on, that it is the one to describe its host.
	First     int
	Describes []bool
}

func (w *welcome) part(branch plan.Branch) *welcome {
	if w == nil {
		return nil
	}
	describes := w.Describes[branch.First-w.First : branch.End-w.First]
	return &welcome{SeveralHosts: w.SeveralHosts, First: branch.First, Describes: describes}
}

// introduce makes contact, and tells rank 0 where the ranks are.
// On rank 0 it returns the Start record, or the records of a failed contact.
func (r *rank) introduce(library results.Library) []results.Record {
	how := r.config.Contact
	mine := introduction{Host: host.Name(), Machine: host.Machine(), Seat: r.seat.Claim()}
	if r.config.Unsupervised {
		mine.Addresses = host.Addresses()
	}
	mine.ConnectNs, mine.Failures = r.makeContact(how.Partners(r.world.Rank, r.world.Size), how.Ladder(r.world.Size))
	r.watchdog.tell(nil)
	all := relay.Gather(r.world, mine)

	var answer *welcome
	if r.world.Rank == 0 {
		if failed := r.failedContact(all, library); failed != nil {
			return contactRecords(failed)
		}
		r.start, r.usher = describeStart(all, r.config.Bind)
		r.start.ByDistance = r.config.Seating.ByDistance
		answer = welcomeTo(r.start)
	}
	answer = relay.Scatter(r.world, answer, (*welcome).part)
	r.severalHosts = answer.SeveralHosts

	var facts *results.Host
	if answer.Describes[0] {
		facts = r.describeHost(library)
	}
	for rank, described := range relay.Gather(r.world, facts) {
		if described != nil {
			r.start.Hosts[r.start.HostOf[rank]] = *described
		}
	}
	if r.gpu != nil {
		r.proveGPU()
	}
	return []results.Record{{Start: r.start}}
}

func (r *rank) describeHost(library results.Library) *results.Host {
	facts := host.This.Facts()
	facts.Cores = r.seat.Claim().Cores // the rank may have been bound to fewer by now
	facts.Library = library
	facts.Lacks = kernels.Lacking()
	facts.FreeShm = r.freeShm
	// MPICH's ch3 devices never make that call.
	facts.NoCrossMemory = !library.IsCH3() && host.ForbidsCrossMemory()
	return &facts
}

func welcomeTo(start *results.Start) *welcome {
	w := &welcome{SeveralHosts: len(start.Hosts) > 1, Describes: make([]bool, len(start.HostOf))}
	for _, ranks := range start.RanksByHost() {
		w.Describes[ranks[0]] = true
	}
	return w
}

// failedContact gathers the ranks' failures, or returns nil if they had none.
func (r *rank) failedContact(all []introduction, library results.Library) *results.Contact {
	failed := &results.Contact{Sparse: r.config.Contact.Sparse(r.world.Size)}
	var addresses []map[string]string
	for _, in := range all {
		failed.Hosts = append(failed.Hosts, in.Host)
		failed.Failures = append(failed.Failures, in.Failures...)
		addresses = append(addresses, in.Addresses)
	}
	if failed.Failures == nil {
		return nil
	}
	contact.FindDuplicate(failed, addresses, library, r.config.Contact.Partners)
	return failed
}

// describeStart works out the hosts and seats of a launch. mayBind says that the ranks may choose their own cores.
func describeStart(all []introduction, mayBind bool) (*results.Start, *seating.Usher) {
	type hostKey struct{ name, machine string }
	start := &results.Start{}
	hostIndex := map[hostKey]int{}
	var claims []seating.Claim
	for _, in := range all {
		key := hostKey{in.Host, in.Machine}
		if _, seen := hostIndex[key]; !seen {
			hostIndex[key] = len(start.Hosts)
			start.Hosts = append(start.Hosts, results.Host{Name: in.Host, Machine: in.Machine})
		}
		start.HostOf = append(start.HostOf, hostIndex[key])
		claims = append(claims, in.Seat)
	}
	start.ConnectUs = longestConnections(start, all)
	usher := seating.NewUsher(start, claims, mayBind)
	start.Binding = usher.Binding()
	start.Seats = usher.Seats()
	return start, usher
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
