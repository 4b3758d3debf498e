package host

import (
	"maps"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"commbench/results"
)

func tree(t *testing.T, files map[string]string) Root {
	root := t.TempDir()
	contents := fstest.MapFS{}
	for name, content := range files {
		contents[name] = &fstest.MapFile{Data: []byte(content + "\n")}
	}
	if err := os.CopyFS(root, contents); err != nil {
		t.Fatal(err)
	}
	return Root(root)
}

// The tree is made up, after the kernel's Documentation/ABI/stable/sysfs-class-infiniband.
func TestRDMAPorts(t *testing.T) {
	const port = "sys/class/infiniband/mlx5_0/ports/1/"
	const downPort = "sys/class/infiniband/mlx5_1/ports/1/"
	root := tree(t, map[string]string{
		port + "state":                      "4: ACTIVE",
		port + "rate":                       "25 Gb/sec (1X EDR)",
		port + "counters/port_xmit_data":    "100",
		port + "counters/symbol_error":      "3",
		port + "counters/link_downed":       "N/A (no PMA)",
		port + "hw_counters/packet_seq_err": "5",
		downPort + "state":                  "1: DOWN",
		"proc/self/net/snmp":                "Tcp: OutSegs RetransSegs\nTcp: 90 7",
		"proc/self/net/netstat":             "TcpExt: TCPDSACKRecvSegs\nTcpExt: 2",
	})
	wantPorts := []results.Port{{Name: "mlx5_0:1", RDMA: true, Mbit: 25000, Lanes: 1}}
	if ports := root.Facts().Ports; !slices.Equal(ports, wantPorts) {
		t.Error(ports)
	}
	want := results.Counters{
		"mlx5_0:1/tx_bytes":        400,
		"mlx5_0:1/symbol_errors":   3,
		"mlx5_0:1/sequence_errors": 5,
		results.Segments:           90,
		results.Retransmitted:      7,
		results.Needless:           2,
	}
	if got := root.Counters(); !maps.Equal(got, want) || got.Resent() != 10 {
		t.Error(got)
	}
}

func TestMemoryUnderCgroups(t *testing.T) {
	for want, files := range map[int64]map[string]string{
		1024000: {
			"proc/self/cgroup":             "0::/job",
			"sys/fs/cgroup/job/memory.max": "max",
		},
		700: {
			"proc/self/cgroup":                 "0::/job/step",
			"sys/fs/cgroup/job/memory.max":     "1000",
			"sys/fs/cgroup/job/memory.current": "400",
			"sys/fs/cgroup/job/memory.stat":    "anon 300\ninactive_file 100",
		},
		600: {
			"proc/self/cgroup": "4:memory:/job",
			"sys/fs/cgroup/memory/job/memory.limit_in_bytes": "1000",
			"sys/fs/cgroup/memory/job/memory.usage_in_bytes": "400",
		},
		500: {
			"proc/self/cgroup":         "3:cpu:/job\n0::/job",
			"sys/fs/cgroup/memory.max": "500",
		},
	} {
		files["proc/meminfo"] = "MemAvailable: 1000 kB"
		if got := tree(t, files).Memory(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestOnlyAPortWithKnownCountersCountsResends(t *testing.T) {
	const mlx5, efa = "sys/class/infiniband/mlx5_0/ports/1/", "sys/class/infiniband/rdmap0/ports/1/"
	root := tree(t, map[string]string{mlx5 + "state": "4: ACTIVE", mlx5 + ackTimeouts: "0", efa + "state": "4: ACTIVE"})
	if ports := root.Facts().Ports; !ports[0].CountsResends || ports[1].CountsResends {
		t.Error(ports)
	}
}

func TestOnlyARealInterfaceHasASpeed(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"eth0", "eth1", "veth0"} {
		files["sys/class/net/"+name+"/operstate"] = "up"
		files["sys/class/net/"+name+"/speed"] = "10000"
		files["sys/class/net/"+name+"/device/vendor"] = "0"
	}
	root := tree(t, files)
	for name, driver := range map[string]string{"eth0": "ixgbe", "eth1": "virtio_net"} {
		if err := os.Symlink("../"+driver, root.path("sys/class/net", name, "device/driver")); err != nil {
			t.Fatal(err)
		}
	}
	want := []results.Port{{Name: "eth0", Mbit: 10000}, {Name: "eth1"}, {Name: "veth0"}}
	if ports := root.Facts().Ports; !slices.Equal(ports, want) {
		t.Error(ports)
	}
}

func TestPairsTakesTheUsualForms(t *testing.T) {
	got := Pairs("# drops 1\nport 7 drops: 12\na=3\nb,4\r\n5\nc many\n")
	if !maps.Equal(got, results.Counters{"port 7 drops": 12, "a": 3, "b": 4}) {
		t.Error(got)
	}
}

func TestAPortCarriesIPIfAnInterfaceSentAsMuchTCP(t *testing.T) {
	for _, c := range []struct {
		bytes, segments int64
		want            bool
	}{
		{800, 50, true}, {1100, 50, true}, {799, 50, false}, {1101, 50, false}, {1000, 49, false},
	} {
		counters := results.Counters{
			"mlx5_0:1/tx_bytes": 1000,
			"lo/tx_bytes":       1000,
			"ib0/tx_bytes":      c.bytes,
			"ib0/tx_packets":    100,
			results.Segments:    c.segments,
		}
		if CarriesIP(counters, "mlx5_0:1") != c.want || CarriesIP(counters, "ib0") {
			t.Errorf("%+v", c)
		}
	}
}
