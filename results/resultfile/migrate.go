package resultfile

import (
	"strings"
	"time"

	"commbench/results"
)

// longestEvenPoint is the longest point of format 1 whose block medians are taken to lie evenly in time.
// In a longer one they were halved again and again, and when each was taken is not known.
const longestEvenPoint = time.Second

// A format1Record is a line of format 1, which had one type for points and another for rounds.
type format1Record struct {
	results.Record
	Point *format1Point `json:"point"`
	Round *format1Round `json:"round"`
}

type format1Point struct {
	results.Measurement
	Times struct {
		results.Distribution
		BlockMediansNs []float64 `json:"block_medians_ns"`
	} `json:"times"`
	Split *struct {
		Wait         results.Distribution `json:"wait"`
		Cost         results.Distribution `json:"cost"`
		ClockErrorNs int64                `json:"clock_error_ns"`
	} `json:"split"`
}

type format1Round struct {
	results.Measurement
	results.Pairs
}

// migrate returns the record as today's format has it.
func (old *format1Record) migrate() results.Record {
	record := old.Record
	switch {
	case record.Start != nil:
		markPortsThatCountResends(record.Start)
	case old.Point != nil:
		record.Measurement = old.Point.migrate()
	case old.Round != nil:
		record.Measurement = &old.Round.Measurement
		record.Measurement.Pairs = &old.Round.Pairs
	}
	return record
}

// markPortsThatCountResends marks mlx5's ports, which are the only ones whose resend counters format 1 read.
func markPortsThatCountResends(start *results.Start) {
	for _, host := range start.Hosts {
		for i, port := range host.Ports {
			host.Ports[i].CountsResends = strings.HasPrefix(port.Name, "mlx5_")
		}
	}
}

func (old *format1Point) migrate() *results.Measurement {
	point := &old.Measurement
	point.Series = map[results.SeriesName]*results.Distribution{results.SeriesTime: &old.Times.Distribution}
	if old.Split != nil {
		point.Series["wait"] = &old.Split.Wait
		point.Series["cost"] = &old.Split.Cost
		point.ClockErrorNs = old.Split.ClockErrorNs
	}
	if point.Times().Consistent() {
		point.Stretches = stretchesOfBlocks(point, old.Times.BlockMediansNs)
	}
	return point
}

// stretchesOfBlocks gives each of a point's block medians an equal share of its time and its samples.
func stretchesOfBlocks(point *results.Measurement, medians []float64) []results.Stretch {
	times := point.Times()
	blocks := int64(len(medians))
	span := point.Ended.Sub(point.Began)
	if blocks == 0 || blocks > times.Count || span > longestEvenPoint {
		return []results.Stretch{results.NewStretch(point.Began, point.Ended, times)}
	}
	var stretches []results.Stretch
	for i := range blocks {
		share := func(total int64) int64 { return total*(i+1)/blocks - total*i/blocks }
		from := point.Began.Add(span * time.Duration(i) / time.Duration(blocks))
		stretches = append(stretches, results.Stretch{
			From:        from,
			To:          from.Add(time.Duration(share(int64(span)))),
			Samples:     share(times.Count),
			SumNs:       share(times.Sum),
			QuantilesNs: medians[i : i+1],
		})
	}
	return stretches
}
