package results

import (
	"slices"
	"strings"
)

// Counters maps "source/name" to how far that counter rose. A source is an
// interface, an RDMA port such as "mlx5_0:1", or "tcp". Zeros are left out.
type Counters map[string]int64

// The counters of an interface or RDMA port.
const (
	TxBytes         = "tx_bytes"
	RxBytes         = "rx_bytes"
	TxPackets       = "tx_packets"
	TxDropped       = "tx_dropped"
	RxDropped       = "rx_dropped"
	RxOverruns      = "rx_overruns"
	QueueDrops      = "queue_drops"
	PauseFrames     = "pause_frames"
	TxErrors        = "tx_errors"
	RxErrors        = "rx_errors"
	SymbolErrors    = "symbol_errors"
	IntegrityErrors = "link_integrity_errors"
	Recoveries      = "link_recoveries"
	Flaps           = "link_flaps"
	SequenceErrors  = "sequence_errors"
	AckTimeouts     = "ack_timeouts"
	ResentPackets   = "resent_packets"
)

// ErrorCounters show that a link damages what it carries, or goes down.
var ErrorCounters = []string{SymbolErrors, IntegrityErrors, Recoveries, Flaps, RxErrors, TxErrors}

// ResendCounters show that an RDMA port had to send something again.
var ResendCounters = []string{SequenceErrors, AckTimeouts, ResentPackets}

// TCP's counters, in segments. Needless ones were sent again, and the receiver then said that it had them already.
const (
	Segments      = "tcp/segments"
	Retransmitted = "tcp/retransmitted"
	Needless      = "tcp/retransmitted_needlessly"
)

// Loopback is the source that counts traffic from a host to itself.
const Loopback = "lo"

// CountsVolume reports whether a counter rises with any traffic, and not only with trouble.
func CountsVolume(key string) bool {
	_, name := SplitCounter(key)
	return key == Segments || name == TxBytes || name == RxBytes || name == TxPackets
}

// IsRDMA tells an RDMA port from an interface, whose name cannot have a colon.
func IsRDMA(port string) bool { return strings.Contains(port, ":") }

// ResentByTCP returns how many segments a host had to send again.
func (c Counters) ResentByTCP() int64 { return max(0, c[Retransmitted]-c[Needless]) }

// Resent returns how many segments or RDMA packets a host had to send again.
func (c Counters) Resent() int64 {
	resent := c.ResentByTCP()
	for key, rise := range c {
		if _, name := SplitCounter(key); slices.Contains(ResendCounters, name) {
			resent += rise
		}
	}
	return resent
}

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

// Resent returns how much all hosts had to send again.
func (t *Traffic) Resent() (resent int64) {
	for _, counters := range t.Hosts {
		resent += counters.Resent()
	}
	return resent
}
