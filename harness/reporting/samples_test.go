package reporting

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/render"
	"commbench/results/resultfile"
	"commbench/results/resultstest"
)

// kindsOfResult is how many kinds of result file there are.
const kindsOfResult = 5

// samplePaths lists the result files that are kept of each format version.
func samplePaths(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("../../results/testdata/format*/*.jsonl")
	if err != nil || len(paths) < kindsOfResult*results.FormatVersion {
		t.Fatalf("too few samples: %v, %v", paths, err)
	}
	return paths
}

func readSample(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Each format version keeps a sample of every kind of result, with the CSV that it gave when it was written.
func TestSamplesOfEveryFormatOpenWhole(t *testing.T) {
	csv, _ := render.Find("csv")
	for _, path := range samplePaths(t) {
		run, err := resultfile.Read(bytes.NewReader(readSample(t, path)))
		if err != nil {
			t.Fatal(path, err)
		}
		run.Name = filepath.Base(path)
		showInEveryFormat(t, run)
		var got strings.Builder
		if err := csv.Write(&got, reportOn(t, Options{}, run), 0); err != nil {
			t.Fatal(path, err)
		}
		want := readSample(t, strings.TrimSuffix(path, "jsonl")+"csv")
		if !beginsLike(got.String(), string(want)) {
			t.Errorf("%s gives other rows:\n%s", path, &got)
		}
	}
}

// beginsLike reports whether each line of some CSV begins with the cells of an older one's. Columns may be appended.
func beginsLike(csv, older string) bool {
	hasItsCells := func(line, olderLine string) bool { return strings.HasPrefix(line+",", olderLine+",") }
	return slices.EqualFunc(strings.Split(csv, "\n"), strings.Split(older, "\n"), hasItsCells)
}

// A file that opens at all must be reportable in every format.
func FuzzReport(f *testing.F) {
	var samples []resultstest.Document
	for i, path := range samplePaths(f) {
		samples = append(samples, resultstest.NewDocument(readSample(f, path)))
		for j, value := range resultstest.OddValues {
			f.Add(uint(i), samples[i].Places()*uint(j)/uint(len(resultstest.OddValues)), value)
		}
	}
	f.Fuzz(func(t *testing.T, sample, place uint, value string) {
		content := samples[sample%uint(len(samples))].With(place, value)
		run, err := resultfile.Read(bytes.NewReader(content))
		if err != nil || run.Header.Format == 0 {
			return
		}
		showInEveryFormat(t, run)
	})
}

// Only curves have a counterpart in OSU's format, and only a timeline has a trace.
func showInEveryFormat(t *testing.T, run *results.Run) {
	t.Helper()
	r := reportOn(t, Options{}, run)
	for _, format := range render.Formats {
		err := format.Write(io.Discard, r, 80)
		if err != nil && format.Name != "osu" && (format.Name != "trace" || r.Trace != nil) {
			t.Error(format.Name, err)
		}
	}
}
