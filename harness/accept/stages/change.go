package stages

import (
	"slices"

	"commbench/harness/accept/change"
	"commbench/harness/accept/graph"
)

// changePasses give a link its two retests, and one more if either is disturbed.
const changePasses = 3

// retestChanges measures alone what seems slower than in the baseline, since noise would make it seem so too.
func (s *stepper) retestChanges() bool {
	baseline := s.run.Header.Acceptance.Baseline
	if baseline == nil {
		return true
	}
	for range changePasses {
		ofHosts, ofLinks := change.Since(baseline, s.survey).Retests()
		edges := s.retestable(slices.Concat(ofHosts, ofLinks))
		if len(edges) == 0 {
			break
		}
		edges = graph.FirstFew(edges, manyHostRetests)
		if !s.doEachUntil(retestUntil, inRounds(edges, 1, s.bandwidthRetest)) {
			return false
		}
	}
	return true
}
