package profile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"commbench/mpibind/abi"
	"commbench/results"
	"commbench/results/words"
)

const hiddenProgram = "a launcher's arguments did not show where its program is, and its ranks did not inherit the counter"

// profile sums the counts by rank and host, over threads and jobs. It is nil if no rank was seen, and partial if an expected launch was not.
func (c *collector) profile(expected []string) *results.Profile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.worlds == nil {
		return nil
	}
	p := &results.Profile{Jobs: len(c.worlds), Synced: c.patience > 0}
	type place struct {
		rank int
		host string
	}
	ranks, troubles := map[place]*results.RankProfile{}, map[state][]int{}
	for _, w := range c.worlds {
		p.Ranks, p.Synced = max(p.Ranks, w.ranks), p.Synced && w.verdict == yes
		for number := range w.ranks {
			m := w.members[number]
			if m == nil {
				troubles[""] = append(troubles[""], number)
				continue
			}
			at := place{number, m.Host}
			if troubles[m.State] = append(troubles[m.State], number); ranks[at] == nil {
				ranks[at] = &results.RankProfile{Rank: number, Host: m.Host}
			}
			if p.Library.Version == "" {
				p.Library.Path = m.Library
				p.Library.Version, p.Library.Device = abi.ParseVersion(m.Version)
			}
			w.add(ranks[at], m.snapshot)
		}
	}
	var reasons []string
	periods, sent := c.periods(), map[string]results.Counters{}
	for _, period := range periods {
		p.Seconds += period.end.Sub(period.start).Seconds()
		for host, counters := range period.sent {
			sent[host] = sent[host].Plus(counters)
		}
	}
	p.Mixed = len(periods) < len(c.worlds) || slices.ContainsFunc(c.worlds, func(w *world) bool { return len(w.members) < len(ranks) })
	for _, at := range slices.SortedFunc(maps.Keys(ranks), func(a, b place) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.host, b.host)) }) {
		ranks[at].Interfaces = sent[at.host]
		p.Seen = append(p.Seen, *ranks[at])
		if p.Jobs == 1 && slices.ContainsFunc(ranks[at].Functions, func(f results.FunctionCount) bool { return strings.HasPrefix(f.Name, "MPI_Comm_spawn") }) {
			reasons = []string{"the processes that it spawned never reported"}
		}
	}
	for _, trouble := range []struct {
		state
		text string
	}{
		{"", "never reported, for want of the counter or of a way back to this host"}, {aborted, "called MPI_Abort"}, {exited, "left without MPI_Finalize"},
		{noMemory, "ran out of memory"}, {running, "had not finished, and may have sent more after last reporting"},
	} {
		if numbers := troubles[trouble.state]; numbers != nil {
			reasons = append(reasons, words.NameRanks(numbers, nil)+" "+trouble.text)
		}
	}
	if slices.ContainsFunc(expected, func(launch string) bool {
		return !slices.ContainsFunc(c.worlds, func(w *world) bool { return w.launch == launch })
	}) {
		reasons = append(reasons, hiddenProgram)
	}
	if c.patience > 0 && !p.Synced {
		reasons = append(reasons, "--sync was left off, since not every rank was proved to have the counter")
	}
	p.Partial = strings.Join(reasons, "; ")
	return p
}

// A period is a stretch of time in which jobs ran, with what each host's interfaces sent in it.
type period struct {
	start, end time.Time
	sent       map[string]results.Counters
}

// periods joins the jobs that overlap, since their ranks all read the same interface counters.
func (c *collector) periods() (periods []period) {
	spans := map[*world]period{}
	for _, w := range c.worlds {
		longest := slices.MaxFunc(slices.Collect(maps.Values(w.members)), func(a, b *member) int { return cmp.Compare(a.Seconds, b.Seconds) })
		spans[w] = period{longest.heard.Add(-time.Duration(longest.Seconds * 1e9)), longest.heard, map[string]results.Counters{}}
	}
	for _, w := range slices.SortedFunc(maps.Keys(spans), func(a, b *world) int { return spans[a].start.Compare(spans[b].start) }) {
		if periods == nil || spans[w].start.After(periods[len(periods)-1].end) {
			periods = append(periods, spans[w])
		}
		last := &periods[len(periods)-1]
		if spans[w].end.After(last.end) {
			last.end = spans[w].end
		}
		for _, m := range w.members {
			for port, bytes := range m.Interfaces {
				last.sent[m.Host] = last.sent[m.Host].Plus(results.Counters{port: max(0, bytes-last.sent[m.Host][port])})
			}
		}
	}
	return periods
}

func (w *world) add(rank *results.RankProfile, s snapshot) {
	rank.Seconds += s.Seconds
	var inMPI, waiting float64
	for _, t := range s.Threads {
		seconds := t.WaitSeconds
		for _, f := range t.Functions {
			seconds += f.Seconds
		}
		inMPI, waiting = max(inMPI, seconds), max(waiting, t.WaitSeconds)
		rank.Functions, rank.Sizes = append(rank.Functions, t.Functions...), append(rank.Sizes, t.Sizes...)
		for _, p := range t.Partners {
			if other := w.members[p.Rank]; other != nil && p.Messages > 0 {
				if p.Locality = results.InterNode; other.Host == s.Host {
					p.Locality = results.IntraNode
				}
			}
			rank.Partners = append(rank.Partners, p)
		}
	}
	rank.MPISeconds, rank.WaitSeconds = rank.MPISeconds+inMPI, rank.WaitSeconds+waiting
	rank.Functions = fold(rank.Functions, func(a, b results.FunctionCount) int { return cmp.Compare(a.Name, b.Name) },
		func(sum *results.FunctionCount, f results.FunctionCount) {
			sum.Calls, sum.Bytes, sum.Seconds = sum.Calls+f.Calls, sum.Bytes+f.Bytes, sum.Seconds+f.Seconds
		})
	rank.Partners = fold(rank.Partners, func(a, b results.PartnerCount) int { return cmp.Or(a.Rank-b.Rank, cmp.Compare(a.Locality, b.Locality)) },
		func(sum *results.PartnerCount, p results.PartnerCount) {
			sum.Messages, sum.Bytes = sum.Messages+p.Messages, sum.Bytes+p.Bytes
		})
	rank.Sizes = fold(rank.Sizes, func(a, b results.SizeCount) int { return cmp.Or(cmp.Compare(a.Class, b.Class), a.Bits-b.Bits) },
		func(sum *results.SizeCount, s results.SizeCount) {
			sum.Messages, sum.Bytes = sum.Messages+s.Messages, sum.Bytes+s.Bytes
		})
}

// fold sorts counts, adds up those that compare equal, and drops the empty ones.
func fold[T comparable](counts []T, compare func(a, b T) int, add func(*T, T)) (sums []T) {
	var empty T
	slices.SortFunc(counts, compare)
	for _, count := range counts {
		switch last := len(sums) - 1; {
		case count == empty:
		case last >= 0 && compare(sums[last], count) == 0:
			add(&sums[last], count)
		default:
			sums = append(sums, count)
		}
	}
	return sums
}
