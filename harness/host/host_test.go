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
	root, contents := t.TempDir(), fstest.MapFS{}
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
	root := tree(t, map[string]string{
		port + "state": "4: ACTIVE", port + "rate": "25 Gb/sec (1X EDR)", port + "counters/port_xmit_data": "100", port + "counters/symbol_error": "3",
		port + "counters/link_downed": "N/A (no PMA)", port + "hw_counters/packet_seq_err": "5", "sys/class/infiniband/mlx5_1/ports/1/state": "1: DOWN",
		"proc/self/net/snmp": "Tcp: OutSegs RetransSegs\nTcp: 90 7", "proc/self/net/netstat": "TcpExt: TCPDSACKRecvSegs\nTcpExt: 2",
	})
	if ports := root.Facts().Ports; !slices.Equal(ports, []results.Port{{Name: "mlx5_0:1", RDMA: true, Mbit: 25000, Lanes: 1}}) {
		t.Error(ports)
	}
	want := results.Counters{"mlx5_0:1/tx_bytes": 400, "mlx5_0:1/symbol_errors": 3, "mlx5_0:1/sequence_errors": 5, results.Segments: 90, results.Retransmitted: 7, results.Needless: 2}
	if got := root.Counters(); !maps.Equal(got, want) || got.Resent() != 10 {
		t.Error(got)
	}
}

func TestMemoryUnderCgroups(t *testing.T) {
	const meminfo = "MemAvailable: 1000 kB"
	for want, files := range map[int64]map[string]string{
		1024000: {"proc/meminfo": meminfo, "proc/self/cgroup": "0::/job", "sys/fs/cgroup/job/memory.max": "max"},
		700: {
			"proc/meminfo": meminfo, "proc/self/cgroup": "0::/job/step", "sys/fs/cgroup/job/memory.max": "1000",
			"sys/fs/cgroup/job/memory.current": "400", "sys/fs/cgroup/job/memory.stat": "anon 300\ninactive_file 100",
		},
		600: {"proc/meminfo": meminfo, "proc/self/cgroup": "4:memory:/job", "sys/fs/cgroup/memory/job/memory.limit_in_bytes": "1000", "sys/fs/cgroup/memory/job/memory.usage_in_bytes": "400"},
	} {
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
