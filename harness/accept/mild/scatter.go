package mild

import (
	"math"

	"commbench/harness/stats"
)

// Where the streams scatter, most trials count as disturbed, and one good trial proves nothing. All of a suspect's
// trials are then used, and only to tell whether it could be slow enough to fail.

func (t Trials) roughShare() float64 { return stats.Median(t.shares) }

// passesDespiteScatter reports whether chance cannot have hidden a share that must fail.
func (t Trials) passesDespiteScatter() bool {
	if t.Made() < fewestRoughTrials {
		return false
	}
	standardError := medianError * t.scatter * math.Sqrt(2/float64(t.Made()))
	return math.Log(t.roughShare()/mustFailShare) > clearingErrors*standardError
}
