package dialect

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"

	"commbench/results/contests"
)

// A branch is a test in MPICH's rules, with what follows if a call passes it.
// MPICH takes the first branch whose test is passed, and never comes back to try another.
type branch struct{ test, then string }

// member writes a branch as a member of a JSON object.
func (b branch) member() string {
	name, _ := json.Marshal(b.test, jsontext.AllowInvalidUTF8(true)) // Any text can be written.
	return string(name) + ":" + b.then
}

// object writes branches as JSON, in their order.
func object(branches ...branch) string {
	members := make([]string, len(branches))
	for i, b := range branches {
		members[i] = b.member()
	}
	return "{" + strings.Join(members, ",") + "}"
}

// A graft puts rules in front of the library's own rules for one collective. Every other call ends up in those.
type graft struct {
	collective, builtIn string
	// leaf says what becomes of a call that a rule covers.
	leaf func(rule contests.Rule, builtIn string) string
}

// with writes the whole tree with some rules grafted on, one collective to a line.
func (t tree) with(rules []contests.Rule, leaf func(contests.Rule, string) string) string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		g := graft{collective: strings.TrimPrefix(key, "collective="), builtIn: string(t[key]), leaf: leaf}
		own := where(rules, func(rule contests.Rule) bool { return Collective(rule.Kernel) == g.collective })
		text := g.builtIn
		if len(own) > 0 {
			text = object(branch{"comm_type=intra", g.byRanks(own)}, branch{"comm_type=inter", g.builtIn})
		}
		lines = append(lines, branch{key, text}.member())
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n}\n"
}

// A span is a range of some number, with what becomes of the calls in it.
type span struct {
	from, to int64
	then     string
}

// choose tests a number against spans in rising order. Outside them, the library's own rules apply.
func (g graft) choose(number, otherwise string, spans []span) string {
	var branches []branch
	var next int64
	for _, s := range spans {
		if s.from > next {
			branches = append(branches, branch{fmt.Sprintf("%s<=%d", number, s.from-1), g.builtIn})
		}
		branches = append(branches, branch{fmt.Sprintf("%s<=%d", number, s.to), s.then})
		next = s.to + 1
	}
	return object(append(branches, branch{otherwise, g.builtIn})...)
}

// exactly has a span for each value of a number that some rules have.
func exactly(rules []contests.Rule, number func(contests.Rule) int, then func([]contests.Rule) string) (spans []span) {
	for _, value := range distinct(rules, number) {
		own := where(rules, func(rule contests.Rule) bool { return number(rule) == value })
		spans = append(spans, span{int64(value), int64(value), then(own)})
	}
	return spans
}

func (g graft) byRanks(rules []contests.Rule) string {
	spans := exactly(rules, func(rule contests.Rule) int { return rule.Ranks }, g.byPPN)
	return g.choose("comm_size", "comm_size=any", spans)
}

func (g graft) byPPN(rules []contests.Rule) string {
	spans := exactly(rules, func(rule contests.Rule) int { return rule.PPN }, g.bySize)
	return g.choose("comm_avg_ppn", "comm_size=any", spans)
}

func (g graft) bySize(rules []contests.Rule) string {
	if rules[0].To == contests.NoEnd {
		return g.guarded(rules[0])
	}
	test := sizeTests[g.collective]
	var spans []span
	for _, rule := range inOrderOfSize(rules) {
		blocks := int64(1)
		if test.allBlocks {
			blocks = int64(rule.Ranks)
		}
		spans = append(spans, span{rule.From * blocks, rule.To * blocks, g.guarded(rule)})
	}
	return g.choose(test.name, test.name+"=any", spans)
}

// guarded keeps a rule from the calls that its algorithm cannot do.
func (g graft) guarded(rule contests.Rule) string {
	text := g.leaf(rule, g.builtIn)
	for _, guard := range slices.Concat(algorithmGuards[rule.Choice], collectiveGuards[g.collective]) {
		if guard == tooFewElements {
			text = object(branch{guard.first, g.builtIn}, branch{guard.second, text})
		} else {
			text = object(branch{guard.first, text}, branch{guard.second, g.builtIn})
		}
	}
	return text
}
