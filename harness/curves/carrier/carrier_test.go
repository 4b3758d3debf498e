package carrier

import (
	"testing"

	"commbench/results"
)

// load is that many calls of one size, of which each of the ports sent every byte.
func load(bytes, calls int64, ports ...string) Load {
	counters := results.Counters{}
	for _, port := range ports {
		counters[port+"/"+results.TxBytes] = calls * (bytes + 100)
		counters[port+"/"+results.TxPackets] = calls
	}
	return Load{Bytes: bytes, Calls: calls, Traffic: results.Traffic{Hosts: map[int]results.Counters{0: counters}}}
}

func TestWithinAHost(t *testing.T) {
	for name, test := range map[string]struct {
		loads []Load
		want  string
	}{
		"no port counted":          {[]Load{load(8, 500)}, "shared memory"},
		"loopback at all sizes":    {[]Load{load(8, 500, "lo"), load(4096, 500, "lo")}, "lo"},
		"loopback for large ones":  {[]Load{load(8, 500), load(4096, 500, "lo")}, "shared memory and lo"},
		"a launcher's own traffic": {[]Load{load(8, 7, "lo")}, "unknown"},
		"the same, at one size":    {[]Load{load(8, 500), load(16, 7, "lo")}, "shared memory"},
	} {
		if got := Identify(results.IntraNode, test.loads...).Name(); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestThePhraseSaysFromWhichSizeAPortIsUsed(t *testing.T) {
	got := Identify(results.IntraNode, load(8, 500), load(4096, 500, "lo")).Phrase()
	if got != "through shared memory, and from 4 KiB on over loopback (lo)" {
		t.Error(got)
	}
}

func TestBetweenHosts(t *testing.T) {
	for want, test := range map[string]struct {
		ports   []string
		overTCP bool
	}{
		"unknown":       {ports: []string{"lo"}},
		"eth0 and eth1": {ports: []string{"eth1", "lo", "eth0"}, overTCP: true},
		"mlx5_0:1":      {ports: []string{"mlx5_0:1"}},
	} {
		got := Identify(results.InterNode, load(1024, 100, test.ports...))
		if got.Name() != want || got.OverTCP() != test.overTCP {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestIPOverInfiniBandIsTCP(t *testing.T) {
	for segments, want := range map[int64]string{100: "ib0", 3: "mlx5_0:1"} {
		both := load(1024, 100, "ib0", "mlx5_0:1")
		both.Traffic.Hosts[0][results.Segments] = segments
		if got := Identify(results.InterNode, both).Name(); got != want {
			t.Errorf("with %d TCP segments: got %q, want %q", segments, got, want)
		}
	}
}

func TestSoftRoCEIsNamedAndNotItsInterface(t *testing.T) {
	host := &results.Host{Ports: []results.Port{{Name: "eth1"}, {Name: "rxe1:1", RDMA: true, Fabric: results.RoCE}}}
	got := Identify(results.InterNode, load(4096, 500, "eth1", "rxe1:1")).On(host).Phrase()
	if got != "over RoCE (rxe1:1)" {
		t.Error(got)
	}
}

func TestAPortAndAnInterfaceCountTheSameTrafficOnce(t *testing.T) {
	for _, c := range []struct {
		bytes, segments int64
		port, netdev    bool
	}{
		{800, 50, true, false},
		{1100, 50, true, false},
		{799, 50, false, false},
		{1101, 50, false, false},
		{1000, 49, false, true},
	} {
		counters := results.Counters{
			"mlx5_0:1/tx_bytes": 1000,
			"lo/tx_bytes":       1000,
			"ib0/tx_bytes":      c.bytes,
			"ib0/tx_packets":    100,
			results.Segments:    c.segments,
		}
		if CountedTwice(counters, "mlx5_0:1") != c.port || CountedTwice(counters, "ib0") != c.netdev {
			t.Errorf("%+v", c)
		}
	}
}
