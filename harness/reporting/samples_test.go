package reporting

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"commbench/results"
	"commbench/results/render"
)

const sampleFolder = "../../results/testdata/"

// Each format version keeps a sample of every kind of result, with the CSV that it gave when it was written.
func TestSamplesOfEveryFormatOpenWhole(t *testing.T) {
	paths, _ := filepath.Glob(sampleFolder + "format*/*.jsonl")
	if len(paths) < 5*results.FormatVersion {
		t.Fatalf("too few samples: %v", paths)
	}
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		run, err := results.Read(bytes.NewReader(content))
		if err != nil {
			t.Fatal(path, err)
		}
		run.Name = filepath.Base(path)
		var got strings.Builder
		csv, _ := render.Find("csv")
		want, _ := os.ReadFile(strings.TrimSuffix(path, "jsonl") + "csv")
		if err := csv.Write(&got, reportOn(t, Options{}, run), 0); err != nil || got.String() != string(want) {
			t.Errorf("%s: %v\n%s", path, err, &got)
		}
	}
}

// A file that opens at all must be reportable in every format.
func FuzzReport(f *testing.F) {
	paths, _ := filepath.Glob(sampleFolder + "format*/*.jsonl")
	for _, path := range paths {
		content, _ := os.ReadFile(path)
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		run, err := results.Read(bytes.NewReader(content))
		if err != nil || run.Header.Format == 0 {
			return
		}
		report := reportOn(t, Options{}, run)
		for _, format := range render.Formats {
			if err := format.Write(io.Discard, report, 80); err != nil && format.Name != "osu" {
				t.Error(format.Name, err)
			}
		}
	})
}
