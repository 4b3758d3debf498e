package curvereport

import (
	"fmt"
	"math"
	"strings"

	"commbench/harness/curves"
	"commbench/kernels/catalog"
	"commbench/results/words"
)

// mostSummarised is how many curves are summed up at the top of a page. More would push the charts out of sight.
const mostSummarised = 8

// curveSummaries repeats the note of each point-to-point curve after its name, unless the curves are many.
func curveSummaries(all []*curves.Curve) (sentences []string) {
	if len(all) > mostSummarised {
		return nil
	}
	for _, c := range all {
		notes, _ := summarise(c)
		if notes != nil && !c.Declared.NeedsOneClock() {
			sentences = append(sentences, c.Name()+". "+notes[0])
		}
	}
	return sentences
}

// summarise sums a point-to-point curve up, in a note for people and in figures for programs.
func summarise(c *curves.Curve) (notes []string, figures map[string]float64) {
	figures = map[string]float64{}
	var sentences []string

	smallest := words.Bytes(c.Sizes[0].Bytes)
	if us := c.LatencyUs(); us > 0 {
		figures["latency_us"] = us
		sentences = append(sentences, fmt.Sprintf("Latency %s at %s.", words.Duration(us), smallest))
	} else if rate := c.Sizes[0].Value(catalog.MessageRate); rate > 0 {
		figures["messages_per_s"] = rate
		sentences = append(sentences, fmt.Sprintf("Message rate %s a second at %s.", words.Number(rate), smallest))
	}
	if peak := c.Peak(); peak != nil {
		figures["peak_mb_per_s"] = peak.MBPerS()
		if peak.Half != nil {
			figures["half_bandwidth_bytes"] = float64(peak.Half.Bytes)
		}
		sentences = append(sentences, peakSentence(c, peak))
	}
	if steps := c.Steps(); steps != nil {
		figures["step_after_bytes"] = float64(steps[0].Below.Bytes)
	}
	if sentences == nil {
		return nil, figures
	}
	return []string{strings.Join(sentences, " ")}, figures
}

func peakSentence(c *curves.Curve, peak *curves.Peak) string {
	text := "Peak bandwidth " + bandwidthAt(peak.Size)
	if percent := (curves.CurveSize{Curve: c, Size: peak.Size}).LinkPercent(); percent > 0 {
		text += fmt.Sprintf(", which is %.0f%% of the link's %g Gbit/s", percent, float64(c.LinkMbit())/1e3)
	}
	if peak.StillRising {
		text += ", and still rising"
	}
	if peak.FallsAgain {
		text += " (" + bandwidthAt(c.Largest()) + ")"
	}
	if peak.Half != nil {
		text += "; half-bandwidth size " + words.Bytes(peak.Half.Bytes)
	}
	if peak.Half == c.Sizes[0] {
		text += " or less"
	}
	return text + "."
}

func bandwidthAt(s *curves.Size) string {
	return fmt.Sprintf("%s MB/s at %s", words.Number(s.MBPerS()), words.Bytes(s.Bytes))
}

// overlapNotes says how much of a nonblocking or persistent form's time computation can hide, at the largest size.
func overlapNotes(c *curves.Curve) []string {
	percent := c.Largest().Value(catalog.Overlap)
	if math.IsNaN(percent) {
		return nil
	}
	note := fmt.Sprintf("Computation between the start and the wait hides %.0f%% of the time", percent)
	if c.Declared.MovesData() {
		note += " at " + words.Bytes(c.Largest().Bytes)
	}
	return []string{note + "."}
}
