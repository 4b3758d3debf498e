package fabric

import (
	"fmt"
	"strings"
	"testing"
)

func TestTopologyGivesTheLeaves(t *testing.T) {
	for text, want := range map[string]string{
		"# leaves\nSwitchName=a Nodes=n[1-2],x LinkSpeed=1\n" +
			"switchname=b \\\n nodes=N3\nSwitchName=top Switches=a,b\n": "[{a [n1 n2 x]} {b [n3]}]",
		`SwitchName="a" Nodes="n1,n2"`:                               "[{a [n1 n2]}]",
		"SwitchName=rail0 Nodes=n1\nSwitchName=rail1 Nodes=n[1-2]\n": "[{rail0 [n1]} {rail1 [n2]}]",
	} {
		topology, err := ParseTopology(text)
		if err != nil || fmt.Sprint(topology.Leaves) != want {
			t.Errorf("%q gave %v and %v, want %s", text, topology, err, want)
		}
	}
}

func TestTopologyExplainsMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"SwitchName=top Switches=a,b":         "no switch or block has any nodes",
		"SwitchName=a Nodes=n1\nNodes=n2":     "line 2: expected SwitchName=",
		"SwitchName=a Hosts=n1":               "line 1: expected SwitchName=",
		"n1 SwitchName=a":                     "line 1: expected SwitchName=",
		"SwitchName=a Nodes=n[3-1]":           "reversed",
		"SwitchName=a Nodes=n[1-999]x[1-999]": "more than",
	} {
		_, err := ParseTopology(text)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}
