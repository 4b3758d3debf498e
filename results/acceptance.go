package results

// Acceptance is what an acceptance run was asked to judge, and by what.
type Acceptance struct {
	Hosts []string `json:"hosts,omitempty"`
	// Switches lists the hosts of each leaf switch, where the user gave a topology.
	Switches []Group `json:"switches,omitempty"`
	// Wiring is set where the topology or the routes list the cables.
	Wiring *Wiring `json:"wiring,omitempty"`
	Limits Limits  `json:"limits"`
}

// The purposes of the steps that test the cables between switches.
const (
	PurposeCable        Purpose = "cable"         // pairs whose paths together cross every cable
	PurposeCableRetest  Purpose = "cable-retest"  // a path that confirms or clears a suspect cable
	PurposeCableControl Purpose = "cable-control" // a healthy path, to compare the retests before it with
)

// IsForCables reports whether a step was planned from the routes, to test cables and not hosts.
func (p Purpose) IsForCables() bool {
	return p == PurposeCable || p == PurposeCableRetest || p == PurposeCableControl
}

func (a *Acceptance) valid() bool { return a.Wiring == nil || a.Wiring.valid() }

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
