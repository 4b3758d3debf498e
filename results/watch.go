package results

import "time"

// PurposeWatch is that of a burn-in's steps. They are too many to keep, so a Watch sums them up.
const PurposeWatch Purpose = "watch"

// A Watch sums up a span of a burn-in.
type Watch struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Passes counts how often every host was measured.
	Passes int `json:"passes"`
	// LongestGapS is the longest time from the start of one pass to the end of the next.
	LongestGapS float64 `json:"longest_gap_s"`
	// StepS is the longest time of a usual step, by which the retests of a spell can be reckoned.
	StepS float64 `json:"step_s"`
	// MedianMBPerS is the median stream of the latest pass, and LowestMBPerS the slowest stream of any.
	MedianMBPerS float64 `json:"median_mb_per_s"`
	LowestMBPerS float64 `json:"lowest_mb_per_s"`
	// Trips counts the small round trips. Strays counts the pairs that lost a packet, and none in their retest.
	Trips  int64 `json:"trips"`
	Strays int   `json:"strays,omitempty"`
	// StrayHosts says how many of those pairs each host was in.
	StrayHosts map[string]int `json:"stray_hosts,omitempty"`
	// Dips counts the streams that were far slower than usual, and that their retests did not confirm.
	Dips int `json:"dips,omitempty"`
	// DipHosts says how many of those streams each host was in.
	DipHosts map[string]int `json:"dip_hosts,omitempty"`
	// Traffic has the error counters that rose.
	Traffic
}

// A Symptom is what was wrong during a spell.
type Symptom string

// The symptoms.
const (
	SymptomBandwidth Symptom = "low-bandwidth"
	SymptomLatency   Symptom = "high-latency"
	SymptomLoss      Symptom = "packet-loss"
	SymptomSilence   Symptom = "silence"
)

// A Spell is a time in which a symptom showed again and again. A later record with the same Number replaces it.
type Spell struct {
	Number  int     `json:"number"`
	Symptom Symptom `json:"symptom"`
	// Hosts is one host if the symptom followed it to other partners, or the ends of a link if it did not.
	// It is empty if the symptom showed between any hosts.
	Hosts []string `json:"hosts,omitempty"`
	// From is the start of the first measurement that showed it, and To the end of the last.
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// GoodAgain is the time of the next good measurement, and Over says that those after it were good too.
	GoodAgain time.Time `json:"good_again,omitzero"`
	Over      bool      `json:"over,omitempty"`
	// Measurements counts those that showed it.
	Measurements int `json:"measurements"`
	// Mean and Usual are bandwidths in MB/s, latencies in microseconds, or shares of round trips that lost a packet.
	Mean  float64 `json:"mean"`
	Usual float64 `json:"usual"`
	// Returns counts the later spells that are joined to this one, where they were too many to keep apart.
	Returns int `json:"returns,omitempty"`
}
