package results

import (
	"cmp"
	"slices"
	"time"
)

// A Variant is a kernel with everything that shapes it, bar the size and the ranks.
type Variant struct {
	Kernel    string        `json:"kernel"`
	Algorithm string        `json:"algorithm,omitempty"`
	Type      string        `json:"type,omitempty"`
	Op        string        `json:"op,omitempty"`
	Root      int           `json:"root,omitempty"`
	Imbalance time.Duration `json:"imbalance_ns,omitempty"`
	// Synchronous, Prepost and Cold are the ping-pong's ways of sending.
	Synchronous bool `json:"synchronous,omitempty"`
	Prepost     bool `json:"prepost,omitempty"`
	Cold        bool `json:"cold,omitempty"`
}

// The algorithms of a collective.
const (
	AlgorithmLibrary = "library"
	AlgorithmOrdered = "ordered"
)

// A Purpose says why a step was planned, where it is more than a point of a curve.
type Purpose string

// The purposes of steps.
const (
	PurposeIdleProbe  Purpose = "idle-probe"  // light traffic, to tell loss from congestion
	PurposeCalibrate  Purpose = "calibrate"   // finds a message size that suits the links
	PurposeSurvey     Purpose = "survey"      // disjoint pairs at once
	PurposeRetest     Purpose = "retest"      // a suspect, measured again
	PurposeLossRetest Purpose = "loss-retest" // a pair that may lose packets, at length
	PurposeUplink     Purpose = "uplink"      // one group of hosts against another
	PurposeLoad       Purpose = "load"        // every host at once
)

// A Point is one kernel at one size on one team of ranks.
type Point struct {
	Variant
	Purpose Purpose `json:"purpose,omitempty"`
	Bytes   int64   `json:"bytes"`
	// Window is how many messages a stream keeps in flight.
	Window int   `json:"window,omitempty"`
	Team   []int `json:"team"`
	// Began and Ended bound the repetitions.
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended"`
	// Calls counts every repetition, warm-up included: what the counters saw.
	Calls int64 `json:"calls"`
	// Times holds whole repetitions: a round trip, a window, or a collective on its slowest rank.
	Times Distribution `json:"times"`
	// Stretches divide the same repetitions by when they were taken.
	Stretches []Stretch `json:"stretches,omitempty"`
	// Slowest are the worst repetitions, among which analysis finds the stalls.
	Slowest []Slow `json:"slowest,omitempty"`
	// Split divides a collective's time into waiting and communicating.
	Split *Split `json:"split,omitempty"`
	// Members parallels Team.
	Members []Member `json:"members,omitempty"`
	Traffic
	// Imported replaces Times where the point comes from another benchmark.
	Imported *Imported `json:"imported,omitempty"`
}

// Imported holds the figures that another benchmark printed. What it lacked is nil.
type Imported struct {
	Ranks   int      `json:"ranks,omitempty"`
	Samples *int64   `json:"samples,omitempty"`
	MinUs   *float64 `json:"min_us,omitempty"`
	MeanUs  *float64 `json:"mean_us,omitempty"`
	MaxUs   *float64 `json:"max_us,omitempty"`
	MBPerS  *float64 `json:"mb_per_s,omitempty"`
	// BestUs is the mean of the best of a few trials, which is what NetPIPE 3 reports.
	BestUs *float64 `json:"best_us,omitempty"`
	// MedianUs and P99Us are OSU's tail latencies.
	MedianUs     *float64 `json:"median_us,omitempty"`
	P99Us        *float64 `json:"p99_us,omitempty"`
	MessagesPerS *float64 `json:"messages_per_s,omitempty"`
	// Mode tells apart the tables of one kernel that one run printed, such as IMB's modes and groups.
	Mode string `json:"mode,omitempty"`
}

// Slow is one slow repetition.
type Slow struct {
	At time.Time `json:"at"`
	Ns int64     `json:"ns"`
	// LastIn and LastOut are the ranks that entered and left last.
	LastIn  int `json:"last_in"`
	LastOut int `json:"last_out"`
}

// Split holds, for each repetition, first to last arrival and last arrival to last exit.
type Split struct {
	Wait Distribution `json:"wait"`
	Cost Distribution `json:"cost"`
	// ClockErrorNs bounds the error of any rank's clock against the first rank's.
	ClockErrorNs int64 `json:"clock_error_ns"`
}

