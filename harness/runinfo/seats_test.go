package runinfo

import (
	"testing"

	"commbench/results"
	"commbench/results/resultstest"
)

func TestHostsWithTheSameSeatsShareALine(t *testing.T) {
	start := resultstest.StartWith(1<<30, 4, 4, 1, 1)
	seats := resultstest.TwoSockets().Seats
	start.Seats = append(append(seats, seats...), results.Seat{NUMA: new(1)}, results.Seat{})
	want := "n[0-1]: cores 0-1 of NUMA node 0, core 16 of NUMA node 1, core 32 of NUMA node 2\n" +
		"n2: changing cores of NUMA node 1"
	if got := describeSeats(resultstest.RunOn(t, start)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
