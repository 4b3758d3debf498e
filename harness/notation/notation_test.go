package notation

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"commbench/results"
)

func TestSizes(t *testing.T) {
	for text, want := range map[string]string{
		"1K..4K": "[1024 2048 4096]", "40k, 0,8,3000,8": "[0 8 3000 40960]", "0..4": "[0 1 2 4]", "0..1K+512": "[0 512 1024]", "1..64*4": "[1 4 16 64]",
		"4..16/2": "[4 6 8 11 16]", "1.5KiB": "[1536]", "2147483647": "[2147483647]",
		"": "not a size", "8..1": "reversed", "2G": "32-bit", "99999999999999999999": "size", "-1": "not a size", "1..8*1": "a range takes", "1.5": "not a size",
	} {
		sizes, err := Sizes(text)
		if got := fmt.Sprint(sizes, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestRates(t *testing.T) {
	for text, want := range map[string]float64{"100MB/s": 100, "10Gbit/s": 1250, "10 Gbps": 1250, "1GiB/s": 1073.741824, "100mbit": 12.5, "8Gib/s": 1073.741824, "8gib/s": 0, "100": 0, "100mb/s": 0, "0MB/s": 0} {
		if got, err := Rate(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestCompressIsUndoneByExpand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hosts := rapid.SliceOfN(rapid.StringMatching(`(n|gpu-|r1n)[019]{0,3}(\.x)?`), 1, 40).Draw(t, "hosts")
		got, err := Expand(Compress(hosts))
		slices.Sort(hosts)
		if slices.Sort(got); err != nil || !slices.Equal(got, slices.Compact(hosts)) {
			t.Fatalf("%s gave %v, %v", Compress(hosts), got, err)
		}
	})
}

func saved(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestHostFilesAsPeopleWriteThem(t *testing.T) {
	for _, text := range []string{
		"n1:2\nn2\n", "n1 slots=2 max_slots=4\nn2 slots=1", "n1\nn1\nn2\n", "\ufeff# rack\r\n\r\n  N1 : 2 # first\r\nn2:1:ifhn=10.0.0.2\r\n", "n[1-2], n1", "n1\t2\rn2",
		"\xff\xfen\x001\x00:\x002\x00\n\x00n\x002\x00",
	} {
		hosts, err := ReadFile(saved(t, text), HostFile)
		if err != nil || !slices.Equal(hosts, []Host{{Name: "n1", Slots: 2}, {Name: "n2", Slots: 1}}) {
			t.Errorf("%q: got %v, %v", text, hosts, err)
		}
	}
	for text, want := range map[string]string{"n1\nn2:0": "line 2", "n1\n\n-oProxyCommand=x": "line 3", "# none": "no host", "n[1-999999]": "more than", "n[3-1]": "reversed"} {
		if _, err := HostFile(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSpec(t *testing.T) {
	limits, err := ReadFile(saved(t, "\ufeff---\r\n# ours\r\nMin_Bandwidth: \"100MB/s\"  # at least\r\n\r\nmax-latency: 50 us\r\n"), Spec)
	if err != nil || limits != (results.Limits{MinMBPerS: 100, MaxLatencyUs: 50}) {
		t.Errorf("got %v, %v", limits, err)
	}
	for _, mistake := range []string{"least_rate: 1GB/s", "max_latency: 50", "mtu: 9000", "max_latency: [1us]", "max_latency: \"1us"} {
		if _, err := Spec("mtu: 1500\n" + mistake + "\n"); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: got %v", mistake, err)
		}
	}
}

// Whatever a parser accepts must be within its limits.
func FuzzParsers(f *testing.F) {
	for _, seed := range []string{"1K..4M/4,0", "a:2 slots=3\nn[01-03,7]x[1-2]", "min_bandwidth: 1GB/s\nmtu: 9000", "SwitchName=a Nodes=n[1-4]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if sizes, err := Sizes(text); err == nil && (!slices.IsSorted(sizes) || sizes[0] < 0 || sizes[len(sizes)-1] > MaxSize) {
			t.Error(sizes)
		}
		hosts, _ := HostFile(text)
		for _, host := range hosts {
			if host.Slots < 1 || host.Name[0] == '-' || strings.ContainsAny(host.Name, " \n;$`'\"[") {
				t.Error(host)
			}
		}
		if limits, err := Spec(text); err == nil && (limits.MinMBPerS < 0 || limits.MaxLatencyUs < 0) {
			t.Error(limits)
		}
	})
}

func TestHostFilesWithMoreThanSlots(t *testing.T) {
	for text, want := range map[string]string{
		"Me@node01 slots=2\nnode02:2 user=you":  "[{node01 2 Me} {node02 2 you}]",
		"node01:2 binding=user:0,6\nnode02:2\n": "[{node01 2 } {node02 2 }]",
		"fd00::1 slots=2\nfd00::2 slots=2":      "IPv6",
		"-o@node01":                             "not a login name",
	} {
		if got := fmt.Sprint(HostFile(text)); !strings.Contains(got, want) {
			t.Errorf("%q: %s", text, got)
		}
	}
}
