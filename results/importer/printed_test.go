package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/results"
	"commbench/results/words"
)

// readTestdata reads a file of testdata. Those are what OSU 7.5, IMB 2021.10 and perftest 4.5 printed.
// Beside each is a list of all the figures that must be read from it.
func readTestdata(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// listFigures gives a line for each point, and for each note of something unread.
func listFigures(text string) []string {
	run, err := Read(strings.NewReader(text))
	if err != nil {
		return []string{err.Error()}
	}
	var lines []string
	for _, launch := range run.Launches {
		for _, p := range launch.Points {
			lines = append(lines, figuresOf(p))
		}
	}
	return append(lines, run.Unread...)
}

func figuresOf(p *results.Measurement) string {
	in := p.Imported
	line := fmt.Sprintf("%s [%s] [%s] %d ranks, %d B:", p.Kernel, p.Options, in.Mode, in.Ranks, p.Bytes)
	names := []string{"min", "median", "mean", "p99", "max", "MB/s", "messages/s", "overall", "compute", "overlap"}
	for i, figure := range []*float64{
		in.MinUs, in.MedianUs, in.MeanUs, in.P99Us, in.MaxUs,
		in.MBPerS, in.MessagesPerS, in.OverallUs, in.ComputeUs, in.OverlapPercent,
	} {
		if figure != nil {
			line += " " + names[i] + " " + words.Number(*figure)
		}
	}
	if in.OfSlowestRank {
		line += " of the slowest rank"
	}
	return line
}

func TestWhatThePeersPrinted(t *testing.T) {
	for _, name := range []string{"osu", "imb", "perftest"} {
		got := strings.Join(listFigures(readTestdata(t, name+".txt")), "\n") + "\n"
		if got != readTestdata(t, name+".figures") {
			t.Errorf("%s.txt gives:\n%s", name, got)
		}
	}
}

func TestOutputsReadAlikeInOneLog(t *testing.T) {
	// OSU and IMB measure the same things, and so may not share a log.
	for _, name := range []string{"osu.txt", "imb.txt"} {
		outputs := []string{
			readTestdata(t, name), readTestdata(t, "perftest.txt"), ncclNamed("all_reduce") + ncclAllreduceRow,
		}
		var want []string
		for _, output := range outputs {
			want = append(want, listFigures(output)...)
		}
		slices.Sort(want)

		rapid.Check(t, func(t *rapid.T) {
			log := strings.Join(rapid.Permutation(outputs).Draw(t, "order"), "job step 12 ended\n")
			prefix := rapid.SampledFrom([]string{"", "> ", "[0] ", "[1,0]<stdout>:"}).Draw(t, "prefix")
			newline := rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "newline")
			got := listFigures(prefix + strings.ReplaceAll(log, "\n", newline+prefix))
			slices.Sort(got)
			if !slices.Equal(got, want) {
				t.Fatal(strings.Join(got, "\n"))
			}
		})
	}
}

// IMB's files are left out, since nothing shows that a whole number at the end of a row was cut.
func TestAnOutputThatIsCutShortGivesNoOtherFigures(t *testing.T) {
	for _, name := range []string{"osu.txt", "perftest.txt"} {
		text := readTestdata(t, name)
		all := listFigures(text)
		rapid.Check(t, func(t *rapid.T) {
			end := rapid.IntRange(0, len(text)).Draw(t, "end")
			for _, line := range listFigures(text[:end]) {
				if strings.Contains(line, " B:") && !slices.Contains(all, line) {
					t.Fatal(line)
				}
			}
		})
	}
}
