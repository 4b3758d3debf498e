package main

import (
	"slices"
	"testing"

	"commbench/cmd/commbench/testbed"
)

const acceptRouted = "commbench accept --hosts node[01-06] --routes routes --quick --format json"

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

// Loss is read from real counters. Slow cables and healthy ones are left to the simulated fabric and the scorecard.
func TestAcceptNamesALossyCable(t *testing.T) {
	lab := testbed.NewLab(t, "6 100mbit")
	lab.Do("spines 3 2 100mbit")
	lab.Write("routes", lab.Do("routes"))
	lab.Do("lose-cable leaf2 spine1 10")
	run := lab.Run(1, acceptRouted, "-o", "run.jsonl")
	run.HasFailures("packet-loss:")
	expectCables(t, run, "leaf2 port up1 - spine1 port down2")
	run.Says(`"bad_hosts": ""`)

	lab.Remove("routes")
	if saved := lab.Run(1, "commbench report run.jsonl --format json"); saved.Stdout() != run.Stdout() {
		t.Errorf("the run printed\n%s\nand its file gives\n%s", run, saved)
	}
}
