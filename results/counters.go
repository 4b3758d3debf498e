package results

import "strings"

// Counters maps "source/name" to how far that counter rose. A source is an
// interface, an RDMA port such as "mlx5_0:1", or "tcp". Zeros are left out.
type Counters map[string]int64

// The counters that more than one package names.
const (
	TxBytes   = "tx_bytes"
	RxBytes   = "rx_bytes"
	TxPackets = "tx_packets"
	// Retransmitted counts TCP segments sent again.
	Retransmitted = "tcp/retransmitted"
	// Needless counts those that the receiver then said it already had.
	Needless = "tcp/retransmitted_needlessly"
	Loopback = "lo"
)

// SplitCounter divides a key of Counters into its source and name.
func SplitCounter(key string) (source, name string) {
	source, name, _ = strings.Cut(key, "/")
	return source, name
}

// Since returns how far each counter rose after an earlier reading.
// One that fell was reset or wrapped, and one that is new has no start: neither says anything.
func (c Counters) Since(earlier Counters) Counters {
	rise := Counters{}
	for key, now := range c {
		if before, known := earlier[key]; known && now > before {
			rise[key] = now - before
		}
	}
	return rise
}

// Plus adds other to c, which may be nil, and returns the sum.
func (c Counters) Plus(other Counters) Counters {
	if c == nil && len(other) > 0 {
		c = Counters{}
	}
	for key, rise := range other {
		c[key] += rise
	}
	return c
}

// Traffic is what the counters showed during a step.
type Traffic struct {
	// Hosts is keyed by the index in Start.Hosts.
	Hosts map[int]Counters `json:"counters,omitempty"`
	// Switch holds the counters that the site's own command printed.
	Switch Counters `json:"switch_counters,omitempty"`
}

// Add adds the counters of another step of the same launch.
func (t *Traffic) Add(other Traffic) {
	for host, counters := range other.Hosts {
		if t.Hosts == nil {
			t.Hosts = map[int]Counters{}
		}
		t.Hosts[host] = t.Hosts[host].Plus(counters)
	}
	t.Switch = t.Switch.Plus(other.Switch)
}
