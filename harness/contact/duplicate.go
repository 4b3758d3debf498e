package contact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"commbench/results"
)

// Remedy says how to keep MPI from using the address.
func Remedy(d *results.DuplicateAddress) string {
	return fmt.Sprintf("Keep MPI off %s with --env %s, and set the same for your jobs. "+
		"If that does not help, look for a firewall, which would give the same silence", d.Interface, d.Setting)
}

// FindDuplicate notes an address whose holders all failed to reach each other. addresses has each rank's, with their
// interfaces, and partners says whom a rank tried. Many clusters have such an address and do not use it,
// so it is no cause unless nearly every pair that shares it failed.
func FindDuplicate(c *results.Contact, addresses []map[string]string, library results.Library, partners func(rank, ranks int) []int) {
	const nearlyAll = 0.9
	holders := map[string][]int{}
	for rank, own := range addresses {
		for address := range own {
			holders[address] = append(holders[address], rank)
		}
	}
	for _, address := range slices.Sorted(maps.Keys(holders)) {
		share := func(a, b int) bool {
			return c.Hosts[a] != c.Hosts[b] && addresses[a][address] != "" && addresses[b][address] != ""
		}
		var tried, failed float64
		var hosts []string
		for _, rank := range holders[address] {
			hosts = append(hosts, c.Hosts[rank])
		}
		hosts = slices.Compact(slices.Sorted(slices.Values(hosts)))
		if len(hosts) < 2 {
			continue
		}
		for _, rank := range holders[address] {
			for _, partner := range partners(rank, len(c.Hosts)) {
				if rank < partner && share(rank, partner) {
					tried++
				}
			}
		}
		for _, f := range c.Failures {
			if share(f.A, f.B) && f.Passed == 0 {
				failed++
			}
		}
		if failed > 0 && failed >= nearlyAll*tried {
			own := addresses[holders[address][0]]
			c.Duplicate = &results.DuplicateAddress{Address: address, Interface: own[address], Hosts: hosts, Setting: avoiding(library, own[address], own)}
			return
		}
	}
}

// avoiding returns the setting that keeps a library off one of a host's interfaces.
func avoiding(library results.Library, shunned string, interfaces map[string]string) string {
	others := append(slices.Sorted(maps.Values(interfaces)), "INTERFACE")
	others = slices.DeleteFunc(others, func(name string) bool { return name == shunned })
	switch {
	case strings.HasPrefix(library.Version, "Open MPI"):
		return "OMPI_MCA_btl_tcp_if_exclude=lo," + shunned
	case strings.Contains(library.Device, "ucx"):
		return "UCX_NET_DEVICES=" + others[0]
	case strings.HasPrefix(library.Device, "ch3"):
		return "HYDRA_IFACE=" + others[0]
	}
	return "FI_TCP_IFACE=" + others[0]
}
