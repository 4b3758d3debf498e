package results

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Host holds the facts of one host.
type Host struct {
	Name string `json:"name"`
	// Machine is the same for hosts that share a kernel, and so their cores and memory.
	Machine string  `json:"machine"`
	Kernel  string  `json:"kernel"`
	Clock   string  `json:"clock"`
	Cores   int     `json:"cores"`
	Memory  int64   `json:"memory_available"`
	Library Library `json:"library"`
	Ports   []Port  `json:"ports,omitempty"`
	// FreeShm is the room in /dev/shm before MPI started, in bytes, or nil where that is not known.
	FreeShm *int64 `json:"free_shm,omitempty"`
	// NoCrossMemory says that process_vm_readv is forbidden, with which libraries copy between ranks in one step.
	NoCrossMemory bool `json:"no_cross_memory,omitempty"`
	// UptimeS is how long it has been running, which is about how long its ports have counted errors.
	UptimeS float64 `json:"uptime_s,omitempty"`
	// Errors has the error counters that were above zero when the ranks started.
	Errors Counters `json:"errors,omitempty"`
	// Lacks lists the MPI functions that some kernel needs, and that the host's library does not have.
	Lacks []string `json:"lacks,omitempty"`
	// GPUs are those that hold its ranks' buffers.
	GPUs []GPU `json:"gpus,omitempty"`
}

// A GPU holds the buffers of some ranks.
type GPU struct {
	// ID is its PCI address, or else its number among the GPUs that the ranks could see.
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// NUMA is the node that it is attached to, or nil where that is not known.
	NUMA *int `json:"numa_node,omitempty"`
	// Memory is how many bytes were free once MPI had started, or nil where that is not known.
	Memory *int64 `json:"memory_available,omitempty"`
	// Ranks are in rising order.
	Ranks []int `json:"ranks"`
}

// A Port is a network interface or an RDMA port.
type Port struct {
	Name string `json:"name"`
	RDMA bool   `json:"rdma,omitempty"`
	// Down says that the port is not active. Its speed and width are then unknown.
	Down bool `json:"down,omitempty"`
	// Fabric is empty for an Ethernet interface, and for a port in a file of format 1.
	Fabric Fabric `json:"fabric,omitempty"`
	// Driver is empty for an interface that has no device of its own, such as a bond or a bridge.
	Driver string `json:"driver,omitempty"`
	// GUID is the node GUID of an InfiniBand port's adapter, as 16 hexadecimal digits.
	GUID string `json:"guid,omitempty"`
	// MTU is that of an interface, or of the interface beneath an RDMA port on Ethernet.
	MTU int `json:"mtu,omitempty"`
	// Mbit is the link speed, or 0 where the port is virtual and its speed a fiction.
	Mbit int64 `json:"mbit,omitempty"`
	// Lanes is an RDMA link's width.
	Lanes int `json:"lanes,omitempty"`
	// Address is an interface's first IPv4 address, with the length of its prefix.
	Address netip.Prefix `json:"address,omitzero"`
	// Interface is the one that shares an RDMA port's cable.
	Interface string `json:"interface,omitempty"`
	// Lower lists the interfaces right beneath an interface: a bond's members, or a VLAN's parent.
	Lower []string `json:"lower,omitempty"`
	// NUMA is the node that the port's adapter is attached to, or nil where that is not known.
	NUMA *int `json:"numa_node,omitempty"`
	// PCIe is the link that the adapter has negotiated, and MaxPCIe the best that it could.
	PCIe    PCIeLink `json:"pcie,omitzero"`
	MaxPCIe PCIeLink `json:"max_pcie,omitzero"`
	// CountsResends says that an RDMA port has counters that show MPI's resent packets.
	CountsResends bool `json:"counts_resends,omitempty"`
	// NoErrorCounters says that nothing shows the errors on an RDMA port's link.
	NoErrorCounters bool `json:"no_error_counters,omitempty"`
	// Stuck names the error counters that have reached their maximum, and can rise no further.
	Stuck []string `json:"stuck_counters,omitempty"`
}

// SoftRoCE is the driver that does RoCE in software, on any Ethernet interface.
const SoftRoCE = "rxe"

// A Fabric is a kind of network.
type Fabric string

// The fabrics.
const (
	InfiniBand Fabric = "InfiniBand"
	IPoIB      Fabric = "IPoIB"
	RoCE       Fabric = "RoCE"
	IWARP      Fabric = "iWARP"
	OmniPath   Fabric = "Omni-Path"
	EFA        Fabric = "EFA"
	Slingshot  Fabric = "Slingshot"
)

// OnEthernet reports whether an RDMA port of this fabric sends its packets through an Ethernet interface.
func (f Fabric) OnEthernet() bool { return f == RoCE || f == IWARP }

// A PCIeLink joins an adapter to its host. It is zero where it is not known.
type PCIeLink struct {
	Lanes int `json:"lanes"`
	// GTPerS is the speed of each lane, in billions of transfers a second.
	GTPerS float64 `json:"gt_per_s"`
}

// Port returns the host's port of that name, or a port without a name.
func (h *Host) Port(name string) Port {
	i := slices.IndexFunc(h.Ports, func(port Port) bool { return port.Name == name })
	if i < 0 {
		return Port{}
	}
	return h.Ports[i]
}

// AddToGPU notes that a rank uses the GPU which it has described. Ranks must come in rising order.
func (h *Host) AddToGPU(rank int, described *GPU) {
	i := slices.IndexFunc(h.GPUs, func(known GPU) bool { return known.ID == described.ID })
	if i < 0 {
		i = len(h.GPUs)
		h.GPUs = append(h.GPUs, *described)
	}
	known := &h.GPUs[i]
	known.Ranks = append(known.Ranks, rank)
	if known.Memory != nil && described.Memory != nil {
		known.Memory = new(min(*known.Memory, *described.Memory))
	}
}

// GPUOf returns the GPU that holds the buffers of one of the host's ranks, or nil.
func (h *Host) GPUOf(rank int) *GPU {
	for i := range h.GPUs {
		if _, found := slices.BinarySearch(h.GPUs[i].Ranks, rank); found {
			return &h.GPUs[i]
		}
	}
	return nil
}

// PortSet describes the active ports that could be rails. It is the same on hosts that have the same ones.
func (h *Host) PortSet() string {
	var set strings.Builder
	for _, port := range h.Ports {
		if !port.Down && (port.RDMA || port.Address.IsValid()) {
			fmt.Fprintf(&set, "%s=%d ", port.Name, port.Mbit)
		}
	}
	return set.String()
}

// Beneath names the interfaces that a port's packets pass through on their way to the cable.
func (h *Host) Beneath(port Port) []string {
	names := slices.Clone(port.Lower)
	if port.Fabric.OnEthernet() && port.Interface != "" {
		names = append(names, port.Interface)
	}
	for i := 0; i < len(names); i++ {
		for _, lower := range h.Port(names[i]).Lower {
			if !slices.Contains(names, lower) {
				names = append(names, lower)
			}
		}
	}
	return names
}
