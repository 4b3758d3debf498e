package curves

import (
	"strings"
	"testing"

	"commbench/results"
)

func TestIPOverInfiniBandIsTCP(t *testing.T) {
	for segments, want := range map[int64]string{100: "ib0", 3: "ib0 and mlx5_0:1"} {
		counters := results.Counters{"ib0/tx_bytes": 110000, "ib0/tx_packets": 100, "mlx5_0:1/tx_bytes": 114000, "mlx5_0:1/tx_packets": 100, results.Segments: segments}
		if ports, _ := carriers([]*Size{{Bytes: 1024, Calls: 100, Points: []*results.Measurement{{}}, Traffic: results.Traffic{Hosts: map[int]results.Counters{0: counters}}}}, 0.2); strings.Join(ports, " and ") != want {
			t.Error(segments, ports)
		}
	}
}

// A launcher's own chatter on loopback must not pass for the transport of a few small calls.
func TestChatterIsNoTransport(t *testing.T) {
	c := Curve{Sizes: []*Size{{Bytes: 8, Calls: 7, Points: []*results.Measurement{{}}, Traffic: results.Traffic{Hosts: map[int]results.Counters{0: {"lo/tx_bytes": 900, "lo/tx_packets": 9}}}}}}
	if got := c.Carrier().port; got != unknownPort {
		t.Error(got)
	}
}
