package usage

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"commbench/results"
)

// classes lists the classes of traffic, in the order in which they are shown.
var classes = []results.Class{results.ClassP2P, results.ClassCollective, results.ClassOneSided}

// A volume is a number of messages, and their bytes.
type volume struct{ messages, bytes int64 }

func (v volume) plus(messages, bytes int64) volume {
	return volume{messages: v.messages + messages, bytes: v.bytes + bytes}
}

// traffic sums what some ranks sent.
type traffic struct {
	p2p, collective, oneSided volume
	// These two divide the point-to-point bytes, where the receiver's host is known.
	intraNodeBytes, interNodeBytes int64
}

func (t *traffic) add(rank *results.RankProfile) {
	for _, size := range rank.Sizes {
		switch size.Class {
		case results.ClassP2P:
			t.p2p = t.p2p.plus(size.Messages, size.Bytes)
		case results.ClassCollective:
			t.collective = t.collective.plus(size.Messages, size.Bytes)
		case results.ClassOneSided:
			t.oneSided = t.oneSided.plus(size.Messages, size.Bytes)
		}
	}
	for _, partner := range rank.Partners {
		switch partner.Locality {
		case results.IntraNode:
			t.intraNodeBytes += partner.Bytes
		case results.InterNode:
			t.interNodeBytes += partner.Bytes
		}
	}
}

func (t *traffic) totalBytes() int64 { return t.p2p.bytes + t.collective.bytes + t.oneSided.bytes }

// A usage is a profile with its totals.
type usage struct {
	*results.Profile
	traffic
	hosts     map[string]*hostTotal
	functions map[string]results.FunctionCount
	// runSeconds is how long the run took.
	runSeconds float64
	// rankSeconds and mpiSeconds are summed over the ranks.
	rankSeconds, mpiSeconds float64
}

// A hostTotal is what a host's ranks sent, and what its interfaces sent meanwhile.
type hostTotal struct {
	name string
	traffic
	interfaces map[string]int64
}

func usageOf(p *results.Profile) *usage {
	u := &usage{
		Profile:    p,
		hosts:      map[string]*hostTotal{},
		functions:  map[string]results.FunctionCount{},
		runSeconds: p.Seconds,
	}
	for i := range p.Seen {
		rank := &p.Seen[i]
		u.add(rank)
		u.addToHost(rank)
		u.addFunctions(rank)
		u.runSeconds = max(u.runSeconds, rank.Seconds)
		u.rankSeconds += rank.Seconds
		u.mpiSeconds += rank.MPISeconds
	}
	return u
}

func (u *usage) addToHost(rank *results.RankProfile) {
	host := u.hosts[rank.Host]
	if host == nil {
		host = &hostTotal{name: rank.Host, interfaces: map[string]int64{}}
		u.hosts[rank.Host] = host
	}
	host.add(rank)
	// A host's ranks all read the same counters.
	for name, bytes := range rank.Interfaces {
		host.interfaces[name] = max(host.interfaces[name], bytes)
	}
}

func (u *usage) addFunctions(rank *results.RankProfile) {
	for _, function := range rank.Functions {
		sum := u.functions[function.Name]
		sum.Name = function.Name
		sum.Calls += function.Calls
		sum.Bytes += function.Bytes
		sum.Seconds += function.Seconds
		sum.WaitSeconds += function.WaitSeconds
		u.functions[function.Name] = sum
	}
}

// mpiShare is the ranks' share of time in MPI, or NaN if calls were not timed.
func (u *usage) mpiShare() float64 {
	if !u.Timed {
		return math.NaN()
	}
	return u.mpiSeconds / u.rankSeconds
}

// looksMislaunched reports whether each process was a job of its own, as happens under another MPI's launcher.
func (u *usage) looksMislaunched() bool { return u.Jobs > 1 && u.Ranks == 1 }

// costliestFunctions lists the functions by their time, and then by their bytes.
func (u *usage) costliestFunctions() []results.FunctionCount {
	return slices.SortedFunc(maps.Values(u.functions), func(a, b results.FunctionCount) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name))
	})
}

// histogram sums a class's messages by size, smallest first. It leaves out the sizes that have none.
func (u *usage) histogram(class results.Class) []results.SizeCount {
	// A size has at most as many binary digits as an int64.
	var byBits [64]volume
	for _, rank := range u.Seen {
		for _, size := range rank.Sizes {
			if size.Class == class {
				byBits[size.Bits] = byBits[size.Bits].plus(size.Messages, size.Bytes)
			}
		}
	}
	var sizes []results.SizeCount
	for bits, sum := range byBits {
		if sum.messages > 0 {
			sizes = append(sizes, results.SizeCount{Class: class, Bits: bits, Messages: sum.messages, Bytes: sum.bytes})
		}
	}
	return sizes
}

// smallestIn and largestIn bound the sizes that have a bucket's number of binary digits.
func smallestIn(bucket results.SizeCount) int64 { return int64(1) << bucket.Bits >> 1 }
func largestIn(bucket results.SizeCount) int64  { return int64(1)<<bucket.Bits - 1 }

// collectiveShare is the part of the ranks' time that they spent in blocking collectives.
func (u *usage) collectiveShare() float64 {
	var seconds float64
	for _, rank := range u.Seen {
		for _, collective := range rank.Collectives {
			seconds += collective.Seconds
		}
	}
	return seconds / u.rankSeconds
}
