package mild

import (
	"math"

	"commbench/harness/stats"
)

// Where the streams scatter, one good trial proves nothing, and most may count as disturbed. All of a suspect's trials
// are then used to tell whether it could be slow enough to fail. They never confirm it.

func (t Trials) roughShare() float64 { return stats.Median(t.shares) }

// readsLow reports whether the trials so far put the suspect where it would be named.
func (t Trials) readsLow() bool { return t.Made() > 0 && t.roughShare() <= NamedShare }

// passesDespiteScatter reports whether chance cannot have hidden a share that must fail.
func (t Trials) passesDespiteScatter() bool {
	if t.Made() < fewestRoughTrials || t.readsLow() {
		return false
	}
	standardError := medianError * t.scatter * math.Sqrt(2/float64(t.Made()))
	return math.Log(t.roughShare()/mustFailShare) > clearingErrors*standardError
}
