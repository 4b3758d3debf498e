package profile

import (
	"cmp"
	"maps"
	"slices"

	"commbench/mpibind/abi"
	"commbench/results"
)

// profile sums the counts by rank and host, over threads and jobs. It is nil if no rank was seen.
// It is partial if, among other things, no rank came from one of the expected launches.
func (c *collector) profile(expectedLaunches []string) *results.Profile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.worlds) == 0 {
		return nil
	}
	p := &results.Profile{
		Jobs:    len(c.worlds),
		Seen:    sumRanks(c.worlds),
		Library: libraryOf(c.worlds),
		Synced:  c.wantsBarriers(),
	}
	for _, w := range c.worlds {
		p.Ranks = max(p.Ranks, w.ranks)
		if w.verdict != useBarriers {
			p.Synced = false
		}
	}

	periods := periodsOf(c.worlds)
	addPeriods(p, periods)
	overlapped := len(periods) < len(c.worlds)
	placedDifferently := slices.ContainsFunc(c.worlds, func(w *world) bool { return len(w.members) < len(p.Seen) })
	p.Mixed = overlapped || placedDifferently

	p.Partial = describeGaps(c.findGaps(p, expectedLaunches))
	return p
}

// inOrder returns the ranks that have reported, lowest first.
func (w *world) inOrder() []*member {
	return slices.SortedFunc(maps.Values(w.members), func(a, b *member) int { return cmp.Compare(a.Rank, b.Rank) })
}

// libraryOf describes the library of the first rank that told its version. Only rank 0 of each world does.
func libraryOf(worlds []*world) results.Library {
	var library results.Library
	for _, w := range worlds {
		for _, m := range w.inOrder() {
			library.Path = m.Library
			library.Version, library.Device = abi.ParseVersion(m.Version)
			if library.Version != "" {
				return library
			}
		}
	}
	return library
}

// sumRanks returns the counts of each rank on each host, in that order.
func sumRanks(worlds []*world) []results.RankProfile {
	type place struct {
		rank int
		host string
	}
	sums := map[place]results.RankProfile{}
	for _, w := range worlds {
		for _, m := range w.members {
			at := place{rank: m.Rank, host: m.Host}
			sum := sums[at]
			sum.Rank = m.Rank
			sum.Host = m.Host
			addMember(&sum, m)
			sums[at] = sum
		}
	}
	return slices.SortedFunc(maps.Values(sums), func(a, b results.RankProfile) int {
		return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Host, b.Host))
	})
}

// addMember adds a rank's part in one job. Its threads run at the same time, so the longest of their times counts.
func addMember(sum *results.RankProfile, m *member) {
	var inMPI, waiting float64
	for _, thread := range m.Threads {
		inMPI = max(inMPI, secondsInMPI(thread))
		waiting = max(waiting, thread.WaitSeconds)
		sum.Functions = append(sum.Functions, thread.Functions...)
		sum.Sizes = append(sum.Sizes, thread.Sizes...)
		for _, partner := range thread.Partners {
			sum.Partners = append(sum.Partners, m.locate(partner))
		}
	}
	sum.Seconds += m.Seconds
	sum.MPISeconds += inMPI
	sum.WaitSeconds += waiting
	sum.Functions = fold(sum.Functions, compareFunctions, addFunction)
	sum.Partners = fold(sum.Partners, comparePartners, addPartner)
	sum.Sizes = fold(sum.Sizes, compareSizes, addSize)
}

func secondsInMPI(thread results.RankProfile) float64 {
	seconds := thread.WaitSeconds
	for _, function := range thread.Functions {
		seconds += function.Seconds
	}
	return seconds
}

// locate sets a partner's locality, if the partner has reported. An empty count stays empty.
func (m *member) locate(partner results.PartnerCount) results.PartnerCount {
	other := m.world.members[partner.Rank]
	if other == nil || partner.Messages == 0 {
		return partner
	}
	if other.Host == m.Host {
		partner.Locality = results.IntraNode
	} else {
		partner.Locality = results.InterNode
	}
	return partner
}

// fold sorts counts, and adds up those that compare equal. It drops the empty ones, which end the counter's lists.
func fold[T comparable](counts []T, compare func(a, b T) int, add func(sum *T, count T)) []T {
	var empty T
	var sums []T
	slices.SortFunc(counts, compare)
	for _, count := range counts {
		if count == empty {
			continue
		}
		last := len(sums) - 1
		if last >= 0 && compare(sums[last], count) == 0 {
			add(&sums[last], count)
		} else {
			sums = append(sums, count)
		}
	}
	return sums
}

func compareFunctions(a, b results.FunctionCount) int { return cmp.Compare(a.Name, b.Name) }

func addFunction(sum *results.FunctionCount, count results.FunctionCount) {
	sum.Calls += count.Calls
	sum.Bytes += count.Bytes
	sum.Seconds += count.Seconds
}

func comparePartners(a, b results.PartnerCount) int {
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Locality, b.Locality))
}

func addPartner(sum *results.PartnerCount, count results.PartnerCount) {
	sum.Messages += count.Messages
	sum.Bytes += count.Bytes
}

func compareSizes(a, b results.SizeCount) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Bits, b.Bits))
}

func addSize(sum *results.SizeCount, count results.SizeCount) {
	sum.Messages += count.Messages
	sum.Bytes += count.Bytes
}
