package profile

import (
	"testing"

	"commbench/results"
)

func TestJobsSideBySideAreKeptApart(t *testing.T) {
	var c collector
	for i, host := range []string{"a", "b", "b", "a"} {
		rank := i % 2
		c.enrol(&member{snapshot: snapshot{
			RankProfile: results.RankProfile{Rank: rank, Host: host}, State: finished, Ranks: 2, Launch: "on " + host,
			Threads: []results.RankProfile{{Partners: []results.PartnerCount{{Rank: 1 - rank, Messages: 1, Bytes: 8}}}},
		}})
	}
	p := c.profile()
	for _, rank := range p.Seen {
		if p.Jobs != 2 || rank.Partners[0].Locality != results.IntraNode {
			t.Errorf("%d jobs, %+v", p.Jobs, rank)
		}
	}
}
