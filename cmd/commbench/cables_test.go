package main

import (
	"slices"
	"testing"

	"commbench/cmd/commbench/testbed"
	"commbench/harness/fabric/fabrictest"
)

const acceptRouted = "commbench accept --hosts node[01-06] --routes routes --quick --format json -o run.jsonl"

// routedLab has three leaves of two hosts, and two spines.
func routedLab(t *testing.T) *testbed.Lab {
	lab := testbed.NewLab(t, "6 100mbit")
	lab.Do("spines 3 2 100mbit")
	lab.Write("routes", lab.Do("routes"))
	return lab
}

func expectCables(t *testing.T, run *testbed.Process, want ...string) {
	t.Helper()
	var got []string
	for _, finding := range run.Findings() {
		got = append(got, finding.Cables...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the cables %q, want %q\n%s", got, want, run)
	}
}

func TestAcceptNamesACable(t *testing.T) {
	for fault, failure := range map[string]string{
		"slow-cable leaf2 spine1 50mbit": "slow-link:",
		"lose-cable leaf2 spine1 10":     "packet-loss:",
	} {
		t.Run(fault, func(t *testing.T) {
			lab := routedLab(t)
			lab.Do(fault)
			run := lab.Run(1, acceptRouted)
			run.HasFailures(failure)
			expectCables(t, run, "leaf2 port up1 - spine1 port down2")
			run.Says(`"bad_hosts": ""`)

			lab.Shell(0, "rm routes")
			if saved := lab.Run(1, "commbench report run.jsonl --format json"); saved.Stdout() != run.Stdout() {
				t.Errorf("the run printed\n%s\nand its file gives\n%s", run, saved)
			}
		})
	}
}

func TestAcceptPassesHealthyCables(t *testing.T) {
	lab := routedLab(t)
	lab.Run(0, acceptRouted).Says("crossed 6 of the 6 cables", `"good_hosts": "node[01-06]"`)

	shape := fabrictest.Shape{Leaves: 3, Spines: 2, HostsPerLeaf: 2, Narrow: "leaf2:4"}
	topology, routes := fabrictest.Files(t, shape)
	lab.Run(2, "commbench accept --hosts node[01-06] --routes", routes).Says("ibnetdiscover")

	// A result without routes takes its cables from the topology.
	lab.Run(0, "commbench accept --hosts node[01-02] --quick -o two.jsonl")
	narrow := lab.Run(1, "commbench report two.jsonl --format json --topology", topology)
	narrow.HasFailures("link-errors:")
	expectCables(t, narrow, "leaf2 port 4 - spine1 port 4")
}
