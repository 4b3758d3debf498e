package resultfile

import (
	"bufio"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"commbench/results"
	"commbench/results/textfile"
)

func samples(t testing.TB) (files [][]byte) {
	paths, _ := filepath.Glob("../testdata/format*/*.jsonl")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, content)
	}
	if len(files) == 0 {
		t.Fatal("no samples")
	}
	return files
}

func TestAFileCutAnywhereStillOpens(t *testing.T) {
	for _, content := range samples(t) {
		if run, err := Read(bytes.NewReader(content)); err != nil || !run.Complete() {
			t.Fatalf("%.80s: %v", content, err)
		}
		for cut := bytes.IndexByte(content, '\n'); cut < len(content)-1; cut += 1 + len(content)/300 {
			if run, err := Read(bytes.NewReader(content[:cut])); err != nil || run.Complete() {
				t.Fatalf("cut at %d: %v", cut, err)
			}
		}
	}
}

func TestCommentsChangeNothing(t *testing.T) {
	for _, content := range samples(t) {
		commented := "# before the upgrade\n\n" + strings.ReplaceAll(string(content), "\n", "\n// a note\n")
		got, err := Read(strings.NewReader(commented))
		want, _ := Read(bytes.NewReader(content))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.80s: %v", content, err)
		}
	}
}

func TestALongLineIsScannedAFewTimes(t *testing.T) {
	reads := 0
	lines := textfile.Lines(iotest.HalfReader(strings.NewReader(strings.Repeat("x", 1<<20))), maxLine)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		reads++
		return bufio.ScanLines(data, atEOF)
	})
	if !lines.Scan() || len(lines.Bytes()) != 1<<20 || reads > 12 {
		t.Errorf("%d bytes in %d scans", len(lines.Bytes()), reads)
	}
}

func TestFilesThatAreRefused(t *testing.T) {
	sample := string(samples(t)[0])
	for want, text := range map[string]string{
		"use a newer one":           strings.Replace(sample, `"format":1`, `"format":99`, 1),
		"a second result":           sample + sample,
		"line 2 is damaged":         strings.Replace(sample, "\n", "\nrubbish\n", 1),
		"line 1 is damaged":         strings.Replace(sample, "\n", "", 1),
		"contradict":                strings.Replace(sample, `"hosts":[{"name"`, `"hosts":[{"other"`, 1),
		"A result is what -o saves": `{"displayTimeUnit":"ns","traceEvents":[` + "\n{}]}\n",
		"what --format json":        "{\n  \"title\": \"pingpong\"\n}\n",
		"not a commbench result":    `{"a": 1}`,
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALineRepeatedOrMissingIsRefused(t *testing.T) {
	for _, content := range samples(t) {
		lines := strings.SplitAfter(strings.TrimSpace(string(content)), "\n")
		for i := 1; i < len(lines)-1; i++ {
			repeated := strings.Join(slices.Insert(slices.Clone(lines), i, lines[i]), "")
			if _, err := Read(strings.NewReader(repeated)); !errors.Is(err, errRepeated) {
				t.Errorf("%.60s repeated: %v", lines[i], err)
			}
			// Format 1 does not number its records, so the last of a launch can go missing unseen.
			endsLaunch := lines[i][:len(`{"launch":1`)] != lines[i+1][:len(`{"launch":1`)]
			if endsLaunch && strings.Contains(lines[0], `"format":1`) {
				continue
			}
			missing := strings.Join(slices.Delete(slices.Clone(lines), i, i+1), "")
			if _, err := Read(strings.NewReader(missing)); err == nil {
				t.Errorf("%.60s is missing, and the file opens", lines[i])
			}
		}
	}
}

func TestALongPointOfFormat1IsNotSpreadOverGuessedTimes(t *testing.T) {
	p := &results.Measurement{Ended: time.Time{}.Add(time.Hour)}
	p.AddSamples(results.SeriesTime, slices.Repeat([]int64{1000}, 2*results.SampleCap)...)
	medians := []float64{1000, 1000, 9000}
	if got := stretchesOfBlocks(p, medians); len(got) != 1 || got[0].MedianNs() != 1000 {
		t.Error(got)
	}
}
