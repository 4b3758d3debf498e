package rawtcp

import (
	"net/netip"
	"testing"

	"commbench/results"
)

func TestTheAddressIsThatOfThePortThatMPIUsed(t *testing.T) {
	own := &results.Host{Name: "node01", Ports: []results.Port{
		{Name: "eth0", Address: netip.MustParsePrefix("10.0.0.1/24")},
		{Name: "ib0", Address: netip.MustParsePrefix("10.1.0.1/24")},
		{Name: "mlx5_0:1", RDMA: true, Interface: "ib0"},
		{Name: "mlx5_1:1", RDMA: true},
	}}
	for carrier, want := range map[string]string{"eth0": "10.0.0.1", "mlx5_0:1": "10.1.0.1", "mlx5_1:1": ""} {
		counters := results.Counters{"eth0/tx_bytes": 900}
		counters[carrier+"/tx_bytes"] += 8 * trialWords
		got, err := busiestAddress(own, counters)
		if (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("over %s: got %v, %v", carrier, got, err)
		}
	}
}
