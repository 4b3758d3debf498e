package catalog

import (
	"slices"

	"commbench/results"
)

// A Metric is one figure of a kernel at one size. Columns, plots and comparisons come from it.
type Metric struct {
	// Name is its column in CSV and JSON, and Heading is its column in a table for people.
	Name, Heading string
	// Unit labels the axis of its plot, and Plot is that plot's title. A metric without one is not plotted.
	Unit, Plot string
	// Series is the times that it is computed from.
	Series Series
	// Against, unless zero, is a second series that it needs.
	Against Series
	// Value computes it from the median of that series.
	Value func(Median) float64
}

// A Series is a time that is recorded for every repetition.
type Series struct {
	Name    results.SeriesName
	Combine Combination
	// Apart says that it comes from repetitions of its own, which follow each batch.
	Apart bool
}

// A Combination says how the times at which the ranks entered and left a repetition become one time.
type Combination int

// The combinations. All but the first need the ranks to agree on one clock.
const (
	// SlowestRank is the longest time that a timed rank took.
	SlowestRank Combination = iota
	// FirstToLastArrival is how long the first rank to enter waited for the last.
	FirstToLastArrival
	// LastArrivalToLastExit is how long the repetition took once all the ranks were in it.
	LastArrivalToLastExit
)

// A Median is what a metric is computed from.
type Median struct {
	// Us is the series' median, in microseconds for one message or call.
	Us float64
	// AgainstUs is that of the second series, if the metric has one.
	AgainstUs float64
	// Bytes is the message size. Messages and BusMessages are how many of that size the rates count.
	Bytes       int64
	Messages    int
	BusMessages float64
}

var timeSeries = Series{Name: results.SeriesTime, Combine: SlowestRank}

// The series that show the overlap. The slowest rank's time counts in each.
var (
	// AloneSeries is the time to start the requests, and to wait for them at once.
	AloneSeries = Series{Name: "alone", Apart: true}
	// WorkSeries is the time of the computation that is then put between the start and the wait.
	WorkSeries = Series{Name: "work", Apart: true}
	// ExposedSeries is what such a repetition takes beyond its computation.
	ExposedSeries = Series{Name: "exposed", Apart: true}
)

// The metrics. Every kernel has Time, which is also what a comparison compares.
var (
	Time = &Metric{
		Name: "median_us", Heading: "median us", Unit: "microseconds", Plot: "Time",
		Series: timeSeries, Value: microseconds,
	}
	ByteRate = &Metric{
		Name: "mb_per_s", Heading: "MB/s", Unit: "MB/s", Plot: "Bandwidth",
		Series: timeSeries, Value: megabytesPerSecond,
	}
	// BusRate is the bus bandwidth of nccl-tests, which is what each link carries under the best algorithm.
	BusRate = &Metric{
		Name: "bus_mb_per_s", Heading: "bus MB/s", Unit: "MB/s",
		Series: timeSeries, Value: busMegabytesPerSecond,
	}
	// Overlap is the share of the communication's time that computation hides.
	Overlap = &Metric{
		Name: "overlap_percent", Heading: "overlap %", Unit: "percent",
		Series: ExposedSeries, Against: AloneSeries, Value: hiddenPercent,
	}
	MessageRate = &Metric{
		Name: "messages_per_s", Heading: "messages/s", Unit: "messages a second",
		Series: timeSeries, Value: messagesPerSecond,
	}
	Wait = &Metric{
		Name: "wait_us", Heading: "wait us", Unit: "microseconds",
		Series: Series{Name: "wait", Combine: FirstToLastArrival}, Value: microseconds,
	}
	Cost = &Metric{
		Name: "cost_us", Heading: "cost us", Unit: "microseconds",
		Series: Series{Name: "cost", Combine: LastArrivalToLastExit}, Value: microseconds,
	}
)

func microseconds(m Median) float64       { return m.Us }
func megabytesPerSecond(m Median) float64 { return float64(m.Bytes) * float64(m.Messages) / m.Us }
func messagesPerSecond(m Median) float64  { return 1e6 * float64(m.Messages) / m.Us }

func busMegabytesPerSecond(m Median) float64 { return float64(m.Bytes) * m.BusMessages / m.Us }
func hiddenPercent(m Median) float64         { return 100 * max(0, 1-m.Us/m.AgainstUs) }

// The counts of messages that several kernels' rates have.
func oneMessage(int) int            { return 1 }
func twoMessages(int) int           { return 2 }
func oneForEachPair(ranks int) int  { return ranks / 2 }
func oneForEachOther(ranks int) int { return ranks - 1 }

// Has reports whether the kernel declares a metric.
func (k *Kernel) Has(metric *Metric) bool { return slices.Contains(k.Metrics, metric) }

// Series lists what must be recorded of each batch for the kernel's metrics.
func (k *Kernel) Series() []Series {
	all := []Series{timeSeries}
	for _, metric := range k.Metrics {
		if !metric.Series.Apart && !slices.Contains(all, metric.Series) {
			all = append(all, metric.Series)
		}
	}
	return all
}

// NeedsOneClock reports whether a series compares the times of different ranks.
// A measurement then also says which ranks entered and left last.
func (k *Kernel) NeedsOneClock() bool {
	return slices.ContainsFunc(k.Metrics, func(m *Metric) bool { return m.Series.Combine != SlowestRank })
}
