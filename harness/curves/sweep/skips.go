package sweep

import (
	"fmt"

	"commbench/results"
	"commbench/results/words"
)

// everyTeam stands in a Skip's Ranks where it is not about one team.
const everyTeam = 0

// skip records why a team of that many ranks measures no size.
func (p Plan) skip(ranks int, reason string) *results.Skip {
	return &results.Skip{Kernel: p.kernel().Name, Ranks: ranks, Bytes: results.EverySize, Reason: reason}
}

func (p Plan) skipBetweenHosts(onlyHost string) *results.Skip {
	return p.skip(fewestRanks, "nothing between hosts was measured, because every rank started on "+onlyHost)
}

func (p Plan) skipTooFewRanks(ranks, ppn int) *results.Skip {
	return p.skip(ranks, fmt.Sprintf("there are too few hosts or ranks for that many at --ppn %d", ppn))
}

func (p Plan) skipWithoutRoot(ranks int) *results.Skip {
	return p.skip(ranks, fmt.Sprintf("there is no rank %d to be the root", p.Variants[0].Root))
}

func (p Plan) skipUnpaired(start *results.Start, team, unpaired []int) *results.Skip {
	reason := fmt.Sprintf("only %d ranks ran, because %s could not be paired in the same way as the others",
		len(team), words.NameRanks(unpaired, start.RankHosts()))
	return p.skip(len(team)+len(unpaired), reason)
}
