package fabric

import (
	"cmp"
	"slices"
	"strings"

	"commbench/results"
)

// PortName names one end of a cable, as in "leaf2 port 6".
func PortName(w *results.Wiring, end results.SwitchPort) string {
	return w.Switches[end.Switch] + " port " + end.Port
}

// CableName names a cable by both its ends, in the order of their names.
func CableName(w *results.Wiring, cable int) string {
	ends := w.Cables[cable].Ends
	first, second := PortName(w, ends[0]), PortName(w, ends[1])
	return min(first, second) + " - " + max(first, second)
}

// Leaves lists the hosts of each switch. A host with several adapters counts as being where its first device is,
// so that all hosts are grouped by the same rail.
func Leaves(w *results.Wiring) []results.Group {
	first := map[string]results.Adapter{}
	for _, adapter := range w.Adapters {
		other, seen := first[adapter.Host]
		if adapter.Host != "" && (!seen || CompareDevices(adapter, other) < 0) {
			first[adapter.Host] = adapter
		}
	}
	hostsOf := make([][]string, len(w.Switches))
	for host, adapter := range first {
		hostsOf[adapter.At.Switch] = append(hostsOf[adapter.At.Switch], host)
	}
	var leaves []results.Group
	for i, hosts := range hostsOf {
		if hosts != nil {
			slices.SortFunc(hosts, compareNumbered)
			leaves = append(leaves, results.Group{Name: w.Switches[i], Hosts: hosts})
		}
	}
	slices.SortFunc(leaves, func(a, b results.Group) int { return compareNumbered(a.Name, b.Name) })
	return leaves
}

// CompareDevices orders the adapters of one host.
func CompareDevices(a, b results.Adapter) int {
	return cmp.Or(compareNumbered(a.Device, b.Device), a.Port-b.Port)
}

// compareNumbered puts mlx5_2 before mlx5_10.
func compareNumbered(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }
