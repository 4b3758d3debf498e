package profile

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strings"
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

// report sends lines to a collector over one connection, and returns once it has dealt with them.
func report(c *collector, lines ...string) {
	ours, theirs := net.Pipe()
	defer ours.Close()
	go func() { _, _ = io.Copy(io.Discard, theirs) }()
	c.serve(ours, bufio.NewReader(strings.NewReader(strings.Join(lines, "\n"))))
}

func TestSnapshotsThatCannotBeTrueAreRefused(t *testing.T) {
	for _, fields := range []string{
		`"rank":2,"ranks":2`, `"ranks":2000000000`, `"ranks":2,"seconds":-1`,
		`"ranks":2,"threads":[{"partners":[{"rank":7}]}]`,
		`"ranks":2,"threads":[{"sizes":[{"bits":99}]}]`, `"ranks":2,"threads":[{"functions":[{"bytes":-5}]}]`,
	} {
		var c collector
		if report(&c, `{"state":"finished",`+fields+`}`); c.profile(nil) != nil {
			t.Errorf("%s was taken in", fields)
		}
	}
}

func TestARankThatDialsAgainCountsOnce(t *testing.T) {
	const line = `{"state":%q,"ranks":1,"process":"7","seconds":%d,` +
		`"threads":[{"functions":[{"name":"MPI_Send","calls":%[2]d}]}]}`
	var c collector
	report(&c, fmt.Sprintf(line, running, 1), `{"state":"runn`)
	report(&c, fmt.Sprintf(line, finished, 3))
	report(&c, fmt.Sprintf(line, running, 2))
	if p := c.profile(nil); p.Jobs != 1 || p.Partial != "" || p.Seen[0].Functions[0].Calls != 3 {
		t.Errorf("%+v", p)
	}
}
