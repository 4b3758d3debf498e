package resultstest

import "commbench/results"

// TwoSockets describes a launch on one large host, with a rank at each distance from the first.
func TwoSockets() *results.Start {
	start := StartWith(1<<30, 4)
	start.ByDistance = true
	start.Seats = []results.Seat{
		{Core: new(0), Cache: new(0), NUMA: new(0), Socket: new(0)},
		{Core: new(1), Cache: new(0), NUMA: new(0), Socket: new(0)},
		{Core: new(16), Cache: new(16), NUMA: new(1), Socket: new(0)},
		{Core: new(32), Cache: new(32), NUMA: new(2), Socket: new(1)},
	}
	return start
}
