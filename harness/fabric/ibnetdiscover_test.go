package fabric

import (
	"fmt"
	"strings"
	"testing"
)

// discovered has a line card of a chassis, a managed switch, and a switch that has only its maker's description.
const discovered = `ibwarn: [1] mad_rpc: _do_madrpc failed
#
# Topology file: generated on Mon Jan  4 09:00:00 2027
#

Chassis 1 (guid 0xa0)

# Line Nodes
vendid=0x2c9
sysimgguid=0xa0		# Chassis 1
switchguid=0xa1(a1)	# Line 1 Chip 1
Switch	41 "S-00000000000000a1"		# "MF0;core:MCS8500/L01/U1" enhanced port 0 lid 1 lmc 0
[1][ext 7]	"S-00000000000000b1"[39]		# "MF0;Leaf-A:MQM8700/U1" lid 2 4xHDR
[2][ext 8]	"S-00000000000000c1"[39]		# "Quantum Mellanox Technologies" lid 3 4xHDR s=4 w=2 v=4
[3]	"R-00000000000000d1"[1](d1) 		# "gateway" lid 4 4xEDR

Non-Chassis Nodes

Switch	41 "S-00000000000000b1"		# "MF0;Leaf-A:MQM8700/U1" enhanced port 0 lid 2 lmc 0
[1]	"H-0000000000000011"[1](11) 		# "Node01 mlx5_10" lid 11 4xHDR
[2]	"H-0000000000000021"[1](21) 		# "node02.example.org HCA-1" lid 21 2xHDR
[3]	"H-0000000000000031"[2](33) 		# "MT4123 ConnectX6 Mellanox Technologies" lid 31 4xHDR
[4]	"H-0000000000000041"[1](41) 		# "localhost HCA-1" lid 41 4x???
[39]	"S-00000000000000a1"[1][ext 7]		# "MF0;core:MCS8500/L01/U1" lid 1 4xHDR
[41]	"H-00000000000000b9"[1](b9) 		# "Mellanox Technologies Aggregation Node" lid 5 4xHDR

Switch	41 "S-00000000000000c1"		# "Quantum Mellanox Technologies" base port 0 lid 3 lmc 0
[1]	"H-0000000000000012"[1](12) 		# "node01 mlx5_2" lid 12 4xHDR
[2]	"H-0000000000000022"[1](22) 		# "node02.example.org HCA-2" lid 22 ??SDR
[39]	"S-00000000000000a1"[2][ext 8]		# "MF0;core:MCS8500/L01/U1" lid 1 4xHDR

caguid=0x11
Ca	1 "H-0000000000000011"		# "Node01 mlx5_10"
[1](11) 	"S-00000000000000b1"[1]		# lid 11 lmc 0 "MF0;Leaf-A:MQM8700/U1" lid 2 4xHDR

Rt	1 "R-00000000000000d1"		# "gateway"
[1](d1) 	"S-00000000000000a1"[3]		# lid 4 lmc 0 "MF0;core:MCS8500/L01/U1" lid 1 4xEDR
`

func mustParse(t *testing.T, text string) *Topology {
	t.Helper()
	topology, err := ParseTopology(text)
	if err != nil {
		t.Fatal(err)
	}
	return topology
}

func TestIbnetdiscoverGivesLeavesCablesAndAdapters(t *testing.T) {
	topology := mustParse(t, discovered)
	w := topology.Wiring
	got := []string{fmt.Sprint(topology.Leaves)}
	for i, cable := range w.Cables {
		got = append(got, fmt.Sprint(CableName(w, i), ": ", Mbit(cable.LinkRate)))
	}
	for i, adapter := range w.Adapters {
		got = append(got, fmt.Sprint(AdapterCableName(w, i, adapter.Host), ": ", Mbit(adapter.LinkRate)))
	}
	const want = `[{Leaf-A [node02]} {S-00000000000000c1 [node01]}]
Leaf-A port 39 - core/L01/U1 port 1 (external 7): 200000
S-00000000000000c1 port 39 - core/L01/U1 port 2 (external 8): 200000
node01 mlx5_10 port 1 - Leaf-A port 1: 200000
node02 HCA-1 port 1 - Leaf-A port 2: 100000
 H-0000000000000031 port 2 - Leaf-A port 3: 200000
 H-0000000000000041 port 1 - Leaf-A port 4: 0
node01 mlx5_2 port 1 - S-00000000000000c1 port 1: 200000
node02 HCA-2 port 1 - S-00000000000000c1 port 2: 0`
	if all := strings.Join(got, "\n"); all != want {
		t.Errorf("got\n%s\nwant\n%s", all, want)
	}
}

func TestIbnetdiscoverExplainsMistakes(t *testing.T) {
	beforeLastSwitch, _, _ := strings.Cut(discovered, `Switch	41 "S-00000000000000c1"`)
	for text, want := range map[string]string{
		beforeLastSwitch:                             "cut short",
		discovered + discovered:                      "listed twice",
		strings.Replace(discovered, `"[39]`, `"`, 1): "line 13: expected a port",
		`Ca	1 "H-0000000000000011"`:                  "no adapter is connected to a switch",
	} {
		if _, err := ParseTopology(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
