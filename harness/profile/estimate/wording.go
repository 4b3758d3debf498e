package estimate

import (
	"fmt"
	"math"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"commbench/results/words"
)

// describe gives a published network's figures, and their sources.
func (p published) describe() string {
	const digits = 3
	return fmt.Sprintf("%s: %s us and %s Gbit/s. %s",
		p.Title, words.Rounded(p.LatencyUs, digits), words.Rounded(p.GbitPerS, digits), p.Source)
}

// Help lists the published networks, in lines of that width.
func Help(columns int) string {
	const nameColumns = 11
	var help strings.Builder
	help.WriteString("--curve knows these networks by name:\n")
	for _, network := range publishedNetworks {
		name := "  " + network.Names[0]
		for line := range strings.Lines(text.WrapSoft(network.describe(), columns-nameColumns)) {
			fmt.Fprintf(&help, "%-*s%s\n", nameColumns, name, strings.TrimSpace(line))
			name = ""
		}
	}
	return help.String()
}

func describeOutlook(u *usage, o outlook) string {
	sentence := fmt.Sprintf("On %s it would communicate for about %s, and then be bound by %s",
		o.network.Name, words.Seconds(o.seconds), o.bound)
	whole := "this run"
	if u.switchedOff {
		whole = "the part that was switched on"
	}
	switch {
	case !u.Timed:
		return sentence + "."
	case o.gainSeconds > 0:
		share := words.Percent(o.gainSeconds / u.runSeconds)
		return fmt.Sprintf("%s; it could gain at most %s, %s of %s.",
			sentence, words.Seconds(o.gainSeconds), share, whole)
	}
	return fmt.Sprintf("%s; it would gain nothing, and could lose %s.",
		sentence, words.Seconds(math.Abs(o.gainSeconds)))
}

func describeTimeInMPI(t timeInMPI) string {
	return fmt.Sprintf("As it ran, the average rank was in MPI for %s. "+
		"At least %s of that was waiting for other ranks or for files, which the gain leaves out.",
		words.Seconds(t.mean), words.Seconds(t.waiting()))
}

func notesOn(outlooks []outlook) []string {
	var notes []string
	for _, o := range outlooks {
		if o.network.origin != "" {
			notes = append(notes, o.network.Name+" is "+o.network.origin)
		}
	}
	return append(notes, describeAssumptions(outlooks))
}

func describeAssumptions(outlooks []outlook) string {
	sentences := []string{
		"Assumptions: the busiest rank's messages follow one another, and none overlaps with computation.",
		"Each takes the ping-pong's time for its size.",
	}
	var networksWith [overlaps][]string
	for _, o := range outlooks {
		networksWith[o.overlap] = append(networksWith[o.overlap], o.network.Name)
	}
	for o, names := range networksWith {
		if names != nil {
			sentences = append(sentences, "On "+strings.Join(names, " and ")+" "+describeOverlap(overlap(o))+".")
		}
	}
	sentences = append(sentences,
		"A collective takes log2(its ranks) latencies and moves as little as it can.",
		"A host's ranks share one link in each direction, and the switch is not congested.",
		"Messages within a host take no time, unless the network has a curve for them.",
		"A run on one host is estimated as if every rank had a host of its own.",
	)
	return strings.Join(sentences, " ")
}

func describeOverlap(o overlap) string {
	switch o {
	case noOverlap:
		return "a rank's blocking sends and receives take turns"
	case eagerOverlap:
		return "a rank receives while it sends, but with Open MPI over TCP only a message's first " +
			words.Bytes(openMPIEagerTCPBytes)
	default:
		return "a rank receives while it sends"
	}
}
