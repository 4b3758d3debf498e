package main

import (
	"testing"

	"commbench/cmd/commbench/testbed"
)

// The slow uplink is as fast as a host's link, so only streams that share it show the fault.
func TestAcceptFindsASlowUplinkWithoutATopology(t *testing.T) {
	const accept = "commbench accept --hosts node[01-09] --quick --timeout 10s --format json"
	lab := testbed.NewLab(t, "9 50mbit")
	lab.Do("leaves 3 200mbit")
	lab.Do("uplink leaf2 50mbit")
	run := lab.Run(1, accept)
	run.HasFailures("slow-link:?node04,node05,node06")
	run.Says("uplink")
}
