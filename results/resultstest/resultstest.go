// Package resultstest makes up records, for the tests of the packages that plan and judge.
// Its hosts are named n0, n1 and so on, and each is a machine of its own.
package resultstest

import (
	"fmt"
	"slices"
	"testing"

	"commbench/results"
)

const (
	// runHosts is how many hosts NewRun has.
	runHosts = 8
	// hostCores is how many cores each host of StartWith has.
	hostCores = 8
	// pointSegments is how many TCP segments a Point sent. It is enough for a few resent ones to be a low rate.
	pointSegments = 50000
)

// NewRun makes a complete sweep, with a launch for each list of points.
// Each launch has one rank on each of 8 hosts, and each host has the RDMA port mlx5_0:1.
func NewRun(t *testing.T, launches ...[]*results.Measurement) *results.Run {
	t.Helper()
	starts := make([]*results.Start, len(launches))
	for i := range starts {
		starts[i] = &results.Start{}
		for index := range runHosts {
			host := newHost(index)
			host.Ports = []results.Port{{Name: "mlx5_0:1", RDMA: true}}
			starts[i].Hosts = append(starts[i].Hosts, host)
			starts[i].HostOf = append(starts[i].HostOf, index)
		}
	}
	return newRun(t, starts, launches)
}

// RunOn makes a complete sweep of one launch, on the hosts and ranks that start describes.
func RunOn(t *testing.T, start *results.Start, measurements ...*results.Measurement) *results.Run {
	t.Helper()
	return newRun(t, []*results.Start{start}, [][]*results.Measurement{measurements})
}

func newRun(t *testing.T, starts []*results.Start, launches [][]*results.Measurement) *results.Run {
	t.Helper()
	run := &results.Run{
		Name:   fmt.Sprint("run", len(launches)),
		Header: results.Header{Format: results.FormatVersion, Kind: results.KindCurves},
	}
	add := func(record results.Record) {
		t.Helper()
		if err := run.Add(record); err != nil {
			t.Fatal(err)
		}
	}
	for i, measurements := range launches {
		add(results.Record{Launch: i + 1, Start: starts[i]})
		for _, measurement := range measurements {
			add(results.Record{Launch: i + 1, Measurement: measurement})
		}
	}
	run.End = &results.End{Complete: true}
	return run
}

// Point makes a point of the first few ranks. Its times are the pattern us, in microseconds, that many times over.
// The first host resent that many TCP segments.
func Point(kernel string, ranks int, bytes, resent int64, repeats int, us ...float64) *results.Measurement {
	point := &results.Measurement{Kernel: kernel, Bytes: bytes}
	for _, time := range slices.Repeat(us, repeats) {
		point.AddSamples(results.SeriesTime, int64(time*1e3))
	}
	for rank := range ranks {
		point.Team = append(point.Team, rank)
		point.Members = append(point.Members, results.Member{SumNs: point.Times().Sum})
	}
	point.Calls = point.Times().Count
	point.Hosts = map[int]results.Counters{0: {results.Retransmitted: resent, results.Segments: pointSegments}}
	return point
}

// StartWith describes a launch with slots[i] ranks on host i. Each host has 8 cores, and that many bytes of memory.
func StartWith(memory int64, slots ...int) *results.Start {
	start := &results.Start{}
	for index, ranks := range slots {
		host := newHost(index)
		host.Cores = hostCores
		host.Memory = memory
		start.Hosts = append(start.Hosts, host)
		start.HostOf = append(start.HostOf, slices.Repeat([]int{index}, ranks)...)
	}
	return start
}

func newHost(index int) results.Host {
	return results.Host{Name: fmt.Sprint("n", index), Machine: fmt.Sprint(index)}
}
