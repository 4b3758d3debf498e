package allpairs

import "time"

// LatencyUpTo is the largest size that is measured as a ping-pong. It fits in one packet.
// Larger sizes stream, each way in turn, since a link can be slow in one direction alone.
const LatencyUpTo = 1024

// HeatUpTo is the most rows that a map of ranks has. Its memory grows with the square of its rows.
const HeatUpTo = 2048

const (
	// A pair gets few repetitions and little time, because the rounds are as many as the hosts.
	// A round trip is short and noisy, so it is repeated more often than a window.
	fewestRoundTrips = 20
	pingPongBudget   = 5 * time.Millisecond
	fewestWindows    = 3
	streamBudget     = 10 * time.Millisecond
	// windowUs is how long a window should take, so that the time of the answer to it does not count.
	windowUs = 2000
	// mostCheckedPartners share a rank's checked messages, so that their records do not grow with the pairs.
	mostCheckedPartners = 8
	// slowestShown is how many of the slowest pairs are listed. That is enough to see whether they share a host.
	slowestShown = 5
)
