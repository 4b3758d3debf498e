package resultstest

import (
	"fmt"
	"slices"
	"testing"

	"commbench/results"
)

func NewRun(t *testing.T, launches ...[]*results.Measurement) *results.Run {
	t.Helper()
	header := results.Header{Format: results.FormatVersion, Kind: results.KindCurves}
	run := &results.Run{Header: header, Name: fmt.Sprint("run", len(launches))}
	for i, points := range launches {
		start := &results.Start{}
		for host := range 8 {
			start.Hosts, start.HostOf = append(start.Hosts, results.Host{Name: fmt.Sprint("n", host), Machine: fmt.Sprint(host), Ports: []results.Port{{Name: "mlx5_0:1", RDMA: true}}}), append(start.HostOf, host)
		}
		records := []results.Record{{Launch: i + 1, Start: start}}
		for _, p := range points {
			records = append(records, results.Record{Launch: i + 1, Measurement: p})
		}
		for _, record := range records {
			if err := run.Add(record); err != nil {
				t.Fatal(err)
			}
		}
	}
	run.End = &results.End{Complete: true}
	return run
}

// Point has that many repetitions of the pattern of times, in microseconds.
func Point(kernel string, ranks int, bytes, resent int64, repeats int, us ...float64) *results.Measurement {
	p := &results.Measurement{Variant: results.Variant{Kernel: kernel}, Bytes: bytes, Team: []int{0, 1, 2, 3, 4, 5, 6, 7}[:ranks], Members: make([]results.Member, ranks)}
	for _, time := range slices.Repeat(us, repeats) {
		p.AddSamples(results.SeriesTime, int64(time*1e3))
	}
	for i := range p.Members {
		p.Members[i].SumNs = p.Times().Sum
	}
	p.Calls, p.Hosts = p.Times().Count, map[int]results.Counters{0: {results.Retransmitted: resent, results.Segments: 50000}}
	return p
}

func StartWith(memory int64, slots ...int) *results.Start {
	s := &results.Start{}
	for host, ranks := range slots {
		s.Hosts = append(s.Hosts, results.Host{Name: fmt.Sprint("n", host), Machine: fmt.Sprint(host), Cores: 8, Memory: memory})
		s.HostOf = append(s.HostOf, slices.Repeat([]int{host}, ranks)...)
	}
	return s
}
