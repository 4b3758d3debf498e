package host

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"commbench/results"
)

// The trees are made up, after the kernel's Documentation/ABI and each driver's source.

func link(t *testing.T, root Root, path, target string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(root.path(path)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("../"+target, root.path(path)); err != nil {
		t.Fatal(err)
	}
}

func TestAnInfiniBandHost(t *testing.T) {
	const device = "sys/class/infiniband/mlx5_0/"
	const port = device + "ports/1/"
	const downPort = "sys/class/infiniband/mlx5_1/ports/1/"
	root := tree(t, map[string]string{
		device + "node_guid":                 "b859:9f03:00d4:0a1c",
		device + "device/numa_node":          "1",
		device + "device/current_link_width": "8",
		device + "device/current_link_speed": "16.0 GT/s PCIe",
		device + "device/max_link_width":     "16",
		device + "device/max_link_speed":     "16.0 GT/s PCIe",
		device + "device/net/ib0/dev_port":   "0",
		port + "state":                       "4: ACTIVE",
		port + "link_layer":                  "InfiniBand",
		port + "rate":                        "25 Gb/sec (1X EDR)",
		port + "counters/port_xmit_data":     "100",
		port + "counters/symbol_error":       "65535",
		port + "counters/link_downed":        "N/A (no PMA)",
		port + "hw_counters/packet_seq_err":  "5",
		downPort + "state":                   "1: DOWN",
		downPort + "rate":                    "10 Gb/sec (4X SDR)",
		"sys/class/net/ib0/operstate":        "up",
		"sys/class/net/ib0/type":             "32",
		"sys/class/net/ib0/mtu":              "2044",
		"proc/self/net/snmp":                 "Tcp: OutSegs RetransSegs\nTcp: 90 7",
		"proc/self/net/netstat":              "TcpExt: TCPDSACKRecvSegs\nTcpExt: 2",
	})
	link(t, root, device+"device/driver", "mlx5_core")
	wantPorts := []results.Port{
		{Name: "ib0", Fabric: results.IPoIB, MTU: 2044},
		{
			Name: "mlx5_0:1", RDMA: true, Fabric: results.InfiniBand, Driver: "mlx5", GUID: "b8599f0300d40a1c",
			Mbit: 25000, Lanes: 1, Interface: "ib0", NUMA: new(1),
			PCIe: results.PCIeLink{Lanes: 8, GTPerS: 16}, MaxPCIe: results.PCIeLink{Lanes: 16, GTPerS: 16},
			CountsResends: true, Stuck: []string{results.SymbolErrors},
		},
		{Name: "mlx5_1:1", RDMA: true, Down: true, Fabric: results.InfiniBand, NoErrorCounters: true},
	}
	if ports := root.Ports(); !reflect.DeepEqual(ports, wantPorts) {
		t.Errorf("%+v", ports)
	}
	want := results.Counters{
		"mlx5_0:1/tx_bytes":        400,
		"mlx5_0:1/symbol_errors":   65535,
		"mlx5_0:1/sequence_errors": 5,
		results.Segments:           90,
		results.Retransmitted:      7,
		results.Needless:           2,
	}
	if got := root.Counters(); !maps.Equal(got, want) || got.Resent() != 10 {
		t.Error(got)
	}
}

func TestEachDriversCounters(t *testing.T) {
	type files = map[string]string
	for module, c := range map[string]struct {
		files         files
		sent, resent  int64
		countsResends bool
	}{
		"mlx5_core": {files{"counters/port_xmit_data": "5", "hw_counters/roce_adp_retrans": "2"}, 20, 2, true},
		"efa":       {map[string]string{"hw_counters/tx_bytes": "5", "hw_counters/retrans_pkts": "2"}, 5, 2, true},
		"hfi1":      {map[string]string{"counters/port_xmit_data": "5", "hw_counters/RcResend": "2"}, 20, 2, false},
		"bnxt_en": {map[string]string{
			"counters/port_xmit_data": "9", "hw_counters/tx_bytes": "5", "hw_counters/to_retransmits": "2",
		}, 5, 2, true},
		"ice":     {map[string]string{"hw_counters/ip4OutOctets": "5", "hw_counters/ip6OutOctets": "1"}, 6, 0, false},
		"unknown": {map[string]string{"hw_counters/tx_bytes": "5", "hw_counters/packet_seq_err": "2"}, 0, 0, false},
	} {
		files := map[string]string{}
		for path, value := range c.files {
			files["sys/class/infiniband/dev0/ports/1/"+path] = value
		}
		root := tree(t, files)
		link(t, root, "sys/class/infiniband/dev0/device/driver", module)
		counters := root.Counters()
		countsResends := root.Ports()[0].CountsResends
		if counters["dev0:1/tx_bytes"] != c.sent || counters.Resent() != c.resent || countsResends != c.countsResends {
			t.Error(module, counters, countsResends)
		}
	}
}

func TestSlingshot(t *testing.T) {
	const adapter = "sys/class/cxi/cxi0/device/"
	root := tree(t, map[string]string{
		adapter + "properties/link":                "1",
		adapter + "properties/speed":               "200000",
		adapter + "net/hsn0/dev_port":              "0",
		adapter + "telemetry/hni_sts_tx_ok_octets": "4096@1700000000.000000001",
		adapter + "telemetry/pct_spt_timeouts":     "3@1700000000.000000002",
	})
	port := root.Ports()[0]
	if port.Name != "cxi0:1" || port.Down || port.Mbit != 200000 || port.Interface != "hsn0" || !port.CountsResends {
		t.Errorf("%+v", port)
	}
	if counters := root.Counters(); counters["cxi0:1/tx_bytes"] != 4096 || counters.Resent() != 3 {
		t.Error(counters)
	}
}

func TestRoCEOnABond(t *testing.T) {
	const port = "sys/class/infiniband/mlx5_bond_0/ports/1/"
	root := tree(t, map[string]string{
		port + "state":                  "4: ACTIVE",
		port + "link_layer":             "Ethernet",
		port + "gid_attrs/ndevs/0":      "bond0",
		"sys/class/net/bond0/operstate": "up",
		"sys/class/net/bond0/mtu":       "9000",
		"sys/class/net/ens1/operstate":  "up",
		"sys/class/net/ens2/operstate":  "down",
		"sys/class/net/virbr/operstate": "down",
	})
	for _, member := range []string{"ens1", "ens2"} {
		link(t, root, "sys/class/net/bond0/lower_"+member, member)
		link(t, root, "sys/class/net/"+member+"/device/driver", "mlx5_core")
	}
	host := root.Facts()
	rdma := host.Port("mlx5_bond_0:1")
	if rdma.Fabric != results.RoCE || rdma.MTU != 9000 || !host.Port("ens2").Down || len(host.Ports) != 4 {
		t.Errorf("%+v", host.Ports)
	}
	if beneath := host.Beneath(rdma); !slices.Equal(beneath, []string{"bond0", "ens1", "ens2"}) {
		t.Error(beneath)
	}
}

func TestOnlyARealInterfaceHasASpeed(t *testing.T) {
	files := map[string]string{}
	for _, name := range []string{"eth0", "eth1", "veth0"} {
		files["sys/class/net/"+name+"/operstate"] = "up"
		files["sys/class/net/"+name+"/speed"] = "10000"
	}
	root := tree(t, files)
	link(t, root, "sys/class/net/eth0/device/driver", "ixgbe")
	link(t, root, "sys/class/net/eth1/device/driver", "virtio_net")
	want := []results.Port{
		{Name: "eth0", Driver: "ixgbe", Mbit: 10000}, {Name: "eth1", Driver: "virtio_net"}, {Name: "veth0"},
	}
	if ports := root.Ports(); !reflect.DeepEqual(ports, want) {
		t.Error(ports)
	}
}
