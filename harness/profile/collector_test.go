package profile

import (
	"testing"
	"time"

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
	p := c.profile(nil)
	for _, rank := range p.Seen {
		if p.Jobs != 2 || !p.Mixed || rank.Partners[0].Locality != results.IntraNode {
			t.Errorf("%d jobs, %+v", p.Jobs, rank)
		}
	}
}

func TestJobsInTurnAddUpWhereverTheirRanksAre(t *testing.T) {
	for second, mixed := range map[string]bool{"ab": false, "ba": true} {
		var c collector
		for job, hosts := range []string{"ab", second} {
			for rank, host := range hosts {
				counts := results.RankProfile{Rank: rank, Host: string(host), Seconds: 1, Interfaces: results.Counters{"eth0": 30}}
				c.enrol(&member{snapshot: snapshot{RankProfile: counts, State: finished, Ranks: 2}, heard: time.Unix(int64(5*job), 0)})
			}
		}
		if p := c.profile(nil); p.Seconds != 2 || p.Seen[0].Interfaces["eth0"] != 60 || p.Mixed != mixed || p.Partial != "" {
			t.Errorf("%+v", p)
		}
		if p := c.profile([]string{"unheard of"}); p.Partial != hiddenProgram {
			t.Error(p.Partial)
		}
	}
}
