package catalog

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"commbench/kernels/pattern"
	"commbench/results"
)

func TestEveryDeclarationIsWhole(t *testing.T) {
	for _, k := range All {
		for lacks, has := range map[string]bool{
			"a name of its own":          Find(k.Name) == k,
			"a summary":                  k.Hidden || k.Summary != "",
			"operations":                 k.Operations != "" || k.TimesLaunch(),
			"a shape for its teams":      k.Teams != 0,
			"its buffers":                k.Sends != nil && k.Receives != nil,
			"words for a repetition":     k.Repetition.Name != "" && k.Repetition.Explanation != "",
			"a count for its rates":      k.Moves != nil,
			"a time among its metrics":   k.Has(Time),
			"a title for --format osu":   k.Hidden || k.OSU.Title != "",
			"defaults that add no words": len(k.Describe(withoutOp(k.Variant()))) == 0,
		} {
			if !has {
				t.Errorf("%s lacks %s", k.Name, lacks)
			}
		}
	}
}

// withoutOp leaves out a reduction's operation, which is always named.
func withoutOp(variant results.Variant) results.Variant {
	variant.Op = ""
	return variant
}

// drawPlace returns rank 0's place in a team that suits the kernel, with any choice of its options.
func drawPlace(t *rapid.T, k *Kernel) Place {
	at := Place{Ranks: 2}
	switch k.Teams {
	case Pairs:
		at.Ranks = 2 * rapid.IntRange(1, 6).Draw(t, "pairs")
	case AllRanks:
		at.Ranks = rapid.IntRange(2, 12).Draw(t, "ranks")
	}
	settings := k.Defaults()
	for _, option := range k.Options {
		if choice, isChoice := option.Value.(Choice); isChoice {
			choice.Set(&settings, rapid.SampledFrom(choice.Choices).Draw(t, option.Name))
		}
		if list, isList := option.Value.(ChoiceList); isList {
			list.Set(&settings, []string{rapid.SampledFrom(list.Choices).Draw(t, option.Name)})
		}
		if option.Name == rootOption.Name {
			settings.Variant.Root = rapid.IntRange(0, at.Ranks-1).Draw(t, "root")
		}
	}
	at.Variant = settings.Variants()[0]
	at.Bytes = rapid.Int64Range(0, 1000).Draw(t, "elements") * int64(pattern.FindType(at.Type).Size)
	return at
}

// isSent reports whether the senders of a block that a rank expects declare it too.
func isSent(k *Kernel, at Place, expected Block) bool {
	for at.Rank = range at.Ranks {
		if expected.From != pattern.Everyone && expected.From != at.Rank {
			continue
		}
		sent := k.Sends(at)
		if expected.Index >= len(sent) {
			return false
		}
		block := sent[expected.Index]
		if block.Bytes != expected.Bytes || !slices.Contains([]int{pattern.Everyone, expected.To}, block.To) {
			return false
		}
	}
	return true
}

func TestEveryBlockThatIsExpectedIsSent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := rapid.SampledFrom(All).Draw(t, "kernel")
		at := drawPlace(t, k)
		k = Of(at.Variant)
		expected := 0
		for at.Rank = range at.Ranks {
			for _, block := range k.Receives(at) {
				expected++
				if block.To != at.Rank || !isSent(k, at, block) {
					t.Fatalf("%s: rank %d of %d expects %+v", k.Name, at.Rank, at.Ranks, block)
				}
			}
		}
		if k.MovesData() && expected == 0 {
			t.Fatalf("none of %s's data is checked", k.Name)
		}
	})
}

// The memory that a task needs, and the slots of its checked messages, are worked out from the root's buffers.
func TestNoRankHasALargerBufferThanTheRoot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := rapid.SampledFrom(All).Draw(t, "kernel")
		at := drawPlace(t, k)
		k = Of(at.Variant)
		at.Rank = at.Root
		ofRoot := max(k.Memory(at))
		for at.Rank = range at.Ranks {
			if largest := max(k.Memory(at)); largest > ofRoot {
				t.Fatalf("%s: rank %d has %d bytes, and the root %d", k.Name, at.Rank, largest, ofRoot)
			}
		}
	})
}

func TestTheTimeThatIsReportedIsOfOneMessageOrCall(t *testing.T) {
	const ns = 64000
	got := []float64{PingPong.MessageUs(ns, 0), Bandwidth.MessageUs(ns, 16), Alltoall.MessageUs(ns, 0)}
	if want := []float64{32, 4, 64}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAKernelsOwnChoiceNeedsNoFieldInTheVariant(t *testing.T) {
	option := ownChoice("sync", "", "flush", "fence")
	k := &Kernel{Name: "made-up", Options: []Option{option}}
	settings := k.Defaults()
	if settings.Variant.Options != "" || option.Column(settings.Variant) != "flush" {
		t.Errorf("the default is %+v", settings.Variant)
	}
	option.Value.(Choice).Set(&settings, "fence")
	if got := k.Describe(settings.Variant); !slices.Equal(got, []string{"fence sync"}) {
		t.Error(got)
	}
}
