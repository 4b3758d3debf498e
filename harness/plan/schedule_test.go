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
		contact := Contact{All: rapid.Bool().Draw(t, "all")}
		partners := contact.Partners(rank, ranks)
		for _, partner := range partners {
			if partner == rank || !slices.Contains(contact.Partners(partner, ranks), rank) {
				t.Fatalf("rank %d does not expect rank %d", partner, rank)
			}
		}
		if !contact.Sparse(ranks) && len(partners) != ranks-1 {
			t.Fatalf("%d partners among %d ranks", len(partners), ranks)
		}
	})
}
