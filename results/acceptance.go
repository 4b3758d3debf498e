package results

// Acceptance is what an acceptance run was asked to judge, and by what.
type Acceptance struct {
	Hosts []string `json:"hosts,omitempty"`
	// Switches lists the hosts of each leaf switch, where the user gave a topology.
	Switches []Group `json:"switches,omitempty"`
	Limits   Limits  `json:"limits"`
}

// A Group is a set of hosts that share an uplink.
type Group struct {
	Name  string   `json:"name"`
	Hosts []string `json:"hosts"`
}

// Limits are absolute demands on a cluster. A zero or nil field demands nothing.
type Limits struct {
	MinMBPerS          float64  `json:"min_mb_per_s,omitempty"`
	MaxLatencyUs       float64  `json:"max_latency_us,omitempty"`
	MinUplinkMBPerS    float64  `json:"min_uplink_mb_per_s,omitempty"`
	MaxLoadStallsShare *float64 `json:"max_load_stalls_share,omitempty"`
	MTU                int      `json:"mtu,omitempty"`
	// A baseline's demands are on the typical link alone.
	TypicalMBPerS    float64 `json:"typical_mb_per_s,omitempty"`
	TypicalLatencyUs float64 `json:"typical_latency_us,omitempty"`
}
