package results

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
	// Lacks lists the MPI functions that some kernel needs, and that the host's library does not have.
	Lacks []string `json:"lacks,omitempty"`
}

// A Port is an active network interface or RDMA port.
type Port struct {
	Name string `json:"name"`
	RDMA bool   `json:"rdma,omitempty"`
	MTU  int    `json:"mtu,omitempty"`
	// Mbit is the link speed, or 0 where the port is virtual and its speed a fiction.
	Mbit int64 `json:"mbit,omitempty"`
	// Lanes is an RDMA link's width.
	Lanes int `json:"lanes,omitempty"`
	// NUMA is the node that the port's adapter is attached to, or nil where that is not known.
	NUMA *int `json:"numa_node,omitempty"`
	// CountsResends says that an RDMA port has the resend counters that commbench knows.
	CountsResends bool `json:"counts_resends,omitempty"`
}
