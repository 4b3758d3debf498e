package contact

import (
	"maps"
	"slices"

	"commbench/results"
	"commbench/results/words"
)

// FindDuplicate sets c.Duplicate if several hosts have the same address, and nearly all failed to reach each other.
// addresses maps each rank's addresses to their interfaces, and partners says which ranks a rank tried.
func FindDuplicate(
	c *results.Contact, addresses []map[string]string, library results.Library, partners func(rank, ranks int) []int,
) {
	holders := map[string][]int{}
	for rank, own := range addresses {
		for address := range own {
			holders[address] = append(holders[address], rank)
		}
	}
	for _, address := range slices.Sorted(maps.Keys(holders)) {
		ranks := holders[address]
		hosts := hostsOf(c, ranks)
		if len(hosts) < 2 {
			continue
		}
		share := func(a, b int) bool {
			return c.Hosts[a] != c.Hosts[b] && addresses[a][address] != "" && addresses[b][address] != ""
		}
		tried := countTried(ranks, len(c.Hosts), partners, share)
		failed := countUnanswered(c.Failures, share)
		if failed == 0 || float64(failed) < duplicateFailedShare*float64(tried) {
			continue
		}
		interfaces := addresses[ranks[0]]
		c.Duplicate = &results.DuplicateAddress{
			Address:   address,
			Interface: interfaces[address],
			Hosts:     hosts,
			Setting:   settingToAvoid(library, interfaces[address], interfaces),
		}
		return
	}
}

func hostsOf(c *results.Contact, ranks []int) []string {
	var hosts []string
	for _, rank := range ranks {
		hosts = append(hosts, c.Hosts[rank])
	}
	return words.Distinct(hosts)
}

// countTried counts the pairs that share an address and tried each other, given the ranks that hold the address.
func countTried(holders []int, ranks int, partners func(rank, ranks int) []int, share func(a, b int) bool) int {
	tried := 0
	for _, rank := range holders {
		for _, partner := range partners(rank, ranks) {
			if rank < partner && share(rank, partner) {
				tried++
			}
		}
	}
	return tried
}

// countUnanswered counts the pairs that share an address, and between which nothing passed.
func countUnanswered(failures []results.ContactFailure, share func(a, b int) bool) int {
	unanswered := 0
	for _, failure := range failures {
		if share(failure.A, failure.B) && failure.Passed == 0 {
			unanswered++
		}
	}
	return unanswered
}

// settingToAvoid returns the variable that keeps a library off one of a host's interfaces.
// Only Open MPI can be told which interface to leave out. The others are told which one to use.
func settingToAvoid(library results.Library, avoided string, interfaces map[string]string) string {
	other := otherInterface(avoided, interfaces)
	switch {
	case library.IsOpenMPI():
		return "OMPI_MCA_btl_tcp_if_exclude=lo," + avoided
	case library.UsesUCX():
		return "UCX_NET_DEVICES=" + other
	case library.IsCH3():
		return "HYDRA_IFACE=" + other
	}
	return "FI_TCP_IFACE=" + other
}

// otherInterface names another of a host's interfaces, or else a placeholder for the user to fill in.
func otherInterface(avoided string, interfaces map[string]string) string {
	for _, name := range slices.Sorted(maps.Values(interfaces)) {
		if name != avoided {
			return name
		}
	}
	return "INTERFACE"
}