// A Member is one rank's part in a point.
type Member struct {
	// SumNs is the rank's own time over all repetitions.
	SumNs int64 `json:"sum_ns"`
	// LastIn counts the repetitions that it entered last.
	LastIn int64 `json:"last_in,omitempty"`
	// Core is the physical core that it ended on.
	Core int `json:"core"`
	// Starved is the share of the step that it spent waiting for a processor.
	Starved float32 `json:"starved,omitempty"`
}

// KeptSlowest is how many slow repetitions a point keeps.
const KeptSlowest = 64

// AddSlowest offers repetitions to the list of the worst.
func (p *Point) AddSlowest(slow ...Slow) {
	p.Slowest = append(p.Slowest, slow...)
	slices.SortFunc(p.Slowest, func(a, b Slow) int { return cmp.Compare(b.Ns, a.Ns) })
	p.Slowest = p.Slowest[:min(len(p.Slowest), KeptSlowest)]
}

// merge adds a later measurement of the same point, as each pass makes one.
func (p *Point) merge(later *Point) {
	p.Calls, p.Ended = p.Calls+later.Calls, later.Ended
	p.Times.Merge(&later.Times)
	p.AddStretches(later.Stretches...)
	p.AddSlowest(later.Slowest...)
	if p.Split != nil && later.Split != nil {
		p.Split.Wait.Merge(&later.Split.Wait)
		p.Split.Cost.Merge(&later.Split.Cost)
		p.Split.ClockErrorNs = max(p.Split.ClockErrorNs, later.Split.ClockErrorNs)
	}
	for i, member := range later.Members {
		p.Members[i].SumNs += member.SumNs
		p.Members[i].LastIn += member.LastIn
		p.Members[i].Starved = max(p.Members[i].Starved, member.Starved)
	}
	p.Add(later.Traffic)
}

// A Round is one kernel on many disjoint teams at once, as columns with an entry for each team.
// A team sends from its first half to its second.
type Round struct {
	Kernel  string  `json:"kernel"`
	Purpose Purpose `json:"purpose"`
	Bytes   int64   `json:"bytes"`
	Window  int     `json:"window,omitempty"`
	// Ended is when the last team had finished.
	Ended time.Time `json:"ended,omitzero"`
	// Src and Dst are the first rank of each half.
	Src []int32 `json:"src"`
	Dst []int32 `json:"dst"`
	// Streams is the size of each half, where it is not 1.
	Streams []int32 `json:"streams,omitempty"`
	Samples []int32 `json:"samples"`
	// The times are of whole repetitions.
	MinUs    []float32 `json:"min_us"`
	MedianUs []float32 `json:"median_us"`
	MaxUs    []float32 `json:"max_us"`
	// Starved is the largest share of the step that a member spent waiting for a processor.
	Starved []float32 `json:"starved"`
	// Shrunk has the teams that were too slow for the whole window, with the bytes that each of their streams sent.
	Shrunk map[int]int64 `json:"shrunk,omitempty"`
	// Stalled has the teams with repetitions far beyond their median.
	Stalled map[int]Stalled `json:"stalled,omitempty"`
	Traffic
}

// KeptStalls is how many stalls a round keeps of each team: enough to tell one host's from chance among three.
const KeptStalls = 16

// Stalled is how many repetitions of a round's team stalled, and the worst few, the longest first.
type Stalled struct {
	Count int64  `json:"count"`
	Worst []Slow `json:"worst"`
}

// StreamsOf returns how many ranks sent in team i.
func (r *Round) StreamsOf(i int) int {
	if r.Streams == nil {
		return 1
	}
	return int(r.Streams[i])
}

// MBPerS is the rate of team i's stream, had a repetition taken us microseconds.
func (r *Round) MBPerS(i int, us float32) float64 {
	return float64(r.RepetitionBytes(i)) / float64(us)
}

// RepetitionBytes is what all of team i's streams sent in one repetition.
func (r *Round) RepetitionBytes(i int) int64 {
	return cmp.Or(r.Shrunk[i], r.Bytes*int64(max(r.Window, 1))) * int64(r.StreamsOf(i))
}

// MessageUs is the median time of one of team i's messages. Only a stream has a window; a ping-pong has two legs.
func (r *Round) MessageUs(i int) float64 {
	if r.Window == 0 {
		return float64(r.MedianUs[i]) / 2
	}
	return float64(r.MedianUs[i]) / float64(r.Window)
}
