package results

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func samples(t testing.TB) (files [][]byte) {
	paths, _ := filepath.Glob("testdata/format*/*.jsonl")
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

func TestALongLineIsScannedAFewTimes(t *testing.T) {
	reads := 0
	lines := Lines(iotest.HalfReader(strings.NewReader(strings.Repeat("x", 1<<20))), maxLine)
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
		"use a newer one": strings.Replace(sample, `"format":1`, `"format":99`, 1), "a second result": sample + sample, "line 2 is damaged": strings.Replace(sample, "\n", "\nrubbish\n", 1),
		"not a commbench result": `{"a": 1}`,
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDistributionsAreExactAndBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var d Distribution
		var count, sum int64
		for _, ns := range rapid.SliceOfN(rapid.Int64Range(1, 1e10), 1, 30).Draw(t, "times") {
			var part Distribution
			n := rapid.IntRange(1, 6000).Draw(t, "repeats")
			part.Add(slices.Repeat([]int64{ns}, n)...)
			d.Merge(&part)
			count, sum = count+int64(n), sum+int64(n)*ns
		}
		if d.Count != count || d.Sum != sum || !d.consistent() || len(d.Samples) > SampleCap || len(d.Blocks) > maxBlocks {
			t.Fatalf("%d samples summing to %d, in %d blocks", d.Count, d.Sum, len(d.Blocks))
		}
	})
}
