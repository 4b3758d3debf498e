package results

import "cmp"

// The purposes of the rounds that look for an uplink which no topology names.
const (
	PurposeCrowd      Purpose = "crowd"      // half of the hosts stream to the others
	PurposeBottleneck Purpose = "bottleneck" // the hosts that stood out in those rounds, or their peers, alone
)

// Pairs holds a round: many disjoint teams that ran at once, each sending from its first half to its second.
// It has columns with an entry for each team, since 4,000 hosts make 24 million of them.
type Pairs struct {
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
	// Delayed is the share of the time that was lost to long delays. It is kept only where the plan asks for it.
	Delayed []float32 `json:"delayed,omitempty"`
	// Starved is the largest share of the step that a member spent waiting for a processor.
	Starved []float32 `json:"starved"`
	// Shrunk has the teams that were too slow for the whole window, with the bytes that each of their streams sent.
	Shrunk map[int]int64 `json:"shrunk,omitempty"`
	// Stalled has the teams with repetitions far beyond their median.
	Stalled map[int]Stalled `json:"stalled,omitempty"`
}

// KeptStalls is how many stalls a round keeps of each team: enough to tell one host's from chance among three.
const KeptStalls = 16

// Stalled is how many repetitions of a round's team stalled, and the worst few, the longest first.
type Stalled struct {
	Count int64  `json:"count"`
	Worst []Slow `json:"worst"`
}

// StreamsOf returns how many ranks sent in team i.
func (p *Pairs) StreamsOf(i int) int {
	if p.Streams == nil {
		return 1
	}
	return int(p.Streams[i])
}

// RepetitionBytes is what all the streams of a round's team i sent in one repetition.
func (m *Measurement) RepetitionBytes(i int) int64 {
	wholeWindow := m.Bytes * int64(max(m.Window, 1))
	return cmp.Or(m.Shrunk[i], wholeWindow) * int64(m.StreamsOf(i))
}

// MBPerS is the rate of a round's team i, had a repetition taken us microseconds.
func (m *Measurement) MBPerS(i int, us float32) float64 {
	return float64(m.RepetitionBytes(i)) / float64(us)
}
