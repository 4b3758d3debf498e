package plan

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestRoundsMeetEveryPairOnce(t *testing.T) {
	for hosts := 2; hosts < 70; hosts++ {
		met := map[[2]int]bool{}
		for _, round := range Screen(hosts, 0) {
			meetInRound(t, Pairs(hosts, round), met)
		}
		if len(met) != hosts*(hosts-1)/2 || Rounds(hosts) > hosts {
			t.Fatalf("%d hosts: %d pairs in %d rounds", hosts, len(met), Rounds(hosts))
		}
	}
}

func meetInRound(t *testing.T, pairs [][2]int, met map[[2]int]bool) {
	busy := map[int]bool{}
	for _, pair := range pairs {
		if met[pair] || busy[pair[0]] || busy[pair[1]] || pair[0] >= pair[1] {
			t.Fatalf("%v in the round %v", pair, pairs)
		}
		met[pair] = true
		busy[pair[0]] = true
		busy[pair[1]] = true
	}
}

func TestScreenGivesEveryHostItsPartners(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hosts := rapid.IntRange(2, 500).Draw(t, "hosts")
		wanted := rapid.IntRange(1, 9).Draw(t, "partners")
		partners := make([]int, hosts)
		rounds := Screen(hosts, wanted)
		for _, round := range rounds {
			for _, pair := range Pairs(hosts, round) {
				partners[pair[0]]++
				partners[pair[1]]++
			}
		}
		if slices.Min(partners) < min(wanted, hosts-1) || len(rounds) > wanted+1 {
			t.Fatal(partners)
		}
	})
}

// A rank that a partner does not expect would wait for it for ever.
func TestPartnersInFirstContactExpectEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ranks := rapid.IntRange(2, 300).Draw(t, "ranks")
		rank := rapid.IntRange(0, ranks-1).Draw(t, "rank")
		contact := Contact{All: rapid.Bool().Draw(t, "all"), PPN: rapid.IntRange(0, 8).Draw(t, "ppn")}
		partners := contact.Partners(rank, ranks)
		for _, partner := range partners {
			if partner == rank || !slices.Contains(contact.Partners(partner, ranks), rank) {
				t.Fatalf("rank %d does not expect rank %d", partner, rank)
			}
		}
		ppn := max(1, contact.PPN)
		for other := rank % ppn; other < ranks && !contact.Sparse(ranks); other += ppn {
			if other != rank && !slices.Contains(partners, other) {
				t.Fatalf("rank %d does not try rank %d", rank, other)
			}
		}
	})
}

func TestFirstContactGrowsWithTheHostsOrLess(t *testing.T) {
	for _, c := range []struct {
		hosts, rank, want int
		contact           Contact
	}{
		{hosts: 8, rank: 1, want: 63, contact: Contact{PPN: 8}},
		{hosts: 512, rank: 1, want: 511 + 6, contact: Contact{All: true, PPN: 8}},
		{hosts: 512, rank: 1, want: 23, contact: Contact{PPN: 8}},
		{hosts: 16384, rank: 1, want: 33, contact: Contact{All: true, PPN: 8}},
		{hosts: 16384, rank: 0, want: 157 + 12, contact: Contact{All: true, PPN: 8}},
	} {
		if got := len(c.contact.Partners(c.rank, 8*c.hosts)); got != c.want {
			t.Errorf("%+v: %d partners", c, got)
		}
	}
}

func TestMembersOfATeamExpectEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostOf := rapid.SliceOfN(rapid.IntRange(0, 3), 1, 80).Draw(t, "hosts")
		member := rapid.IntRange(0, len(hostOf)-1).Draw(t, "member")
		for _, partner := range TeamPartners(member, hostOf) {
			if !slices.Contains(TeamPartners(partner, hostOf), member) {
				t.Fatalf("member %d does not expect member %d", partner, member)
			}
		}
	})
	if got := TeamPartners(1, []int{7, 7, 7, 9, 9, 9}); !slices.Equal(got, []int{4}) {
		t.Errorf("one of three streams tries %v", got)
	}
}

func TestTheTreeReachesEveryRankOnce(t *testing.T) {
	for _, ranks := range []int{2, 64, 65, 200, 4096, 4097, MaxRanks} {
		next := 0
		var walk func(branch Branch, depth int)
		walk = func(branch Branch, depth int) {
			if branch.First != next || branch != BranchOf(next, ranks) || depth > 3 {
				t.Fatalf("%d ranks: came to %v at depth %d, after rank %d", ranks, branch, depth, next-1)
			}
			next++
			for _, child := range branch.Children() {
				if Parent(child.First) != branch.First {
					t.Fatalf("rank %d has the wrong parent", child.First)
				}
				walk(child, depth+1)
			}
		}
		if walk(BranchOf(0, ranks), 0); next != ranks {
			t.Errorf("reached %d of %d ranks", next, ranks)
		}
	}
}
