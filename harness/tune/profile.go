package tune

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"commbench/harness/curves/sweep"
	"commbench/harness/notation"
	"commbench/harness/plan"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/words"
)

// Wanted is what an application needs tuned.
type Wanted struct {
	Targets []Target
	// Placement is where the application's ranks go.
	Placement plan.Placement
	Untested  []string
}

// FromProfile picks the collectives and sizes that an application spends its time in, on the hosts that the user gave.
func FromProfile(profile *results.Profile, given plan.Placement) (w Wanted, err error) {
	profile = profile.SwitchedOn()
	w.Placement, err = placeAsProfiled(profile, given)
	if err != nil {
		return w, err
	}
	for _, use := range weightiest(usesIn(profile), profile.Timed) {
		kernel := kernelOf(use.Function)
		if kernel == nil {
			w.Untested = append(w.Untested, use.Function+", which tune has no settings for")
			continue
		}
		layouts, err := layoutsOf(use.Ranks, w.Placement)
		if err != nil {
			return w, err
		}
		for _, layout := range layouts {
			w.Targets = append(w.Targets, Target{Kernel: kernel, Layout: layout, Sizes: sizesOf(use)})
		}
	}
	w.Untested = words.Distinct(w.Untested)
	if w.Targets == nil {
		return w, errors.New("the application spends no time in a blocking collective, so there is nothing to tune. " +
			"For its other messages, try the eager limit with 'commbench tune pingpong'")
	}
	return w, nil
}

// placeAsProfiled puts as many ranks on as many hosts as the profiled run had.
func placeAsProfiled(profile *results.Profile, given plan.Placement) (plan.Placement, error) {
	var hosts []string
	for _, rank := range profile.Seen {
		hosts = append(hosts, rank.Host)
	}
	hosts = words.Distinct(hosts)
	placement := plan.Placement{Hosts: given.Hosts[:min(len(given.Hosts), len(hosts))], Ranks: []int{profile.Ranks}}
	switch {
	case given.Ranks != nil && !slices.Equal(given.Ranks, placement.Ranks):
		return given, fmt.Errorf("the profile has %d ranks, and its sizes hold for that many: leave -n out",
			profile.Ranks)
	case given.Slots != nil || given.PPN != nil:
		return given, errors.New("the profile says how many ranks each host has: leave --ppn and :N out")
	case max(1, len(given.Hosts)) < len(hosts):
		return given, fmt.Errorf("the application ran on %d hosts (%s): give as many with --hosts",
			len(hosts), notation.Compress(hosts))
	}
	return placement, nil
}

// layoutsOf returns where a communicator's ranks may be. A profile does not say, so one that is smaller than the world
// is tuned both with neighbouring ranks, and spread over all the hosts.
func layoutsOf(ranks int, world plan.Placement) ([]plan.Layout, error) {
	spread := plan.Placement{Hosts: world.Hosts, Ranks: []int{ranks}}
	layouts, err := sweep.EachLayout(spread, 0)
	if err != nil || ranks >= world.Ranks[0] {
		return layouts, err
	}
	packed := spread
	packed.PPN = []int{plan.CeilDiv(world.Ranks[0], max(1, len(world.Hosts)))}
	more, err := sweep.EachLayout(packed, 0)
	return append(layouts, more...), err
}

func kernelOf(function string) *catalog.Kernel {
	for _, kernel := range catalog.All {
		if kernel.IsCollective() && strings.EqualFold(kernel.Needs[0], strings.TrimSuffix(function, "_c")) {
			return kernel
		}
	}
	return nil
}

// usesIn sums the ranks' counts of each collective, size and communicator size.
func usesIn(profile *results.Profile) []results.CollectiveCount {
	sums := map[results.CollectiveCount]results.CollectiveCount{}
	for _, rank := range profile.Seen {
		for _, count := range rank.Collectives {
			key := results.CollectiveCount{Function: count.Function, Ranks: count.Ranks, Bits: count.Bits}
			count.Calls += sums[key].Calls
			count.Bytes += sums[key].Bytes
			count.Seconds += sums[key].Seconds
			sums[key] = count
		}
	}
	if len(sums) == 0 {
		return meanUsesIn(profile)
	}
	return slices.Collect(maps.Values(sums))
}

// meanUsesIn serves a profile that has only each function's totals. It takes the world, and the mean size.
func meanUsesIn(profile *results.Profile) (uses []results.CollectiveCount) {
	sums := map[string]results.CollectiveCount{}
	for _, rank := range profile.Seen {
		for _, function := range rank.Functions {
			sum := sums[function.Name]
			sum.Calls += function.Calls
			sum.Bytes += function.Bytes
			sum.Seconds += function.Seconds
			sums[function.Name] = sum
		}
	}
	for name, use := range sums {
		if kernelOf(name) == nil || use.Calls == 0 || profile.Ranks < 2 {
			continue
		}
		use.Function, use.Ranks = name, profile.Ranks
		use.Bytes = int64(float64(use.Bytes) / blocksSent(name, float64(profile.Ranks)))
		use.Bits = bits.Len64(uint64(use.Bytes / use.Calls))
		uses = append(uses, use)
	}
	return uses
}

// blocksSent is how many blocks a profile counts as a rank's payload in one call, on average over the ranks.
func blocksSent(function string, ranks float64) float64 {
	switch {
	case strings.HasPrefix(function, "MPI_Allreduce"):
		return 1
	case strings.HasPrefix(function, "MPI_All"), strings.HasPrefix(function, "MPI_Reduce_scatter"):
		return ranks - 1
	}
	return (ranks - 1) / ranks
}

// weightiest returns the uses that take a share of the time in collectives, the largest first.
func weightiest(uses []results.CollectiveCount, timed bool) []results.CollectiveCount {
	weight := func(use results.CollectiveCount) float64 {
		if timed {
			return use.Seconds
		}
		return float64(use.Bytes) + callBytes*float64(use.Calls)
	}
	uses = slices.DeleteFunc(uses, func(use results.CollectiveCount) bool { return use.Ranks < 2 || use.Calls == 0 })
	slices.SortFunc(uses, func(a, b results.CollectiveCount) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(a.Function, b.Function), a.Bits-b.Bits)
	})
	var total, taken float64
	for _, use := range uses {
		total += weight(use)
	}
	for i, use := range uses {
		if taken >= coveredShare*total && weight(use) < leastShare*total {
			return uses[:i]
		}
		taken += weight(use)
	}
	return uses
}

// sizesOf returns the sizes that stand for a use. Its blocks lie between two powers of two,
// and are known to be all the same only if their mean is the lower one.
func sizesOf(use results.CollectiveCount) []int64 {
	mean, lowest := use.Bytes/use.Calls, int64(1)<<use.Bits/2
	if mean == lowest {
		return []int64{mean}
	}
	return []int64{lowest, mean, 2 * lowest}
}
